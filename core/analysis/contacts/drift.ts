import { median } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { extentOf, type Paths } from './paths.js';
import { nearbyMax, ratesOf, zeros } from './series.js';
import { ownFrames, type Timeline } from './timeline.js';

/** What a planted foot is expected to do on each step from one frame to the next, in leg lengths a second. */
export interface Drift {
  readonly left: Float64Array;
  readonly forward: Float64Array;
  /** How fast the body passes over such a foot. */
  readonly pace: Float64Array;
}

/** A ball within this height of the lowest that either gets in the seconds around is taken to carry the body. */
const [LOW, LOW_SECONDS] = [0.025, 0.5];
/** The hips' velocity is taken over this long on each side, to even out their surge within a stride. */
const TRAVEL_SECONDS = 0.15;
/** Slower than this, in leg lengths a second, is standing. */
export const STANDING = 0.12;
/** Low feet that keep up with more than this share of the travel are gliding, not slipping. */
const GLIDING = 0.55;
/** A slip is believed only over this many leg lengths of travel, and if the middle half of its samples are this close. */
const [LEAST_TRAVEL, SPREAD] = [1.2, 0.35];

/** The velocity of the ball that carries the body, on each step where one clearly does. */
export interface Support {
  readonly steps: number[];
  readonly left: number[];
  readonly forward: number[];
}

export function supportOf(timeline: Timeline): Support {
  const { times, hips, left, right } = timeline.paths;
  const { first, end } = ownFrames(timeline);
  const depths = zeros(times.length);
  for (let frame = 0; frame < times.length; frame++)
    depths[frame] = -Math.min(left.ball[1][frame], right.ball[1][frame]);
  const deepest = nearbyMax(times, depths, LOW_SECONDS);
  const support: Support = { steps: [], left: [], forward: [] };
  for (let step = first; step < end - 1; step++) {
    const leftTop = Math.max(left.ball[1][step], left.ball[1][step + 1]);
    const rightTop = Math.max(right.ball[1][step], right.ball[1][step + 1]);
    const { ball } = leftTop < rightTop ? left : right;
    const seconds = times[step + 1] - times[step];
    const dx = ball[0][step + 1] - ball[0][step];
    const dz = ball[2][step + 1] - ball[2][step];
    // In a sprint the ball is down for a frame or two, and a key may miss its lowest point.
    const stride = Math.sqrt(
      (dx - hips[0][step + 1] + hips[0][step]) ** 2 + (dz - hips[2][step + 1] + hips[2][step]) ** 2,
    );
    if (Math.min(leftTop, rightTop) + deepest[step] > LOW + 0.3 * stride) continue;
    support.steps.push(step);
    support.left.push(dx / seconds);
    support.forward.push(dz / seconds);
  }
  return support;
}

/** The ground's velocity, if the body stays where it is while its low feet move steadily one way. */
export function treadmillVelocity(paths: Paths, support: Support): Vec3 | undefined {
  const velocity: Vec3 = [median(support.left), 0, median(support.forward)];
  return vec3.length(velocity) > STANDING && staysInPlace(paths, velocity) ? velocity : undefined;
}

/** Whether the hips cover little of the distance that passes under the feet. */
export function staysInPlace({ times, hips }: Paths, groundVelocity: Vec3): boolean {
  return extentOf(hips) < 0.25 * vec3.length(groundVelocity) * (times[times.length - 1] - times[0]);
}

export function steadyDrift({ times }: Paths, velocity: Vec3): Drift {
  const steady = (value: number): Float64Array => zeros(times.length - 1).fill(value);
  return { left: steady(velocity[0]), forward: steady(velocity[2]), pace: steady(vec3.length(velocity)) };
}

/** Travel that does not fit the stride drags every planted foot along by one share of it. */
export function travelDrift({ times, hips }: Paths, support: Support): Drift {
  const [left, forward] = [hips[0], hips[2]].map((values) => ratesOf(times, values, TRAVEL_SECONDS));
  const shares: number[] = [];
  support.steps.forEach((step, i) => {
    const squared = left[step] ** 2 + forward[step] ** 2;
    if (squared > (2 * STANDING) ** 2)
      shares.push((support.left[i] * left[step] + support.forward[i] * forward[step]) / squared);
  });
  const sorted = Float64Array.from(shares).sort();
  const [low, usual, high] = [0.25, 0.5, 0.75].map((rank) => sorted[Math.round(rank * (sorted.length - 1))]);
  const isStriding = shares.length > 0.25 * support.steps.length && extentOf(hips) > LEAST_TRAVEL;
  const share = isStriding && usual < GLIDING && high - low < SPREAD * (1 - usual) ? usual : 0;
  const pace = zeros(left.length);
  for (let step = 0; step < pace.length; step++) {
    pace[step] = (1 - share) * Math.sqrt(left[step] ** 2 + forward[step] ** 2);
    left[step] *= share;
    forward[step] *= share;
  }
  return { left, forward, pace };
}
