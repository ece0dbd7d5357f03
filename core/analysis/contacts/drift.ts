import { hypot, median, quantiles } from '../../math/scalar.js';
import { changeOn, differentiate, lengths, lesser, nearbyMax, scaled, type Run } from '../../math/series.js';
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
  const { times, left, right } = timeline.paths;
  const deepest = nearbyMax(times, scaled(lesser(left.ball[1], right.ball[1]), -1), SUPPORTING.seconds);
  return listSupport(timeline.paths, ownFrames(timeline), deepest);
}

function listSupport(
  { times, hips, left, right }: Paths,
  { first, end }: Run,
  deepest: Float64Array,
): Support {
  const support: Support = { steps: [], left: [], forward: [] };
  for (let step = first; step < end - 1; step++) {
    const leftTop = Math.max(left.ball[1][step], left.ball[1][step + 1]);
    const rightTop = Math.max(right.ball[1][step], right.ball[1][step + 1]);
    // Of two balls at one height neither is preferred, or a mirrored clip would get another result.
    const leftWeight = (Math.sign(rightTop - leftTop) + 1) / 2;
    const dx = leftWeight * changeOn(left.ball[0], step) + (1 - leftWeight) * changeOn(right.ball[0], step);
    const dz = leftWeight * changeOn(left.ball[2], step) + (1 - leftWeight) * changeOn(right.ball[2], step);
    const stride = hypot(dx - changeOn(hips[0], step), dz - changeOn(hips[2], step));
    if (Math.min(leftTop, rightTop) + deepest[step] > SUPPORTING.height + SUPPORTING.ofStep * stride)
      continue;
    support.steps.push(step);
    support.left.push(dx / changeOn(times, step));
    support.forward.push(dz / changeOn(times, step));
  }
  return support;
}

/** On each supported step on which the hips pass `leastSpeed`, the share of their velocity that the foot has. */
export function measureShares(
  support: Support,
  left: Float64Array,
  forward: Float64Array,
  leastSpeed: number,
): number[] {
  const shares: number[] = [];
  for (let i = 0; i < support.steps.length; i++) {
    const x = left[support.steps[i]];
    const z = forward[support.steps[i]];
    const squared = x * x + z * z;
    if (squared > leastSpeed * leastSpeed)
      shares.push((support.left[i] * x + support.forward[i] * z) / squared);
  }
  return shares;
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
  const shares = measureShares(support, left, forward, TRAVEL_SPEED);
  const [low, usual, high] = quantiles(shares, [0.25, 0.5, 0.75]);
  const isStriding =
    shares.length > SLIP_EVIDENCE.stepShare * support.steps.length &&
    measureExtent(hips) > SLIP_EVIDENCE.travel;
  const share =
    isStriding && usual < GLIDING_SHARE && high - low < SLIP_EVIDENCE.spread * (1 - usual) ? usual : 0;
  return {
    left: scaled(left, share),
    forward: scaled(forward, share),
    pace: scaled(lengths(left, forward), 1 - share),
  };
}
