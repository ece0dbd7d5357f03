// Keys in the form that glTF demands of them.
import type { Clip, Keys, Numbers } from '../../../core/animation/clip.js';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import { timeRange } from '../../../core/animation/timeline.js';
import { TakeForgeError } from '../../../core/errors.js';

/** Keys that glTF can store. */
export interface FloatKeys extends Keys {
  readonly times: Float32Array<ArrayBuffer>;
  readonly values: Float32Array<ArrayBuffer>;
}

/** Channels that share a list of times go on sharing one. */
const convertedTimes = new WeakMap<Numbers, FloatKeys['times']>();

/** In single precision, with times that strictly rise, and cubic only with two keys or more. */
export function toFloatKeys({ interpolation, times, values }: Keys): FloatKeys {
  if (interpolation === 'cubic' && times.length === 1) {
    const width = values.length / 3;
    return toFloatKeys({ interpolation: 'linear', times, values: values.subarray(width, 2 * width) });
  }
  if (!convertedTimes.has(times)) convertedTimes.set(times, separateTimes(toFloats(times)));
  return { interpolation, times: convertedTimes.get(times)!, values: toFloats(values) };
}

/** A new clip as glTF can hold it: with something in it, and with no key before 0. */
export function prepareClip(clip: Clip, notes: string[]): Clip {
  if (isEmptyClip(clip))
    throw new TakeForgeError('empty-clip', `clip "${clip.name}" has no keys to write. Choose another clip.`);
  const { range, tracks, curves, markers } = clip;
  const delay = tracks.reduce((most, { times }) => Math.max(most, -times[0]), -(range?.start ?? 0));
  if (delay <= 0) return clip;
  notes.push(
    `Clip "${clip.name}" was moved ${Number(delay.toPrecision(4))} s later, since glTF has no time before 0.`,
  );
  const delayed = new Map<Numbers, Numbers>();
  const delayKeys = <Delayed extends Keys>(keys: Delayed): Delayed => {
    if (!delayed.has(keys.times))
      delayed.set(
        keys.times,
        Float64Array.from(keys.times, (time) => time + delay),
      );
    return { ...keys, times: delayed.get(keys.times)! };
  };
  return {
    ...clip,
    range: range && { start: range.start + delay, end: range.end + delay },
    tracks: tracks.map(delayKeys),
    curves: curves?.map(delayKeys),
    markers: markers?.map((marker) => ({ ...marker, seconds: marker.seconds + delay })),
  };
}

export function isEmptyClip({ tracks, curves = [], markers = [] }: Clip): boolean {
  return tracks.length + curves.length + markers.length === 0;
}

/** A glTF animation needs a channel, so a clip without any gets one that holds the first bone's rest rotation. */
export function addRestTrack(clip: Clip, [bone]: Skeleton, notes: string[]): Clip {
  if (!bone)
    throw new TakeForgeError(
      'empty-clip',
      `clip "${clip.name}" has no bone to play on. Export it with its skeleton.`,
    );
  notes.push(`Clip "${clip.name}" moves no bone. glTF needs a channel, so it holds "${bone.name}" at rest.`);
  const { start, end } = timeRange(clip);
  const times = Float32Array.from(new Set([Math.max(start, 0), Math.max(end, 0)]));
  const values = Float32Array.from([...times].flatMap(() => bone.rest.rotation));
  return { ...clip, tracks: [{ bone: 0, channel: 'rotation', interpolation: 'linear', times, values }] };
}

export function toFloats(numbers: Numbers): Float32Array<ArrayBuffer> {
  const floats = numbers instanceof Float32Array ? numbers : Float32Array.from(numbers);
  let finite = 0;
  while (finite < floats.length && Number.isFinite(floats[finite])) finite++;
  if (finite === floats.length) return floats as Float32Array<ArrayBuffer>;
  throw new TakeForgeError(
    'damaged-file',
    'its transforms are too large to compute with. Export the file again.',
  );
}

/** Two keys at one time are a jump. The second is moved later by about the least that single precision can show. */
function separateTimes(times: FloatKeys['times']): FloatKeys['times'] {
  if (times.every((time, key) => key === 0 || time > times[key - 1])) return times;
  const rising = times.slice();
  for (let key = 1; key < rising.length; key++) {
    const before = rising[key - 1];
    if (rising[key] <= before) rising[key] = before + Math.max(Math.abs(before) * 2 ** -23, 1e-7);
  }
  return rising;
}
