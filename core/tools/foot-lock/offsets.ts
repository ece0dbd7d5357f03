import type { Side } from '../../humanoid/body.js';
import { clamp, median } from '../../math/scalar.js';
import { eitherPart } from '../../rig/contacts/detect.js';
import type { Gait } from '../../rig/contacts/gait.js';
import { emptyPath, soleHeights, type Path } from '../../rig/contacts/paths.js';
import { ease, rangeOf, runsOf, type Run } from '../../rig/contacts/series.js';

/** How one foot must be moved, along the gait's timeline. */
export interface FootOffsets {
  readonly offset: Path;
  /** The plants that are held. */
  readonly held: readonly Run[];
  /** The plants that go too far to be a fault, and are left to slide. */
  readonly gliding: readonly Run[];
}

/** Lengths are leg lengths. A plant is not held if that would move the foot further than this from its place. */
const FURTHEST = 0.3;
/** So far may a foot be moved for the sake of keeping a clip's first or last pose, which other clips blend with. */
const FOR_END_POSE = 0.05;
/** An offset fades over this long, and the speed that it had at the plant's edge over a shorter time. */
const [FADE_SECONDS, MOMENTUM_SECONDS] = [0.35, 0.2];
/** A ball settles onto its height, and leaves it, over this long. */
const SETTLE_SECONDS = 0.15;

export function footOffsets(gait: Gait, side: Side): FootOffsets {
  const { times } = gait.paths;
  const offset = emptyPath(times.length);
  const [held, gliding]: Run[][] = [[], []];
  for (const plant of runsOf(eitherPart(gait.planted[side]))) {
    (hold(offset, gait, side, plant) ? held : gliding).push(plant);
  }
  for (const values of [offset[0], offset[2]]) {
    for (let i = 0; i <= held.length; i++) bridge(times, values, held[i - 1], held[i]);
  }
  const sole = soleHeights(gait.paths[side]);
  for (const plant of held) level(offset[1], gait, side, plant, sole);
  return { offset, held, gliding };
}

/**
 * Cancels the planted point's slip on each step: the ball's where it is down, else the heel's. The foot's turn is
 * not touched, so it rolls and pivots as it did.
 */
function hold(offset: Path, gait: Gait, side: Side, plant: Run): boolean {
  const { times, [side]: leg } = gait.paths;
  const { first, end } = plant;
  const onBall = gait.planted[side].ball;
  const extents = [0, 2].map((axis) => {
    const values = offset[axis];
    for (let step = first; step < end; step++) {
      const point = onBall[step] ? leg.ball[axis] : leg.heel[axis];
      const ground = gait.groundVelocity[axis] * (times[step + 1] - times[step]);
      values[step + 1] = values[step] + ground - (point[step + 1] - point[step]);
    }
    return anchor(values, gait, plant);
  });
  if (Math.hypot(...extents) <= FURTHEST) return true;
  for (const values of offset) values.fill(0, first, end + 1);
  return false;
}

/** Shifts a plant's offsets to where the foot is moved least, and returns the furthest that it then is. */
function anchor(values: Float64Array, { paths: { times }, period }: Gait, { first, end }: Run): number {
  const [isAtStart, isAtEnd] = [first === 0, end === times.length - 1];
  if (period && isAtStart && isAtEnd) {
    // A foot that never lifts has no swing in which to catch up, so what it gains in a cycle has to stay.
    const rate = values[end] / (times[end] - times[0]);
    for (let frame = 0; frame <= end; frame++) values[frame] -= rate * (times[frame] - times[0]);
  }
  const [low, high] = rangeOf(values, first, end);
  const middle = (low + high) / 2;
  const leeway = Math.max(FOR_END_POSE - (high - low) / 2, 0);
  const wished = isAtStart ? values[first] : isAtEnd ? values[end] : middle;
  const zero = clamp(wished, middle - leeway, middle + leeway);
  for (let frame = first; frame <= end; frame++) values[frame] -= zero;
  return Math.max(high - zero, zero - low);
}

/** Eases from one plant's offset to the next one's, keeping the speed at both edges. A long swing passes through 0. */
function bridge(times: Float64Array, values: Float64Array, before?: Run, after?: Run): void {
  const [from, to] = [before?.end ?? 0, after?.first ?? times.length - 1];
  const seconds = times[to] - times[from];
  const fade = before && after && seconds < 2 * FADE_SECONDS ? seconds : FADE_SECONDS;
  const momentum = before && after ? Math.min(seconds, MOMENTUM_SECONDS) : MOMENTUM_SECONDS;
  const addFade = (edge: number, inside: number, sense: number): void => {
    const value = values[edge];
    const speed = (value - values[inside]) / Math.abs(times[edge] - times[inside]);
    const last = sense > 0 ? to - Number(!!after) : from + Number(!!before);
    for (let frame = edge + sense; (last - frame) * sense >= 0; frame += sense) {
      const since = Math.abs(times[frame] - times[edge]);
      if (since >= fade) break;
      values[frame] +=
        value * (1 - ease(since / fade)) + speed * since * Math.max(1 - since / momentum, 0) ** 2;
    }
  };
  if (before) addFade(from, innerFrame(times, before, from, -1), 1);
  if (after) addFade(to, innerFrame(times, after, to, 1), -1);
}

/** The frame about a thirtieth of a second into a plant, which is far enough to show its speed through jitter. */
function innerFrame(times: Float64Array, { first, end }: Run, edge: number, sense: number): number {
  let frame = edge + sense;
  while (frame > first && frame < end && Math.abs(times[frame] - times[edge]) < 0.03) frame += sense;
  return frame;
}

/** Holds the ball at its own usual height, but takes no part of the sole lower than it went by itself. */
function level(rise: Float64Array, gait: Gait, side: Side, plant: Run, sole: Float64Array): void {
  const { times, [side]: leg } = gait.paths;
  const heights = leg.ball[1];
  for (const run of runsOf(gait.planted[side].ball.subarray(plant.first, plant.end))) {
    const [first, last] = [plant.first + run.first, plant.first + run.end];
    const usual = median(heights.subarray(first, last + 1));
    const [[lowestSole], [lowestAnkle]] = [rangeOf(sole, first, last), rangeOf(leg.ankle[1], first, last)];
    const isEndless = gait.period && first === 0 && last === times.length - 1;
    for (let frame = first; frame <= last; frame++) {
      const inside = Math.min(times[frame] - times[first], times[last] - times[frame]);
      const wanted = Math.max(
        usual - heights[frame],
        lowestSole - sole[frame],
        lowestAnkle - leg.ankle[1][frame],
      );
      rise[frame] = wanted * (isEndless ? 1 : ease(inside / SETTLE_SECONDS));
    }
  }
}
