import { widthOf, type Numbers, type Track } from '../../animation/clip.js';
import { sampleKeys, valueKind } from '../../animation/sampling.js';
import { storeKey } from '../../math/quat.js';
import type { Value } from './values.js';

/** The track's value at each of the times. */
export function readValues(track: Track, times: Numbers): Value[] {
  const [flat, width] = [sampleKeys(track, valueKind(track.channel), times), widthOf(track.channel)];
  return Array.from(
    times,
    (_, frame) => [...flat.subarray(frame * width, (frame + 1) * width)] as unknown as Value,
  );
}

/**
 * The track with new values on the frames that `isChanged`. Its other keys stay, and the frames next to a change get
 * keys, so that it goes no further. A cubic track is baked on every frame.
 */
export function writeValues(
  track: Track,
  times: Numbers,
  values: readonly Value[],
  isChanged: Uint8Array,
): Track {
  const isCubic = track.interpolation === 'cubic';
  const width = widthOf(track.channel);
  const keys: [time: number, value: ArrayLike<number>][] = [];
  let key = 0;
  const ownKey = (): (typeof keys)[number] => [
    track.times[key],
    track.values.subarray(key * width, (key + 1) * width),
  ];
  for (let frame = 0; frame < times.length; frame++) {
    const isBeside = isChanged[frame - 1] || isChanged[frame];
    for (; track.times[key] < times[frame]; key++) if (!isCubic && !isBeside) keys.push(ownKey());
    const isKeyed = track.times[key] === times[frame];
    if (isKeyed && !isCubic && !isChanged[frame]) keys.push(ownKey());
    else if (isCubic || isBeside || isChanged[frame + 1]) keys.push([times[frame], values[frame]]);
    if (isKeyed) key++;
  }
  for (; !isCubic && key < track.times.length; key++) keys.push(ownKey());

  const flat = new Float32Array(keys.length * width);
  keys.forEach(([, value], at) => {
    if (width === 4 && at > 0) storeKey(flat, 4 * at, value[0], value[1], value[2], value[3]);
    else flat.set(value, at * width);
  });
  const hasSameTimes =
    keys.length === track.times.length && keys.every(([time], at) => time === track.times[at]);
  const TimeArray = track.times instanceof Float32Array ? Float32Array : Float64Array;
  return {
    ...track,
    interpolation: isCubic ? 'linear' : track.interpolation,
    times: hasSameTimes ? track.times : TimeArray.from(keys.map(([time]) => time)),
    values: flat,
  };
}
