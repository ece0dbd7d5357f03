import { widthOf, type Channel, type Keys, type Numbers, type Track } from './clip.js';
import { OFFSET, STRIDE, type Motion } from './motion.js';

/** Fills one channel of `out` with a value that does not change. */
export function holdValue(out: Motion, channel: Channel, value: readonly number[]): void {
  const [x, y, z, w] = value;
  for (let at = OFFSET[channel]; at < out.length; at += STRIDE) {
    out[at] = x;
    out[at + 1] = y;
    out[at + 2] = z;
    if (channel === 'rotation') out[at + 3] = w;
  }
}

/** Fills the track's channel of `out` with its values at the rising `times`, as glTF defines them. */
export function sampleTrack(out: Motion, track: Track, times: Numbers): void {
  const key = lastKeyAt(track.times, times[0]);
  if (track.interpolation !== 'cubic' && isViewInto(track.times, key, times))
    return copyKeys(out, track, key);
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
  const out = new Float64Array(times.length * width);
  sampleInto(out, 0, width, keys, kind, times);
  return out;
}

function sampleInto(
  out: Float64Array,
  offset: number,
  stride: number,
  { interpolation, times: keys, values }: Keys,
  kind: ValueKind,
  times: Numbers,
): void {
  const isRotation = kind === 'rotation';
  const width = isRotation ? 4 : kind;
  const isCubic = interpolation === 'cubic';
  const last = keys.length - 1;
  let key = lastKeyAt(keys, times[0]);
  for (let frame = 0, at = offset; frame < times.length; frame++, at += stride) {
    const time = times[frame];
    while (key < last && keys[key + 1] <= time) key++;
    if (key === last || time <= keys[key] || interpolation === 'step') {
      const from = (isCubic ? 3 * key + 1 : key) * width;
      for (let i = 0; i < width; i++) out[at + i] = values[from + i];
    } else {
      const span = keys[key + 1] - keys[key];
      const weight = (time - keys[key]) / span;
      if (isCubic) blendCubic(out, at, values, 3 * key * width, width, weight, span);
      else blendLinear(out, at, values, key * width, width, weight, isRotation);
    }
    if (isRotation) normalizeRotation(out, at);
  }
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

/** Whether `times` is the very memory of the keys from `first` on, as it is for most tracks of a baked clip. */
function isViewInto(keys: Numbers, first: number, times: Numbers): boolean {
  return times === keys
    ? first === 0
    : times.buffer === keys.buffer &&
        times.byteOffset === keys.byteOffset + first * keys.BYTES_PER_ELEMENT &&
        first + times.length <= keys.length;
}

function copyKeys(out: Motion, { channel, values }: Track, firstKey: number): void {
  const width = widthOf(channel);
  for (let at = OFFSET[channel], from = firstKey * width; at < out.length; at += STRIDE, from += width) {
    out[at] = values[from];
    out[at + 1] = values[from + 1];
    out[at + 2] = values[from + 2];
    if (width === 3) continue;
    out[at + 3] = values[from + 3];
    normalizeRotation(out, at);
  }
}

function blendLinear(
  out: Motion,
  at: number,
  values: Numbers,
  from: number,
  width: number,
  weight: number,
  isRotation: boolean,
): void {
  let before = 1 - weight;
  let after = weight;
  if (isRotation) {
    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += values[from + i] * values[from + 4 + i];
    if (Math.abs(cosine) < 1 - 1e-6) {
      const arc = Math.acos(Math.abs(cosine));
      before = Math.sin(before * arc);
      after = Math.sin(after * arc);
    }
    if (cosine < 0) after = -after;
  }
  for (let i = 0; i < width; i++) out[at + i] = before * values[from + i] + after * values[from + width + i];
}

function blendCubic(
  out: Motion,
  at: number,
  values: Numbers,
  from: number,
  width: number,
  u: number,
  span: number,
): void {
  const arrived = u * u * (3 - 2 * u);
  const leaving = span * u * (1 - u) * (1 - u);
  const arriving = span * u * u * (u - 1);
  for (let i = 0; i < width; i++) {
    out[at + i] =
      (1 - arrived) * values[from + width + i] +
      leaving * values[from + 2 * width + i] +
      arriving * values[from + 3 * width + i] +
      arrived * values[from + 4 * width + i];
  }
}

function normalizeRotation(out: Motion, at: number): void {
  const factor = 1 / Math.sqrt(out[at] ** 2 + out[at + 1] ** 2 + out[at + 2] ** 2 + out[at + 3] ** 2);
  if (factor === Infinity) out[at + 3] = 1;
  else for (let i = 0; i < 4; i++) out[at + i] *= factor;
}
