import type { Side } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Drift } from './drift.js';
import { pointAt, type Path, type Paths } from './paths.js';
import { rangeOf, type Run } from './series.js';

/** Lengths are leg lengths. A still foot within this height of the floor stands on it. */
const NEAR_FLOOR = 0.1;
/** Away from the floor, a sole whose height varies by this much, plus this share of a stride, rests on nothing. */
const [UNSTEADY, STRIDE_WOBBLE] = [0.05, 0.1];
/** There the hips must go this far over the foot, and this many times as far as the foot goes itself. */
const CARRIES = { distance: 0.1, times: 3 };
/** A foot that goes this far, and this share of what the hips do, in a pause this brief, is only turning back. */
const PAUSE = { distance: 0.04, ofHips: 0.6, seconds: 0.8 };
/** A skid lifts the sole less than this, goes less far, and is over sooner. */
const SKID = { lift: 0.01, distance: 0.16, seconds: 1 };

/** Whether a foot that is slow for a while is so because something is under it. */
export function restsOnGround(
  paths: Paths,
  side: Side,
  run: Run,
  sole: Float64Array,
  drift: Drift,
  floor: number,
): boolean {
  const { times } = paths;
  const hips = wander(times, paths.hips, run, drift);
  const foot = Math.min(
    wander(times, paths[side].ball, run, drift),
    wander(times, paths[side].heel, run, drift),
  );
  const isBrief =
    times[run.end] - times[run.first] < PAUSE.seconds && run.first > 0 && run.end < times.length - 1;
  if (isBrief && foot > Math.max(PAUSE.ofHips * hips, PAUSE.distance)) return false;

  const [low, high] = rangeOf(sole, run.first, run.end);
  if (low < floor + NEAR_FLOOR && high > floor - NEAR_FLOOR) return true;
  // A foot on a stair stays while the body moves over it. One that hangs, swims or is held up does not.
  return high - low < UNSTEADY + STRIDE_WOBBLE * hips && hips > CARRIES.distance + CARRIES.times * foot;
}

/** Whether a foot that moves fast between two contacts only skids: it stays down, and the other foot goes with it. */
export function isSkid(paths: Paths, side: Side, gap: Run, sole: Float64Array, drift: Drift): boolean {
  const [low, high] = rangeOf(sole, gap.first, gap.end);
  if (high - low > SKID.lift || paths.times[gap.end] - paths.times[gap.first] > SKID.seconds) return false;
  const distance = wander(paths.times, paths[side].ball, gap, drift);
  const apartAt = (frame: number): Vec3 =>
    vec3.subtract(pointAt(paths.left.ball, frame), pointAt(paths.right.ball, frame));
  for (let frame = gap.first; frame <= gap.end; frame++) {
    if (vec3.distance(apartAt(frame), apartAt(gap.first)) > 0.3 * distance) return false;
  }
  return distance < SKID.distance;
}

/** The furthest that a point gets from where it was at the start of the run, against the drift. */
export function wander(times: Float64Array, [x, y, z]: Path, { first, end }: Run, drift: Drift): number {
  let [left, forward, most] = [0, 0, 0];
  for (let step = first; step < end; step++) {
    const seconds = times[step + 1] - times[step];
    left += x[step + 1] - x[step] - drift.left[step] * seconds;
    forward += z[step + 1] - z[step] - drift.forward[step] * seconds;
    most = Math.max(most, left ** 2 + (y[step + 1] - y[first]) ** 2 + forward ** 2);
  }
  return Math.sqrt(most);
}
