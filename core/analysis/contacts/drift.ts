import { median } from '../../math/scalar.js';
import { differentiate, nearbyMax } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { measureExtent, type Paths } from './paths.js';
import { ownFrames, type Timeline } from './timeline.js';

/** What a planted foot is expected to do on each step from one frame to the next, in leg lengths a second. */
export interface Drift {
  readonly left: Float64Array;
  readonly forward: Float64Array;
  /** How fast the body passes over such a foot. */
  readonly pace: Float64Array;
}

/**
 * A ball carries the body while it is within `height` of the lowest that either ball gets in the `seconds` around.
 * In a sprint a key may miss the lowest point, so the limit grows by a share of how far the foot moves in one frame.
 */
const SUPPORTING = { height: 0.025, seconds: 0.5, ofStep: 0.3 };
/** The hips' velocity is taken over this long on each side, to even out their surge within a stride. */
const TRAVEL_SECONDS = 0.15;
/** In leg lengths a second. Under slower hips, a foot's share of their travel is mostly noise. */
const TRAVEL_SPEED = 0.24;
/** Supporting feet that keep up with more than this share of the travel glide on purpose. */
const GLIDING_SHARE = 0.55;
/**
 * A steady slip is believed over this much `travel`, on this share of the supported steps, and where the middle half
 * of its samples lie within `spread` of each other.
 */
const SLIP_EVIDENCE = { travel: 1.2, stepShare: 0.25, spread: 0.35 };
/** A body walks in place if its hips cover less than this share of the ground that passes under its feet. */
const IN_PLACE_SHARE = 0.25;

/** The velocity of the ball that carries the body, on each step where one clearly does. */
export interface Support {
  readonly steps: number[];
  readonly left: number[];
  readonly forward: number[];
}

export function findSupport(timeline: Timeline): Support {
  const { times, hips, left, right } = timeline.paths;
  const { first, end } = ownFrames(timeline);
  const depths = new Float64Array(times.length);
  for (let frame = 0; frame < times.length; frame++)
    depths[frame] = -Math.min(left.ball[1][frame], right.ball[1][frame]);
  const deepest = nearbyMax(times, depths, SUPPORTING.seconds);
  const support: Support = { steps: [], left: [], forward: [] };
  for (let step = first; step < end - 1; step++) {
    const leftTop = Math.max(left.ball[1][step], left.ball[1][step + 1]);
    const rightTop = Math.max(right.ball[1][step], right.ball[1][step + 1]);
    // Of two balls at one height neither is preferred, or a mirrored clip would get another result.
    const leftWeight = (Math.sign(rightTop - leftTop) + 1) / 2;
    const move = (axis: number): number =>
      leftWeight * (left.ball[axis][step + 1] - left.ball[axis][step]) +
      (1 - leftWeight) * (right.ball[axis][step + 1] - right.ball[axis][step]);
    const seconds = times[step + 1] - times[step];
    const dx = move(0);
    const dz = move(2);
    const stride = Math.sqrt(
      (dx - hips[0][step + 1] + hips[0][step]) ** 2 + (dz - hips[2][step + 1] + hips[2][step]) ** 2,
    );
    if (Math.min(leftTop, rightTop) + deepest[step] > SUPPORTING.height + SUPPORTING.ofStep * stride)
      continue;
    support.steps.push(step);
    support.left.push(dx / seconds);
    support.forward.push(dz / seconds);
  }
  return support;
}

/** The ground's velocity, if the body stays where it is while its low feet move steadily one way. */
export function treadmillVelocity(paths: Paths, support: Support, leastSpeed: number): Vec3 | undefined {
  const velocity: Vec3 = [median(support.left), 0, median(support.forward)];
  return vec3.length(velocity) > leastSpeed && staysInPlace(paths, velocity) ? velocity : undefined;
}

/** Whether the hips cover little of the distance that passes under the feet. */
export function staysInPlace({ times, hips }: Paths, groundVelocity: Vec3): boolean {
  return (
    measureExtent(hips) < IN_PLACE_SHARE * vec3.length(groundVelocity) * (times[times.length - 1] - times[0])
  );
}

export function steadyDrift({ times }: Paths, velocity: Vec3): Drift {
  const steady = (value: number): Float64Array => new Float64Array(times.length - 1).fill(value);
  return { left: steady(velocity[0]), forward: steady(velocity[2]), pace: steady(vec3.length(velocity)) };
}

/** Where the travel does not fit the stride, every planted foot slips by the same share of it. This finds that share. */
export function travelDrift({ times, hips }: Paths, support: Support): Drift {
  const [left, forward] = [hips[0], hips[2]].map((values) => differentiate(times, values, TRAVEL_SECONDS));
  const shares: number[] = [];
  support.steps.forEach((step, i) => {
    const squared = left[step] ** 2 + forward[step] ** 2;
    if (squared > TRAVEL_SPEED ** 2)
      shares.push((support.left[i] * left[step] + support.forward[i] * forward[step]) / squared);
  });
  const sorted = Float64Array.from(shares).sort();
  const [low, usual, high] = [0.25, 0.5, 0.75].map((rank) => sorted[Math.round(rank * (sorted.length - 1))]);
  const isStriding =
    shares.length > SLIP_EVIDENCE.stepShare * support.steps.length &&
    measureExtent(hips) > SLIP_EVIDENCE.travel;
  const share =
    isStriding && usual < GLIDING_SHARE && high - low < SLIP_EVIDENCE.spread * (1 - usual) ? usual : 0;
  const pace = new Float64Array(left.length);
  for (let step = 0; step < pace.length; step++) {
    pace[step] = (1 - share) * Math.sqrt(left[step] ** 2 + forward[step] ** 2);
    left[step] *= share;
    forward[step] *= share;
  }
  return { left, forward, pace };
}
