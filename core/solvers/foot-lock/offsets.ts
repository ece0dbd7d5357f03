import type { Side } from '../../humanoid/body.js';
import { median } from '../../math/scalar.js';
import { eitherPart } from '../../analysis/contacts/detect.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { emptyPath, type Path } from '../../analysis/contacts/paths.js';
import { repeatCycle } from '../../analysis/contacts/timeline.js';
import { addScaled, ease, findRuns, minMax, shifted, subtract, type Run } from '../../math/series.js';
import { chooseAnchor } from './anchor.js';
import { measureSpans, type FootTarget } from './reach.js';
import { findFlatRanges, measurePlantError, SETTLE_SECONDS, STILL, traceSlip } from './slip.js';

/** How one foot must be moved, along the gait's timeline. */
export interface FootOffsets extends FootTarget {
  /** The largest error of a held plant, before the offsets. */
  readonly worstError: number;
  /** The plants that go too far to be a fault, and are left to slide. */
  readonly gliding: readonly Run[];
}

/** An offset fades over this long, and the speed that it had at the plant's edge over a shorter time. */
const [FADE_SECONDS, MOMENTUM_SECONDS] = [0.35, 0.2];

/** The offsets that hold each plant that slips, eased through the swings between them. */
export function planFootOffsets(
  gait: Gait,
  side: Side,
  keepsHeight: boolean,
  rise?: Float64Array,
): FootOffsets {
  const { times } = gait.paths;
  const spans = measureSpans(gait.paths[side]);
  const offset = emptyPath(times.length);
  if (rise) {
    offset[1].set(rise.subarray(Math.max(-gait.start, 0)), Math.max(gait.start, 0));
    repeatCycle(offset[1], gait);
  }
  const [held, gliding]: Run[][] = [[], []];
  const plants = findRuns(eitherPart(gait.planted[side]));
  let worstError = 0;
  for (const plant of plants) {
    const error = measurePlantError(gait, side, plant);
    if (error < STILL) {
      held.push(plant);
      continue;
    }
    cancelSlip(offset, gait, side, plant);
    const anchor = chooseAnchor(offset, gait, side, spans, plant);
    (anchor ? held : gliding).push(plant);
    for (const axis of [0, 2]) {
      const values = offset[axis].subarray(plant.first, plant.end + 1);
      if (anchor) values.set(shifted(values, -anchor[axis]));
      else values.fill(0);
    }
    if (anchor && !keepsHeight) level(offset[1], gait, side, plant);
    if (anchor) worstError = Math.max(worstError, error);
  }
  for (const values of [offset[0], offset[2]]) {
    for (let i = 0; i <= plants.length; i++) easeThroughSwing(times, values, plants[i - 1], plants[i]);
  }
  return { offset, spans, worstError, held, gliding };
}

/** Cancels the planted point's slip on each step. The foot's rotation is not touched, so it rolls and pivots as it did. */
function cancelSlip(offset: Path, gait: Gait, side: Side, { first, end }: Run): void {
  const { times, [side]: leg } = gait.paths;
  for (const axis of [0, 2]) {
    const values = offset[axis];
    values.set(
      subtract(values.subarray(first, end + 1), traceSlip(gait, side, leg, axis, { first, end })),
      first,
    );
    if (!gait.period || end - first < times.length - 1) continue;
    // In a loop, a foot that never lifts cannot return to its start, so its net travel over the cycle is kept.
    const rate = values[end] / (times[end] - times[0]);
    for (let frame = 0; frame <= end; frame++) values[frame] -= rate * (times[frame] - times[0]);
  }
}

/** Eases from one plant's offset to the next one's, keeping the speed at both edges. A long swing passes through 0. */
function easeThroughSwing(times: Float64Array, values: Float64Array, before?: Run, after?: Run): void {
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

/**
 * Holds a flat foot at its own usual height, and no part of it lower than it went by itself. While a foot rolls,
 * its ball rightly rises and falls, so there the height is left alone.
 */
function level(rise: Float64Array, gait: Gait, side: Side, plant: Run): void {
  const { times, [side]: leg } = gait.paths;
  for (const { first, end: last } of findFlatRanges(gait, side, plant)) {
    const [balls, ankles] = [leg.ball, leg.ankle].map(([, heights]) =>
      addScaled(heights.subarray(first, last + 1), rise.subarray(first), 1),
    );
    const [usual, lowestAnkle] = [median(balls), minMax(ankles)[0]];
    for (let frame = first; frame <= last; frame++) {
      const inside = Math.min(times[frame] - times[first], times[last] - times[frame]);
      const wanted = Math.max(usual - balls[frame - first], lowestAnkle - ankles[frame - first]);
      rise[frame] += wanted * ease(inside / SETTLE_SECONDS);
    }
  }
}
