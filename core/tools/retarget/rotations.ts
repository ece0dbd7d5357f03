import { OFFSET, STRIDE, type Motion } from '../../animation/motion.js';
import type { Numbers } from '../../animation/clip.js';
import { invert, multiply, storeKey, type Quat } from '../../math/quat.js';

// A transfer spends its time in these loops, so they work on flat arrays and allocate nothing for a frame.

/** One rotation for each frame, where a `Motion` keeps its own. */
export type Rotations = Motion;

const FIRST = OFFSET.rotation;
const UNIT_KEYS: Quat[] = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
];

/** Rotations at any spacing in a list of numbers. A stride of 0 holds one for every frame. */
export interface RotationKeys {
  readonly values: Numbers;
  readonly first: number;
  readonly stride: number;
  readonly frames: number;
}

/** Writes `before⁻¹ · key · after` for each key, at unit length and with the sign of the key before it. */
export function convertKeys(
  out: Numbers,
  firstKey: number,
  keys: RotationKeys,
  before: Quat,
  after: Quat,
): void {
  // The product is linear in the key, so it is a matrix whose columns are what the four unit keys become.
  const matrix = Float64Array.from(
    UNIT_KEYS.flatMap((unit) => multiply(multiply(invert(before), unit), after)),
  );
  storeProducts(out, 4 * firstKey, keys, matrix);
}

function storeProducts(
  out: Numbers,
  to: number,
  { values, first, stride, frames }: RotationKeys,
  m: Float64Array,
): void {
  for (let from = first, end = to + 4 * frames; to < end; from += stride, to += 4) {
    const a = values[from];
    const b = values[from + 1];
    const c = values[from + 2];
    const squared = a * a + b * b + c * c + values[from + 3] * values[from + 3];
    const d = squared === 0 ? 1 : values[from + 3];
    const factor = squared === 0 ? 1 : 1 / Math.sqrt(squared);
    storeKey(
      out,
      to,
      (m[0] * a + m[4] * b + m[8] * c + m[12] * d) * factor,
      (m[1] * a + m[5] * b + m[9] * c + m[13] * d) * factor,
      (m[2] * a + m[6] * b + m[10] * c + m[14] * d) * factor,
      (m[3] * a + m[7] * b + m[11] * c + m[15] * d) * factor,
    );
  }
}

/** `from · q` on every frame. */
export function multiplyRotations(out: Rotations, from: Rotations, [x, y, z, w]: Quat): Rotations {
  for (let at = FIRST; at < out.length; at += STRIDE) multiplyAt(out, at, from, 1, x, y, z, w);
  return out;
}

/** `parent⁻¹ · child` on every frame. */
export function relativeRotations(out: Rotations, parent: Rotations, child: Rotations): Rotations {
  for (let at = FIRST; at < out.length; at += STRIDE)
    multiplyAt(out, at, parent, -1, child[at], child[at + 1], child[at + 2], child[at + 3]);
  return out;
}

/** Moves `out` toward `other`. Neighbours in a spine differ little, so a normalised blend is as good as an arc. */
export function blendRotations(out: Rotations, other: Rotations, weight: number): Rotations {
  for (let at = FIRST; at < out.length; at += STRIDE) {
    let cosine = 0;
    for (let i = at; i < at + 4; i++) cosine += out[i] * other[i];
    const own = 1 - weight;
    const size = Math.sqrt(own * own + weight * weight + 2 * own * weight * Math.abs(cosine));
    for (let i = at; i < at + 4; i++)
      out[i] = (own * out[i] + (cosine < 0 ? -weight : weight) * other[i]) / size;
  }
  return out;
}

/**
 * Rotates `out` about its own `axis` by a share of how far `rotations` twists about it. `last` is the twist on the
 * frame before, and the twist on the final frame is returned.
 */
export function shareTwist(
  out: Rotations,
  rotations: Rotations,
  [x, y, z]: readonly number[],
  share: number,
  last: number,
): number {
  for (let at = FIRST; at < out.length; at += STRIDE) {
    const angle =
      2 * Math.atan2(rotations[at] * x + rotations[at + 1] * y + rotations[at + 2] * z, rotations[at + 3]);
    // It follows the twist through 180° without a flip, but does not stay wound up after an arm has circled.
    const followed = angle - 2 * Math.PI * Math.round((angle - last) / (2 * Math.PI));
    last = Math.abs(followed) < 1.5 * Math.PI ? followed : followed - 2 * Math.PI * Math.sign(followed);
    const sine = Math.sin((share * last) / 2);
    multiplyAt(out, at, out, 1, x * sine, y * sine, z * sine, Math.cos((share * last) / 2));
  }
  return last;
}

function multiplyAt(
  out: Rotations,
  at: number,
  by: Rotations,
  sense: number,
  x: number,
  y: number,
  z: number,
  w: number,
): void {
  const qx = by[at] * sense;
  const qy = by[at + 1] * sense;
  const qz = by[at + 2] * sense;
  const qw = by[at + 3];
  out[at] = qw * x + qx * w + qy * z - qz * y;
  out[at + 1] = qw * y - qx * z + qy * w + qz * x;
  out[at + 2] = qw * z + qx * y - qy * x + qz * w;
  out[at + 3] = qw * w - qx * x - qy * y - qz * z;
}
