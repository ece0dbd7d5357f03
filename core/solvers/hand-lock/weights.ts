import type { Analysis } from '../../analysis/analysis.js';
import type { Numbers, TimeRange } from '../../animation/clip.js';
import { lastKeyAt } from '../../animation/sampling.js';
import { ease } from '../../math/series.js';

/** A hand takes and leaves a grip over this long. */
const FADE_SECONDS = 0.25;
/** A key may be this far outside the frame that it stands for. */
const ROUNDING_SECONDS = 1e-4;

/** The indices of the times in a range: the first, and the one after the last. */
export function framesIn(times: Numbers, { start, end }: TimeRange): [first: number, end: number] {
  const countUpTo = (time: number): number => (time < times[0] ? 0 : lastKeyAt(times, time) + 1);
  return [countUpTo(start - ROUNDING_SECONDS), countUpTo(end + ROUNDING_SECONDS)];
}

/** 1 in a grip, easing to 0 around it. In a loop a fade goes on across the seam. */
export function weighGrips(analysis: Analysis, times: Numbers, grips: readonly TimeRange[]): Float64Array {
  const { start: first, end: last } = analysis.grid;
  const isNearEnd = grips.some(({ start, end }) => Math.min(start - first, last - end) < FADE_SECONDS);
  const isWhole = grips.some(({ start, end }) => start - first + last - end < ROUNDING_SECONDS);
  const laps = isNearEnd && !isWhole && analysis.loop.loops ? [first - last, 0, last - first] : [0];
  const free = new Float64Array(times.length).fill(1);
  for (const lap of laps) {
    for (const grip of grips) {
      const [start, end] = [grip.start + lap, grip.end + lap];
      const [from, to] = framesIn(times, { start: start - FADE_SECONDS, end: end + FADE_SECONDS });
      for (let frame = from; frame < to; frame++)
        free[frame] *= ease(Math.max(start - times[frame], times[frame] - end) / FADE_SECONDS);
    }
  }
  if (free[0] < 1 && times.length > 1 && analysis.referenceFrame.isPresent) free[0] = 1;
  return free.map((share) => 1 - share);
}
