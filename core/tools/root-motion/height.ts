import type { Analysis } from '../../analysis/analysis.js';
import { listPlantedFrames } from '../../analysis/contacts/gait.js';
import { findRuns, minMax, movingAverage } from '../../analysis/contacts/series.js';
import { lowestSole } from '../../analysis/floor.js';

/** In leg lengths. Feet within `touching` of the floor are on it, and a flight that stays under `jump` is a running step. */
const SOLE = { touching: 0.03, jump: 0.15 };
const SMOOTHING_SECONDS = 0.1;

/**
 * The root's height in jumps and climbs: that of the lower foot. In the air it rises no further than the hips do, since
 * tucking the legs up lifts no capsule.
 */
export function fitHeight({ paths, gait, floor, referenceFrame }: Analysis, ground: number): Float64Array {
  const { times, hips } = paths;
  const soles = lowestSole(paths).map((height) => height - floor.height);
  if (referenceFrame.isPresent && soles.length > 1) soles[0] = soles[1];
  const standing = new Set(listPlantedFrames(gait));
  const heights = soles.slice();
  for (const { first, end } of findRuns(
    Uint8Array.from(times, (_, frame) =>
      Number(!standing.has(frame) && Math.abs(soles[frame]) > SOLE.touching),
    ),
  )) {
    const ends = [first - 1, end].filter((frame) => frame >= 0 && frame < times.length);
    if (ends.length === 0) continue;
    const crouch = Math.min(...ends.map((frame) => hips[1][frame] - soles[frame]));
    for (let frame = first; frame < end; frame++)
      heights[frame] = Math.min(soles[frame], hips[1][frame] - crouch);
  }
  const raised = heights.map(() => 0);
  for (const { first, end } of findRuns(
    Uint8Array.from(heights, (height) => Number(Math.abs(height) > SOLE.touching)),
  )) {
    if (Math.max(...minMax(heights, first, end - 1).map(Math.abs)) > SOLE.jump)
      raised.set(heights.subarray(first, end), first);
  }
  return movingAverage(times, raised, SMOOTHING_SECONDS).map((height) => ground + height);
}
