import type { Side } from '../../humanoid/body.js';
import { minMax, type Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Thresholds } from '../thresholds.js';
import type { Drift } from './drift.js';
import { pointAt, type Path, type Paths } from './paths.js';

// Lengths here are leg lengths, as in the paths.

/** What a foot's contacts are judged against. */
export interface Ground {
  readonly drift: Drift;
  /** The floor's height, in the space of the paths. */
  readonly floor: number;
  readonly thresholds: Thresholds;
}

/** On a stair, a sole's height varies by less than `height` plus this share of the hips' travel. */
const STAIR_WOBBLE = { height: 0.05, ofHips: 0.1 };
/** There the hips must also travel `distance`, plus this multiple of the foot's own travel. */
const STAIR_TRAVEL = { distance: 0.1, timesFoot: 3 };
/** A swinging foot slows as it reverses. That is briefer than `seconds`, and it still moves `distance` and a share of the hips' travel. */
const REVERSAL = { distance: 0.04, ofHips: 0.6, seconds: 0.8 };
/** The most that a skid lifts the sole, travels and lasts, and the share of its travel by which the feet may part. */
const SKID = { lift: 0.01, distance: 0.16, seconds: 1, partingShare: 0.3 };

/** Whether a foot that is slow for a while has something under it. */
export function restsOnGround(
  paths: Paths,
  side: Side,
  run: Run,
  sole: Float64Array,
  { drift, floor, thresholds: { contactHeight } }: Ground,
): boolean {
  const { times } = paths;
  const hips = measureDisplacement(times, paths.hips, run, drift);
  const foot = Math.min(
    measureDisplacement(times, paths[side].ball, run, drift),
    measureDisplacement(times, paths[side].heel, run, drift),
  );
  const isBrief =
    times[run.end] - times[run.first] < REVERSAL.seconds && run.first > 0 && run.end < times.length - 1;
  if (isBrief && foot > Math.max(REVERSAL.ofHips * hips, REVERSAL.distance)) return false;

  const [low, high] = minMax(sole, run.first, run.end);
  if (low < floor + contactHeight && high > floor - contactHeight) return true;
  // A foot on a stair stays while the body moves over it. One that hangs, swims or is held up does not.
  return (
    high - low < STAIR_WOBBLE.height + STAIR_WOBBLE.ofHips * hips &&
    hips > STAIR_TRAVEL.distance + STAIR_TRAVEL.timesFoot * foot
  );
}

/** Whether a foot that moves fast between two contacts only skids: it stays down, and the other foot goes with it. */
export function isSkid(paths: Paths, side: Side, gap: Run, sole: Float64Array, drift: Drift): boolean {
  const [low, high] = minMax(sole, gap.first, gap.end);
  if (high - low > SKID.lift || paths.times[gap.end] - paths.times[gap.first] > SKID.seconds) return false;
  const distance = measureDisplacement(paths.times, paths[side].ball, gap, drift);
  const apartAt = (frame: number): Vec3 =>
    vec3.subtract(pointAt(paths.left.ball, frame), pointAt(paths.right.ball, frame));
  for (let frame = gap.first; frame <= gap.end; frame++) {
    if (vec3.distance(apartAt(frame), apartAt(gap.first)) > SKID.partingShare * distance) return false;
  }
  return distance < SKID.distance;
}

/** The furthest that a point gets from where it was at the start of the run, against the drift. */
export function measureDisplacement(
  times: Float64Array,
  [x, y, z]: Path,
  { first, end }: Run,
  drift: Drift,
): number {
  let [left, forward, most] = [0, 0, 0];
  for (let step = first; step < end; step++) {
    const seconds = times[step + 1] - times[step];
    left += x[step + 1] - x[step] - drift.left[step] * seconds;
    forward += z[step + 1] - z[step] - drift.forward[step] * seconds;
    most = Math.max(most, left ** 2 + (y[step + 1] - y[first]) ** 2 + forward ** 2);
  }
  return Math.sqrt(most);
}
