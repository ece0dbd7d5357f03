import type { Analysis } from '../../analysis/analysis.js';
import { type LegPaths, type Paths } from '../../analysis/contacts/paths.js';
import { ease, nearbyMean } from '../../analysis/contacts/series.js';
import { floorHeights, lowestSole } from '../../analysis/floor.js';
import { areStepped } from '../../animation/clip.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import type { Rises } from '../../solvers/foot-lock/plan.js';
import type { RetargetPlan } from './plan.js';
import { playSource, type Source } from './source.js';

// Lengths here are leg lengths, as in the paths.

/** Above this a foot is in the air, and no longer sets the height of the hips. */
const AIRBORNE = 0.25;
/** The feet begin to set the hips' height when the hips are `from` above the lower sole, and fully do `over` higher. */
const UPRIGHT = { from: 0.15, over: 0.25 };
/** The hips' lift is averaged twice over this long to each side, which spreads a change over about one step. */
const STEADY_SECONDS = 0.1;
/** A lift that ends this near to how it began is smoothed as a cycle. */
const SAME_LIFT = 0.005;

/**
 * How much higher than the source's the target's hips must be. In the air that is the difference between their
 * ankles' heights. On the ground it is whatever gives the lower sole the source's height, since a crouch or a
 * raised heel lifts each build differently.
 */
export function measureLift({ source, target }: RetargetPlan, from: Paths, floor: number, to: Paths): Float64Array {
  const inAir = ankleHeight(target.body) - ankleHeight(source.body);
  const [wanted, own] = [lowestSole(from), lowestSole(to)];
  return wanted.map((sole, frame) => {
    const drop = from.hips[1][frame] - sole;
    const onGround = to.hips[1][frame] - own[frame] - drop;
    // The feet do not set the hips' height while the body lies on the floor or stands on its hands.
    const weight = nearFloor(sole - floor) * ease((drop - UPRIGHT.from) / UPRIGHT.over);
    return weight * onGround + (1 - weight) * inAir * ease(drop);
  });
}

function ankleHeight({ referencePose, legs, up, ground, legLength }: Body): number {
  return (
    (Math.min(...SIDES.map((side) => vec3.dot(referencePose[legs[side].ankle].translation, up))) - ground) /
    legLength
  );
}

function nearFloor(height: number): number {
  return ease(2 - (2 * height) / AIRBORNE);
}

/**
 * The lift without its quick changes. A longer foot that rolls off the ground would throw the hips up for a frame or
 * two, where a real leg would give at the knee. Only a leg that is solved afterwards can give, so this needs Foot Lock.
 */
export function steadyLift(lift: Float64Array, times: Float64Array, source: Source): Float64Array {
  const first = Number(source.keepsReferenceFrame);
  const last = times.length - 1;
  if (!source.contacts || last - first < 2 || areStepped(source.analysis.take.clip.tracks)) return lift;
  const cycles = Math.abs(lift[last] - lift[first]) < SAME_LIFT ? [-1, 0, 1] : [0];
  const [frames, seconds] = [last - first, times[last] - times[first]];
  const [values, clock] = [lift, times].map(() => new Float64Array(cycles.length * frames + 1));
  cycles.forEach((cycle, at) => {
    values.set(lift.subarray(first), at * frames);
    clock.set(
      times.subarray(first).map((time) => time + cycle * seconds),
      at * frames,
    );
  });
  // A little over, so that the rounding of a time never decides whether a frame is in reach.
  const reach = 1.02 * STEADY_SECONDS;
  const start = cycles.indexOf(0) * frames;
  const steady = lift.slice();
  steady.set(nearbyMean(clock, nearbyMean(clock, values, reach), reach).subarray(start, start + frames + 1), first);
  return steady;
}

/** How far each foot must rise to be as far from the floor as the source's, while that is near it. */
export function measureRises(source: Source, { paths: to, legPlayback }: Analysis): Rises {
  const from = playSource(source, legPlayback.times).paths;
  const floors = floorHeights(source.floor, from);
  const soleAt = ({ heel, ball }: LegPaths, frame: number): number => Math.min(heel[1][frame], ball[1][frame]);
  const [left, right] = SIDES.map((side) =>
    floors.map((floor, frame) => {
      const wanted = soleAt(from[side], frame) - floor;
      return nearFloor(wanted) * (wanted - soleAt(to[side], frame));
    }),
  );
  return { left, right };
}
