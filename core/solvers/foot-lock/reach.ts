import { clamp } from '../../math/scalar.js';
import { measureDistances, type LegPaths, type Path } from '../../analysis/contacts/paths.js';
import { easedCover, type Run } from '../../math/series.js';

/** Shares of the leg's length. Within this much of straight, a knee swings far for a small move of the foot. */
const SOFT_REACH = 0.015;
/** With the stretch option, a leg may be this many times its length in the reference pose. */
export const MAX_STRETCH = 1.05;
/** Past this drop the body would crouch, which is worse than a little slide. */
export const MAX_DROP = 0.12;
/** The pelvis sinks and rises over twice this long. */
const DROP_SECONDS = 0.13;

/** One leg's lengths on each frame of the clip as it is. `span` is from the hip to the ankle. */
export type LegSpans = Readonly<Record<'thigh' | 'shin' | 'span', Float64Array>>;

/** Where a foot is wanted, along a gait's timeline. */
export interface FootTarget {
  /** From where the clip has it. */
  readonly offset: Path;
  readonly spans: LegSpans;
  /** The plants that are held. */
  readonly held: readonly Run[];
}

export function measureSpans({ hip, knee, ankle }: LegPaths): LegSpans {
  return {
    thigh: measureDistances(hip, knee),
    shin: measureDistances(knee, ankle),
    span: measureDistances(hip, ankle),
  };
}

/**
 * How far from the hip the ankle may go before the knee is eased. It is never short of where the clip has it, so
 * a leg that needs no correction gets none.
 */
export function easyReach({ thigh, shin, span }: LegSpans, frame: number): number {
  const length = thigh[frame] + shin[frame];
  return length - Math.min(0.6 * (length - span[frame]), SOFT_REACH * length);
}

/** What a leg's length may be multiplied by on each frame, so that it stays within `longest` leg lengths. */
export function limitStretch({ thigh, shin }: LegSpans, longest: number): Float64Array {
  if (longest === 0) return new Float64Array(thigh.length).fill(1);
  return thigh.map((length, frame) => clamp(longest / (length + shin[frame]), 1, MAX_STRETCH));
}

/** Raises `drop` to what brings the leg's held foot within easy reach, on each frame. */
export function addNeededDrop(
  drop: Float64Array,
  { hip, ankle }: LegPaths,
  { offset, spans, held }: FootTarget,
  maxStretch: Float64Array,
): void {
  for (const { first, end } of held) {
    for (let frame = first; frame <= end; frame++) {
      const x = hip[0][frame] - ankle[0][frame] - offset[0][frame];
      const y = hip[1][frame] - ankle[1][frame] - offset[1][frame];
      const z = hip[2][frame] - ankle[2][frame] - offset[2][frame];
      const reach = maxStretch[frame] * easyReach(spans, frame);
      const highest = Math.sqrt(Math.max(reach * reach - x * x - z * z, 0));
      // A leg that lies nearly level gains little reach from a drop.
      if (y > 0.5 * reach) drop[frame] = Math.max(drop[frame], Math.min(y - highest, MAX_DROP));
    }
  }
}

export function smoothDrop(times: Float64Array, needed: Float64Array): Float64Array {
  return easedCover(times, needed, DROP_SECONDS);
}
