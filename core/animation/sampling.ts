import { zeros } from '../math/zeros.js';
import { widthOf, type Channel, type Keys, type Numbers, type Track } from './clip.js';
import {
  blendCubic,
  blendLinear,
  blendRotations,
  copyRotations,
  copyVectors,
  normalizeRotations,
} from './interpolation.js';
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
  if (kind === 'rotation') normalizeRotations(out, offset, stride);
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
  // Two keys at one time are a jump, and there the second one holds.
  return keys[first + times.length] === times[times.length - 1] ? -1 : first;
}
