import type { Analysis } from '../../analysis/analysis.js';
import { listPlantedFrames } from '../../analysis/contacts/gait.js';
import { lowestSole } from '../../analysis/floor.js';
import { findRuns, maxAbs, movingAverage, shifted } from '../../math/series.js';
import { straighten } from '../../solvers/root/smooth.js';

/** In leg lengths. Feet within `touching` of a level are on it. A rise that stays under `jump` is a running step, or noise. */
const SOLE = { touching: 0.03, jump: 0.15 };
/** A step up or down takes about as long as both feet are on different levels. A take-off is only rounded off. */
const SECONDS = { step: 0.6, takeOff: 0.1 };

/**
 * The root's height in jumps and climbs: that of the lower foot. In the air it rises no further than the hips do, since
 * tucking the legs up lifts no capsule.
 */
export function fitHeight({ paths, gait, floor, referenceFrame }: Analysis, ground: number): Float64Array {
  const { times, hips } = paths;
  const soles = shifted(lowestSole(paths), -floor.height);
  if (referenceFrame.isPresent && soles.length > 1) soles[0] = soles[1];
  const isAirborne = Uint8Array.from(soles, (height) => Number(Math.abs(height) > SOLE.touching));
  for (const frame of listPlantedFrames(gait)) isAirborne[frame] = 0;

  const [levels, flights] = [soles.slice(), new Float64Array(times.length)];
  for (const run of findRuns(isAirborne)) {
    const [first, end] = [Math.max(run.first - 1, 0), Math.min(run.end + 1, times.length)];
    levels.set(straighten(times.subarray(first, end), soles.subarray(first, end)), first);
    const crouch = Math.min(...[first, end - 1].map((frame) => hips[1][frame] - soles[frame]));
    for (let frame = first; frame < end; frame++)
      flights[frame] = Math.min(soles[frame], hips[1][frame] - crouch) - levels[frame];
  }
  const steps = movingAverage(times, keepRises(levels), SECONDS.step);
  return movingAverage(times, keepRises(flights), SECONDS.takeOff).map(
    (height, frame) => ground + steps[frame] + height,
  );
}

/** 0, but for the spans in which the heights get as far as a jump. */
function keepRises(heights: Float64Array): Float64Array {
  const kept = new Float64Array(heights.length);
  for (const { first, end } of findRuns(
    Uint8Array.from(heights, (height) => Number(Math.abs(height) > SOLE.touching)),
  )) {
    if (maxAbs(heights, first, end - 1) > SOLE.jump) kept.set(heights.subarray(first, end), first);
  }
  return kept;
}
