// The loops of sampling. Each fills `out` from `at` on, with one value every `stride` numbers. A copy moves `step`
// numbers through the keys for each, and a blend takes its `places`: a key's index, plus the way to the next key.
import type { Numbers } from './clip.js';

export function copyVectors(
  out: Float64Array,
  at: number,
  stride: number,
  values: Numbers,
  from: number,
  step: number,
): void {
  for (; at < out.length; at += stride, from += step) {
    out[at] = values[from];
    out[at + 1] = values[from + 1];
    out[at + 2] = values[from + 2];
  }
}

export function copyRotations(
  out: Float64Array,
  at: number,
  stride: number,
  values: Numbers,
  from: number,
  step: number,
): void {
  for (; at < out.length; at += stride, from += step)
    storeUnit(out, at, values[from], values[from + 1], values[from + 2], values[from + 3]);
}

export function blendLinear(
  out: Float64Array,
  at: number,
  stride: number,
  values: Numbers,
  width: number,
  places: Float64Array,
): void {
  for (let frame = 0; frame < places.length; frame++, at += stride) {
    const key = Math.floor(places[frame]);
    const from = key * width;
    const weight = places[frame] - key;
    for (let i = 0; i < width; i++)
      out[at + i] =
        weight === 0 ? values[from + i] : (1 - weight) * values[from + i] + weight * values[from + width + i];
  }
}

/** Along the shorter arc, at a steady speed. */
export function blendRotations(
  out: Float64Array,
  at: number,
  stride: number,
  values: Numbers,
  places: Float64Array,
): void {
  for (let frame = 0; frame < places.length; frame++, at += stride) {
    const key = Math.floor(places[frame]);
    let later = places[frame] - key;
    let earlier = 1 - later;
    const a = 4 * key;
    const b = later === 0 ? a : a + 4;
    const cosine =
      values[a] * values[b] +
      values[a + 1] * values[b + 1] +
      values[a + 2] * values[b + 2] +
      values[a + 3] * values[b + 3];
    // Halfway, the middle of the chord points at the middle of the arc.
    if (later !== 0 && later !== 0.5 && Math.abs(cosine) < 1 - 1e-6) {
      const arc = Math.acos(Math.abs(cosine));
      earlier = Math.sin(earlier * arc);
      later = Math.sin(later * arc);
    }
    later *= cosine < 0 ? -1 : 1;
    storeUnit(
      out,
      at,
      earlier * values[a] + later * values[b],
      earlier * values[a + 1] + later * values[b + 1],
      earlier * values[a + 2] + later * values[b + 2],
      earlier * values[a + 3] + later * values[b + 3],
    );
  }
}

export function blendCubic(
  out: Float64Array,
  at: number,
  stride: number,
  values: Numbers,
  width: number,
  places: Float64Array,
  keys: Numbers,
): void {
  for (let frame = 0; frame < places.length; frame++, at += stride) {
    const key = Math.floor(places[frame]);
    const u = places[frame] - key;
    const span = u === 0 ? 0 : keys[key + 1] - keys[key];
    const arrived = u * u * (3 - 2 * u);
    const leaving = span * u * (1 - u) * (1 - u);
    const arriving = span * u * u * (u - 1);
    for (let i = 0, from = (3 * key + 1) * width; i < width; i++, from++) {
      out[at + i] =
        u === 0
          ? values[from]
          : (1 - arrived) * values[from] +
            leaving * values[from + width] +
            arriving * values[from + 2 * width] +
            arrived * values[from + 3 * width];
    }
  }
}

export function normalizeRotations(out: Float64Array, at: number, stride: number): void {
  for (; at < out.length; at += stride) storeUnit(out, at, out[at], out[at + 1], out[at + 2], out[at + 3]);
}

/** Writes a rotation at unit length. One that has no length is no rotation. */
function storeUnit(out: Float64Array, at: number, x: number, y: number, z: number, w: number): void {
  const squared = x * x + y * y + z * z + w * w;
  const factor = squared === 0 ? 0 : 1 / Math.sqrt(squared);
  out[at] = x * factor;
  out[at + 1] = y * factor;
  out[at + 2] = z * factor;
  out[at + 3] = squared === 0 ? 1 : w * factor;
}
