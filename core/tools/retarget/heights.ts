import type { Analysis } from '../../analysis/analysis.js';
import { type LegPaths, type Paths } from '../../analysis/contacts/paths.js';
import { floorHeights, lowestSole } from '../../analysis/floor.js';
import { areStepped } from '../../animation/clip.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import { ease, lesser, nearbyMean, shifted, subtract } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Rises } from '../../solvers/foot-lock/plan.js';
import type { RetargetPlan } from './plan.js';
import { playSource, type Source } from './source.js';

// Lengths here are leg lengths, as in the paths.

/** Above this a foot is in the air, and no longer sets the height of the hips. */
const AIRBORNE = 0.25;
/** The feet begin to set the hips' height when the hips are `from` above the lower sole, and fully do `over` higher. */
const UPRIGHT = { from: 0.15, over: 0.25 };
/** A foot is given the source's height up to `from`. Over the next `over`, it is only kept clear of the floor. */
const TOUCHING = { from: 0.03, over: 0.09 };
/** How much deeper than the source's a foot may go, for a smoother path. */
const SINK = 0.005;
/** A change is spread over about one step in the hips, and over a few frames in a foot. Neither is a whole number of frames. */
const STEADY_SECONDS = { hips: 0.102, foot: 0.035 };
/** Values that end this near to how they began are smoothed as a cycle. */
const SAME_ENDS = 0.005;

/**
 * How much higher than the source's the target's hips must be. In the air that is the difference between their
 * ankles' heights. On the ground it is whatever gives the lower sole the source's height, since a crouch or a
 * raised heel lifts each build differently.
 */
export function measureLift(
  { source, target }: RetargetPlan,
  from: Paths,
  floor: number,
  to: Paths,
): Float64Array {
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
 * The lift without its quick changes. A longer foot that rolls off the ground would jerk the hips for a frame or two,
 * where a real leg would give at the knee. Only Foot Lock lets it give, so without that the hips are never lowered.
 */
export function steadyLift(lift: Float64Array, times: Float64Array, source: Source): Float64Array {
  const steady = smooth(lift, times, STEADY_SECONDS.hips, source);
  return source.contacts ? steady : steady.map((value, frame) => Math.max(value, lift[frame]));
}

/** How far each foot must rise to be as far from the floor as the source's, while that is near it. */
export function measureRises(source: Source, { paths: to, legPlayback }: Analysis): Rises {
  const from = playSource(source, legPlayback.times).paths;
  const floors = floorHeights(source.floor, from);
  const traceSole = ({ heel, ball }: LegPaths): Float64Array => lesser(heel[1], ball[1]);
  const [left, right] = SIDES.map((side) => {
    const [wanted, own] = [subtract(traceSole(from[side]), floors), traceSole(to[side])];
    const rises = wanted.map(
      (height, frame) => (1 - ease((height - TOUCHING.from) / TOUCHING.over)) * (height - own[frame]),
    );
    return smooth(rises, to.times, STEADY_SECONDS.foot, source).map((rise, frame) =>
      Math.max(rise, Math.min(wanted[frame], 0) - own[frame] - SINK),
    );
  });
  return { left, right };
}

/** The values averaged twice over `seconds` to each side. A reference pose and a stepped clip's poses are left alone. */
function smooth(values: Float64Array, times: Float64Array, seconds: number, source: Source): Float64Array {
  const [first, last] = [Number(source.keepsReferenceFrame), times.length - 1];
  const frames = last - first;
  if (frames < 2 || areStepped(source.analysis.take.clip.tracks)) return values;
  const cycles = Math.abs(values[last] - values[first]) < SAME_ENDS ? [-1, 0, 1] : [0];
  const [padded, clock] = [0, 1].map(() => new Float64Array(cycles.length * frames + 1));
  cycles.forEach((cycle, at) => {
    padded.set(values.subarray(first), at * frames);
    clock.set(shifted(times.subarray(first), cycle * (times[last] - times[first])), at * frames);
  });
  const start = cycles.indexOf(0) * frames;
  const smoothed = values.slice();
  smoothed.set(
    nearbyMean(clock, nearbyMean(clock, padded, seconds), seconds).subarray(start, start + frames + 1),
    first,
  );
  return smoothed;
}
