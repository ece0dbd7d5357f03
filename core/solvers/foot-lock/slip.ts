import type { LegPaths, Paths } from '../../analysis/contacts/paths.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { findRuns, minMax, type Run } from '../../analysis/contacts/series.js';
import type { Side } from '../../humanoid/body.js';

/** A plant that slips less than this, in leg lengths, is left as it is. That is 0.4 mm on an adult. */
export const STILL = 0.0005;
/** A ball settles onto its height, and leaves it, over this long. */
export const SETTLE_SECONDS = 0.2;
/** For this long at each end of a plant the foot may be landing or lifting, which is not slip. */
const EDGE_SECONDS = 0.05;

/** How far the planted point moves against the ground on one step: the ball where it is down, else the heel. */
export function slipOnStep(gait: Gait, side: Side, leg: LegPaths, axis: number, step: number, shift = 0): number {
  const { times } = gait.paths;
  const point = gait.planted[side].ball[step] ? leg.ball[axis] : leg.heel[axis];
  return point[step + 1 - shift] - point[step - shift] - gait.groundVelocity[axis] * (times[step + 1] - times[step]);
}

/** The ranges of a plant in which both the heel and the ball are down. */
export function findFlatRanges({ planted }: Gait, side: Side, { first, end }: Run): Run[] {
  const { heel, ball } = planted[side];
  const isFlat = ball.slice(first, end).map((flag, step) => flag & heel[first + step]);
  return findRuns(isFlat).map((run) => ({ first: first + run.first, end: first + run.end }));
}

/**
 * How far a foot wanders during a plant, in leg lengths: along the ground, or in height while it is flat.
 *
 * @param edited The paths of the clip's own frames after an edit. Without them, the gait's own are measured.
 */
export function measureSlip(gait: Gait, side: Side, plant: Run, edited?: Paths): number {
  const { times } = gait.paths;
  const [paths, shift] = edited ? [edited, gait.start] : [gait.paths, 0];
  const inside = (run: Run, seconds: number): Run => {
    const { first, end } = trimEnds(times, run, seconds);
    return { first: Math.max(first, shift), end: Math.min(end, shift + paths.times.length - 1) };
  };
  const { first, end } = inside(plant, Math.min(EDGE_SECONDS, (times[plant.end] - times[plant.first]) / 3));
  const [x, z] = [0, 2].map((axis) => {
    let [at, low, high] = [0, 0, 0];
    for (let step = first; step < end; step++) {
      at += slipOnStep(gait, side, paths[side], axis, step, shift);
      [low, high] = [Math.min(low, at), Math.max(high, at)];
    }
    return high - low;
  });
  return findFlatRanges(gait, side, plant).reduce((most, flat) => {
    const settled = inside(flat, SETTLE_SECONDS);
    const [low, high] = minMax(paths[side].ball[1], settled.first - shift, settled.end - shift);
    return Math.max(most, high - low);
  }, Math.hypot(x, z));
}

/** The run without the whole steps that fit into `seconds` at each end, other than an end of the clip. */
function trimEnds(times: Float64Array, run: Run, seconds: number): Run {
  const reach = 1.01 * seconds; // A step that is exactly this long fits, whatever its rounding.
  let { first, end } = run;
  while (run.first > 0 && first < run.end && times[first + 1] - times[run.first] <= reach) first++;
  while (run.end < times.length - 1 && end > run.first && times[run.end] - times[end - 1] <= reach) end--;
  return { first, end };
}
