import { toDegrees } from '../math/scalar.js';
import { OFFSET, STRIDE, type Motion } from './motion.js';

/** The largest differences between two motions, each on whichever frame has it. */
export interface Gap {
  readonly distance: number;
  readonly degrees: number;
  /** As a share of the larger scale, or of 1. */
  readonly scale: number;
}

export const NO_GAP: Gap = { distance: 0, degrees: 0, scale: 0 };

/** `b` may be a single frame, which then stands for all. */
export function largestGap(a: Motion, b: Motion, soFar = NO_GAP): Gap {
  const step = b.length === STRIDE ? 0 : STRIDE;
  let squared = 0;
  let squaredChord = 0;
  let { scale } = soFar;
  for (let i = 0, j = 0; i < a.length; i += STRIDE, j += step) {
    const apart = (a[i] - b[j]) ** 2 + (a[i + 1] - b[j + 1]) ** 2 + (a[i + 2] - b[j + 2]) ** 2;
    const sign =
      a[i + 3] * b[j + 3] + a[i + 4] * b[j + 4] + a[i + 5] * b[j + 5] + a[i + 6] * b[j + 6] < 0 ? -1 : 1;
    const chord =
      (a[i + 3] - sign * b[j + 3]) ** 2 +
      (a[i + 4] - sign * b[j + 4]) ** 2 +
      (a[i + 5] - sign * b[j + 5]) ** 2 +
      (a[i + 6] - sign * b[j + 6]) ** 2;
    for (let k = OFFSET.scale; k < STRIDE; k++) {
      const difference = Math.abs(a[i + k] - b[j + k]);
      if (difference > scale) scale = Math.max(scale, difference / Math.max(1, Math.abs(a[i + k])));
    }
    if (apart > squared) squared = apart;
    if (chord > squaredChord) squaredChord = chord;
  }
  return {
    distance: Math.max(soFar.distance, Math.sqrt(squared)),
    degrees: Math.max(soFar.degrees, toDegrees(4 * Math.asin(Math.sqrt(squaredChord) / 2))),
    scale,
  };
}

/** The largest magnitude of any component of a translation or a scale. */
export function largestValue(motion: Motion, channel: 'translation' | 'scale'): number {
  return largestFrom(motion, OFFSET[channel]);
}

function largestFrom(motion: Motion, at: number): number {
  let largest = 0;
  for (; at < motion.length; at += STRIDE) {
    largest = Math.max(largest, Math.abs(motion[at]), Math.abs(motion[at + 1]), Math.abs(motion[at + 2]));
  }
  return largest;
}

/**
 * Whether two parent-relative motions agree within `distance` and `degrees`, beyond what single precision
 * itself loses far from the origin.
 */
export function agree(a: Motion, b: Motion, distance: number, degrees: number): boolean {
  const gap = largestGap(a, b);
  // Unreal flattens a scale that varies by less than 1e-4.
  const scaleTolerance = 5e-4;
  const rounding = largestValue(a, 'translation') * 2 ** -22;
  return gap.distance <= distance + rounding && gap.degrees <= degrees && gap.scale <= scaleTolerance;
}

/** Adds up the length of a path that arrives in consecutive windows. */
export class PathLength {
  distance = 0;
  private last?: Motion;

  follow(motion: Motion): void {
    let from = this.last ?? motion;
    let fromAt = this.last ? this.last.length - STRIDE : 0;
    for (let at = 0; at < motion.length; at += STRIDE) {
      let squared = 0;
      for (let k = 0; k < 3; k++) squared += (motion[at + k] - from[fromAt + k]) ** 2;
      this.distance += Math.sqrt(squared);
      from = motion;
      fromAt = at;
    }
    this.last = motion;
  }
}
