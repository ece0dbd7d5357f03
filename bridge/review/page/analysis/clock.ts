import type { Numbers, TimeRange } from '../../../../core/animation/clip.js';
import { lastKeyAt } from '../../../../core/animation/sampling.js';
import type { FrameGrid } from '../../../../core/animation/timeline.js';
import { clamp, lerp } from '../../../../core/math/scalar.js';

/** A take's frames, and the times at which it was measured: every frame, except in very long spans without keys. */
export interface Clock {
  readonly grid: Pick<FrameGrid, 'start' | 'end' | 'rate' | 'frameCount'>;
  readonly times: Float64Array;
}

export function frameToTime({ grid: { start, end, rate } }: Clock, frame: number): number {
  return Math.min(start + frame / rate, end);
}

/** With a fraction, between frames. */
export function timeToFrame({ grid: { start, end, rate, frameCount } }: Clock, time: number): number {
  return time >= end ? frameCount - 1 : (time - start) * rate;
}

/** The place of a time among the clock's `times`, with a fraction between two of them. */
export function timeToSample({ times }: { readonly times: Numbers }, time: number): number {
  const before = Math.max(0, lastKeyAt(times, time));
  const step = times[before + 1] - times[before];
  return before + (step > 0 ? clamp((time - times[before]) / step, 0, 1) : 0);
}

/** The time in `to` that lies as far along as `time` does in `from`. Outside the range it is the nearer end. */
export function mapTime(time: number, from: TimeRange, to: TimeRange): number {
  const share = from.end > from.start ? (time - from.start) / (from.end - from.start) : 0;
  return lerp(to.start, to.end, clamp(share, 0, 1));
}
