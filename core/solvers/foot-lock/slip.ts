import type { LegPaths, Paths } from '../../analysis/contacts/paths.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import type { Side } from '../../humanoid/body.js';
import { quantiles } from '../../math/scalar.js';
import { changeOn, findRuns, minMax, type Run } from '../../math/series.js';
import { zeros } from '../../math/zeros.js';

/** A plant that slips less than this, in leg lengths, is left as it is. That is 0.4 mm on an adult. */
export const STILL = 0.0005;
/** A ball settles onto its height, and leaves it, over this long. */
export const SETTLE_SECONDS = 0.2;
/**
 * For `seconds` at each end of a plant, the foot may be landing or lifting. That is not slip, as long as it adds less
 * than `meanSpeed`, in leg lengths a second, to the plant's mean speed.
 */
const EDGE = { seconds: 0.05, meanSpeed: 0.03 };

/**
 * Where the planted point has slipped to along one level axis, against the ground, on each frame of a run. That point
 * is the ball where it is down, else the heel.
 * @param shift Where the first frame of `leg` is on the gait's timeline.
 */
export function traceSlip(
  gait: Gait,
  side: Side,
  leg: LegPaths,
  axis: number,
  { first, end }: Run,
  shift = 0,
): Float64Array {
  const [heel, ball] = [leg.heel, leg.ball].map((path) => path[axis].subarray(first - shift));
  const isBallDown = gait.planted[side].ball.subarray(first, Math.max(first, end));
  return sumSlip(gait.paths.times.subarray(first), heel, ball, isBallDown, gait.groundVelocity[axis]);
}

function sumSlip(
  times: Float64Array,
  heel: Float64Array,
  ball: Float64Array,
  isBallDown: Uint8Array,
  groundSpeed: number,
): Float64Array {
  const slip = zeros(isBallDown.length + 1);
  for (let step = 0; step < isBallDown.length; step++)
    slip[step + 1] =
      slip[step] + (changeOn(isBallDown[step] ? ball : heel, step) - groundSpeed * changeOn(times, step));
  return slip;
}

/** The ranges of a plant in which both the heel and the ball are down. */
export function findFlatRanges({ planted }: Gait, side: Side, { first, end }: Run): Run[] {
  const { heel, ball } = planted[side];
  const isFlat = flagBoth(heel.subarray(first, end), ball.subarray(first, end));
  return findRuns(isFlat).map((run) => ({ first: first + run.first, end: first + run.end }));
}

function flagBoth(a: Uint8Array, b: Uint8Array): Uint8Array {
  const both = a.slice();
  for (let step = 0; step < both.length; step++) both[step] &= b[step];
  return both;
}

/**
 * What there is to correct in a plant, in leg lengths: its slip, or the change in its height while it is flat.
 *
 * @param ownPaths Paths of the clip's own frames, such as those after an edit, in place of the gait's timeline.
 */
export function measurePlantError(gait: Gait, side: Side, plant: Run, ownPaths?: Paths): number {
  const [paths, shift] = ownPaths ? [ownPaths, gait.start] : [gait.paths, 0];
  const heights = paths[side].ball[1];
  return findFlatRanges(gait, side, plant).reduce(
    (most, flat) => {
      const { first, end } = trimEnds(gait.paths.times, flat, SETTLE_SECONDS);
      const settled = heights.subarray(Math.max(first - shift, 0), Math.max(end + 1 - shift, 0));
      const [lowest, highest] = minMax(settled);
      if (highest - lowest <= most) return most;
      // Between the quartiles, because a lock itself lifts a foot on a few frames to ease its knee.
      const [low, high] = quantiles(settled, [0.25, 0.75]);
      return Math.max(most, high - low);
    },
    measureSlip(gait, side, plant, ownPaths),
  );
}

/** How far a plant wanders along the ground, in leg lengths. A little slip as it lands or lifts does not count. */
export function measureSlip(gait: Gait, side: Side, plant: Run, ownPaths?: Paths): number {
  const { times } = gait.paths;
  const [paths, shift] = ownPaths ? [ownPaths, gait.start] : [gait.paths, 0];
  const measure = ({ first, end }: Run): number => {
    const steps = { first: Math.max(first, shift), end: Math.min(end, shift + paths.times.length - 1) };
    const [x, z] = [0, 2].map((axis) => {
      const [low, high] = minMax(traceSlip(gait, side, paths[side], axis, steps, shift));
      return high - low;
    });
    return Math.hypot(x, z);
  };
  const allowed = EDGE.meanSpeed * (times[plant.end] - times[plant.first]);
  return Math.max(measure(trimEnds(times, plant, EDGE.seconds)), measure(plant) - allowed);
}

/** The run without the whole steps that fit into `seconds` at each end, other than an end of the clip. */
function trimEnds(times: Float64Array, run: Run, seconds: number): Run {
  const reach = 1.01 * seconds; // A step that is exactly this long fits, whatever its rounding.
  let { first, end } = run;
  while (run.first > 0 && first < run.end && times[first + 1] - times[run.first] <= reach) first++;
  while (run.end < times.length - 1 && end > run.first && times[run.end] - times[end - 1] <= reach) end--;
  return { first, end };
}
