import type { Analysis } from '../../analysis/analysis.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { ownFrames } from '../../analysis/contacts/timeline.js';
import { findPlants } from '../../checks/plants.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { lerp } from '../../math/scalar.js';
import { ease, findRuns, lesser, minMax, nearbyMax, scaled, subtract, type Run } from '../../math/series.js';

// Lengths here are leg lengths, as in the paths.

/** A rise within a plant that lasts less than twice this is the foot landing, rolling or leaving, and no gap. */
const SETTLE_SECONDS = 0.08;
/** A foot bears the body if its hip is this far above it. */
const BEARING = 0.3;
/** A foot that lands `stride` from where it left has stepped. Steps that take both feet through `rise` are on terrain. */
const TERRAIN = { stride: 0.15, rise: 0.08 };
/** A foot that is planted this far above the other, which stands, is on a step or a rung. */
const STEP = 0.15;

/** One foot against the floor, on each frame of the gait's timeline. */
export interface FootGaps {
  readonly side: Side;
  /** The sole's height. Toes that go through the floor do not count, since they can bend. */
  readonly heights: Float64Array;
  /** The height at which it stands. NaN where it is not planted. */
  readonly gaps: Float64Array;
  readonly plants: readonly Run[];
}

export interface Gaps {
  readonly gait: Gait;
  readonly floors: Float64Array;
  readonly feet: readonly FootGaps[];
  /** How far the body stands from the floor. NaN where no foot bears it. */
  readonly body: Float64Array;
  /** The feet, or the root, go from one level to another. */
  readonly isTerrain: boolean;
  /** A foot is up on something, and is not counted as planted there. */
  readonly hasStep: boolean;
}

/** Undefined where no foot is planted. The plants are those that `check` judges. */
export function measureGaps(analysis: Analysis, isFlat: boolean): Gaps | undefined {
  const found = findPlants(analysis);
  if (!found) return undefined;
  const { gait, floors, soles } = found;
  const { paths } = gait;
  const all = SIDES.map((side, i): FootGaps => {
    const { heel, ball } = paths[side];
    const heights = soles[i].map((sole, frame) =>
      Math.min(Math.min(heel[1][frame], ball[1][frame]) - floors[frame], Math.max(sole, 0)),
    );
    const plants = findRuns(Uint8Array.from(found.heights[i], (height) => Number(!Number.isNaN(height))));
    const gaps = new Float64Array(heights.length).fill(NaN);
    for (const { first, end } of plants)
      gaps.set(settle(paths.times.subarray(first, end), heights.subarray(first, end)), first);
    return { side, heights, gaps, plants };
  });

  const isOnStep = (i: number, { first, end }: Run): boolean =>
    !isFlat &&
    minMax(subtract(all[i].gaps.subarray(first, end), all[1 - i].heights.subarray(first)))[1] > STEP;
  const feet = all.map((foot, i) => {
    const [plants, gaps] = [foot.plants.filter((plant) => !isOnStep(i, plant)), foot.gaps.slice()];
    for (const plant of foot.plants) if (!plants.includes(plant)) gaps.fill(NaN, plant.first, plant.end);
    return { ...foot, plants, gaps };
  });
  const body = floors.map((floor, frame) => {
    let [low, high] = [Infinity, -Infinity];
    for (const { side, gaps } of feet) {
      if (!(paths[side].hip[1][frame] - floor - gaps[frame] > BEARING)) continue;
      low = Math.min(low, gaps[frame]);
      high = Math.max(high, gaps[frame]);
    }
    // The body is off only as far as both feet are. The rest is one leg's fault.
    return low > high ? NaN : Math.max(low, Math.min(high, 0));
  });
  const [low, high] = analysis.rootPath ? minMax(analysis.rootPath.path[1]) : [0, 0];
  const rootClimbs = high - low > TERRAIN.rise;
  return {
    gait,
    floors,
    feet,
    body,
    isTerrain: !isFlat && (rootClimbs || all.every((foot) => measureClimb(gait, foot) > TERRAIN.rise)),
    hasStep: feet.some(({ plants }, i) => plants.length < all[i].plants.length),
  };
}

/** A morphological opening: the heights with every brief rise cut off. */
function settle(times: Float64Array, heights: Float64Array): Float64Array {
  const lows = scaled(nearbyMax(times, scaled(heights, -1), SETTLE_SECONDS), -1);
  // Only windows that lie wholly in the plant count, or a rise at its edge would survive.
  const [start, end] = [times[0] + SETTLE_SECONDS, times[times.length - 1] - SETTLE_SECONDS];
  const lowest = minMax(heights)[0];
  const inner = lows.map((low, frame) => (times[frame] < start || times[frame] > end ? lowest : low));
  return lesser(nearbyMax(times, inner, SETTLE_SECONDS), heights);
}

/** The range of heights that a foot covers by stepping. What it rises or sinks on one spot is no climb. */
function measureClimb({ paths }: Gait, { side, gaps, plants }: FootGaps): number {
  const [left, , forward] = paths[side].ball;
  let [level, low, high] = [0, 0, 0];
  for (let at = 1; at < plants.length; at++) {
    const [from, to] = [plants[at - 1].end - 1, plants[at].first];
    if (Math.hypot(left[to] - left[from], forward[to] - forward[from]) < TERRAIN.stride) continue;
    level += gaps[to] - gaps[from];
    [low, high] = [Math.min(low, level), Math.max(high, level)];
  }
  return high - low;
}

/** The values with each run of NaN eased from the value before it to the one after. At the ends they are held. */
export function fillUnknown(times: Float64Array, values: Float64Array): Float64Array {
  const filled = values.slice();
  for (const { first, end } of findUnknown(values)) {
    const [before = values[end] ?? 0, after = before] = [values[first - 1], values[end]];
    for (let frame = first; frame < end; frame++) {
      const share =
        before === after ? 0 : (times[frame] - times[first - 1]) / (times[end] - times[first - 1]);
      filled[frame] = lerp(before, after, ease(share));
    }
  }
  return filled;
}

export function findUnknown(values: Float64Array): Run[] {
  return findRuns(Uint8Array.from(values, (value) => Number(Number.isNaN(value))));
}

/** The frames from the first plant to the last. Before and after them a foot may dangle past the floor, in a fall. */
export function findStandingRange({ gait, feet }: Gaps): Run {
  const plants = feet.flatMap((foot) => foot.plants);
  if (gait.period) return ownFrames(gait);
  return {
    first: Math.min(...plants.map(({ first }) => first)),
    end: Math.max(...plants.map(({ end }) => end)),
  };
}
