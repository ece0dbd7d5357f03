import { zeros } from '../math/zeros.js';
import { widthOf, type Channel, type Keys, type Numbers, type Track } from './clip.js';
import { OFFSET, STRIDE, type Motion } from './motion.js';

/** Fills the track's channel of `out` with its values at the rising `times`, as glTF defines them. */
export function sampleTrack(out: Motion, track: Track, times: Numbers): void {
  sampleInto(out, OFFSET[track.channel], STRIDE, track, valueKind(track.channel), times);
}

/** What one key's value is: a unit quaternion, or so many independent numbers. */
export type ValueKind = 'rotation' | number;

export function valueKind(channel: Channel): ValueKind {
  return channel === 'rotation' ? channel : widthOf(channel);
}

/** The values at the rising `times`, flat. */
export function sampleKeys(keys: Keys, kind: ValueKind, times: Numbers): Float64Array {
  const width = kind === 'rotation' ? 4 : kind;
  const out = zeros(times.length * width);
  sampleInto(out, 0, width, keys, kind, times);
  return out;
}

function sampleInto(
  out: Float64Array,
  offset: number,
  stride: number,
  source: Keys,
  kind: ValueKind,
  times: Numbers,
): void {
  const { interpolation, times: keys, values } = source;
  const copy = kind === 'rotation' ? copyRotations : kind === 3 ? copyVectors : undefined;
  const width = kind === 'rotation' ? 4 : kind;
  if (copy && holdsOneValue(source)) return copy(out, offset, stride, values, 0, 0);
  const key = interpolation === 'cubic' ? -1 : findAmongKeys(keys, times);
  if (copy && key >= 0) return copy(out, offset, stride, values, key * width, width);
  const places = placeAmongKeys(keys, times);
  if (interpolation === 'cubic') blendCubic(out, offset, stride, values, width, places, keys);
  else if (interpolation === 'step') blendLinear(out, offset, stride, values, width, places.map(Math.floor));
  else if (kind === 'rotation') return blendRotations(out, offset, stride, values, places);
  else blendLinear(out, offset, stride, values, width, places);
  if (kind === 'rotation')
    for (let at = offset; at < out.length; at += stride)
      storeUnit(out, at, out[at], out[at + 1], out[at + 2], out[at + 3]);
}

/** Each time as a key's index, plus how far it is from there to the next key. */
function placeAmongKeys(keys: Numbers, times: Numbers): Float64Array {
  const places = zeros(times.length);
  const last = keys.length - 1;
  for (let frame = 0, key = lastKeyAt(keys, times[0]); frame < times.length; frame++) {
    const time = times[frame];
    while (key < last && keys[key + 1] <= time) key++;
    const weight = key < last && time > keys[key] ? (time - keys[key]) / (keys[key + 1] - keys[key]) : 0;
    // Rounding must not carry a time that is just before a step on to it.
    places[frame] = key + Math.min(weight, 1 - 1e-9);
  }
  return places;
}

/** The last key at or before `time`, or the first key. */
export function lastKeyAt(keys: Numbers, time: number): number {
  let low = 0;
  let high = keys.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (keys[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Whether it has one key, or two that are equal, which is how exporters store a channel that holds still. */
function holdsOneValue({ interpolation, times, values }: Keys): boolean {
  if (interpolation === 'cubic' || times.length > 2) return false;
  for (let at = 0, last = values.length - values.length / times.length; at < last; at++)
    if (values[at] !== values[last + at]) return false;
  return true;
}

/** Values among which are the extremes that a translation or a scale has over the rising `times`. */
export function boundingValues(keys: Keys, times: Numbers): Numbers {
  if (keys.interpolation === 'cubic') return sampleKeys(keys, 3, times);
  if (keys.times.length <= 2) return keys.values;
  return keys.values.subarray(
    3 * lastKeyAt(keys.times, times[0]),
    3 * (lastKeyAt(keys.times, times[times.length - 1]) + 2),
  );
}

export function areSameTimes(a: Numbers, b: Numbers): boolean {
  return a.length === b.length && findAmongKeys(a, b) === 0;
}

/** The key from which the keys are at just these times, as they are in most tracks of a baked clip. Else -1. */
function findAmongKeys(keys: Numbers, times: Numbers): number {
  const first = lastKeyAt(keys, times[0]);
  if (keys === times && first === 0) return 0;
  for (let frame = 0; frame < times.length; frame++) if (keys[first + frame] !== times[frame]) return -1;
  return first;
}

function copyVectors(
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

function copyRotations(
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

function blendLinear(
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
function blendRotations(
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

function blendCubic(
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

/** Writes a rotation at unit length. One that has no length is no rotation. */
function storeUnit(out: Motion, at: number, x: number, y: number, z: number, w: number): void {
  const squared = x * x + y * y + z * z + w * w;
  const factor = squared === 0 ? 0 : 1 / Math.sqrt(squared);
  out[at] = x * factor;
  out[at + 1] = y * factor;
  out[at + 2] = z * factor;
  out[at + 3] = squared === 0 ? 1 : w * factor;
}
