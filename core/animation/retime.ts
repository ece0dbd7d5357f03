import { storeKey } from '../math/quat.js';
import { checkLimit } from '../limits.js';
import { clamp } from '../math/scalar.js';
import type { Clip, Keys, Numbers, TimeRange } from './clip.js';
import { decimate } from './low-pass.js';
import { lastKeyAt, sampleKeys, valueKind, type ValueKind } from './sampling.js';
import { timeRange } from './timeline.js';

/**
 * Maps `from` onto the times 0 to `seconds`, and cuts off the rest. Everything that the clip has goes along:
 * a host applies `retimeKeys` to the channels that only it knows, such as morph weights.
 */
export interface Retime {
  readonly kind: 'retime';
  readonly from: TimeRange;
  /** The clip's new length, a whole number of frames. */
  readonly seconds: number;
  readonly frameRate: number;
  /** Gives every channel one key on each new frame. Otherwise it keeps its own keys, as float curves always do. */
  readonly resample: boolean;
  /** From this new frame on, keys that are denser than the frames are low-pass filtered. Absent: none are. */
  readonly filterFrom?: number;
}

/**
 * One key on each frame at `frameRate`, and at least two, as Unreal demands. The clip is stretched by up to half a
 * frame so that its last key stays its last, and a loop still closes.
 */
export function toWholeFrames(clip: Clip, frameRate: number): Retime {
  const from = timeRange(clip);
  const lastFrame = Math.max(1, Math.round((from.end - from.start) * frameRate));
  checkLimit('keys', lastFrame + 1, `clip "${clip.name}" at ${frameRate} frames a second`);
  return { kind: 'retime', from, seconds: lastFrame / frameRate, frameRate, resample: true };
}

export function retimeClip(clip: Clip, retime: Retime): Clip {
  const keepingKeys = { ...retime, resample: false };
  return {
    ...clip,
    frameRate: retime.frameRate,
    range: { start: 0, end: retime.seconds },
    tracks: clip.tracks.map((track) => {
      const { bone, channel } = track;
      return { bone, channel, ...retimeKeys(track, valueKind(channel), retime) };
    }),
    curves: clip.curves?.map((curve) => ({ name: curve.name, ...retimeKeys(curve, 1, keepingKeys) })),
    markers: clip.markers && retimeMarkers(clip.markers, retime),
  };
}

export function retimeKeys(keys: Keys, kind: ValueKind, retime: Retime): Keys {
  return retime.resample ? resampleKeys(keys, kind, retime) : cutKeys(keys, kind, retime);
}

/** Those that lie in the range, on the new clock. One that has a duration stays if any of it does, cut to fit. */
export function retimeMarkers<Timed extends { readonly seconds: number; readonly duration?: number }>(
  markers: readonly Timed[],
  retime: Retime,
): Timed[] {
  const { start, end } = retime.from;
  return markers.flatMap((marker) => {
    const { seconds, duration = 0 } = marker;
    const [first, last] = [newTime(seconds, retime), newTime(seconds + duration, retime)];
    if (duration > 0)
      return last - first > timeTolerance(end) ? { ...marker, seconds: first, duration: last - first } : [];
    return seconds >= start - timeTolerance(start) && seconds <= end + timeTolerance(end)
      ? { ...marker, seconds: first }
      : [];
  });
}

function newTime(time: number, { from: { start, end }, seconds }: Retime): number {
  return end > start ? clamp((time - start) / (end - start), 0, 1) * seconds : 0;
}

/** Seconds within which two times are the same. Single-precision times grow coarse late in a long take. */
function timeTolerance(time: number): number {
  return 5e-5 + Math.abs(time) * 2 ** -23;
}

/** The time of a key that `time` is on, so that rounding never lands just before a stepped key. */
function snapToKey(keys: Numbers, time: number): number {
  const key = keys[lastKeyAt(keys, time + timeTolerance(time))];
  return Math.abs(key - time) <= timeTolerance(time) ? key : time;
}

/** The keys inside the range, and a new one at each end of it. */
function cutKeys(keys: Keys, kind: ValueKind, retime: Retime): Keys {
  const { interpolation, times, values } = keys;
  const width = kind === 'rotation' ? 4 : kind;
  const ends = Float64Array.of(snapToKey(times, retime.from.start), snapToKey(times, retime.from.end));
  const first = times[0] > ends[0] ? 0 : lastKeyAt(times, ends[0]) + 1;
  let end = first;
  while (end < times.length && times[end] < ends[1]) end++;

  const stride = interpolation === 'cubic' ? 3 * width : width;
  const count = end - first + 2;
  const cut = new Float32Array(count * stride);
  cut.set(values.subarray(first * stride, end * stride), stride);
  const atEnds = sampleKeys(keys, kind, ends);
  const value = interpolation === 'cubic' ? width : 0;
  cut.set(atEnds.subarray(0, width), value);
  cut.set(atEnds.subarray(width), cut.length - stride + value);
  if (interpolation === 'cubic') {
    cut.set(slopeAt(keys, width, first - 1, ends[0]), 2 * width);
    cut.set(slopeAt(keys, width, end - 1, ends[1]), cut.length - stride);
    // The curve holds still beyond its own first and last keys, whatever their outer tangents say.
    if (first === 0 && end > 0) cut.fill(0, stride, stride + width);
    if (end === times.length && end > first) cut.fill(0, cut.length - stride - width, cut.length - stride);
    const speed = (retime.from.end - retime.from.start) / retime.seconds;
    for (let at = 0; at < cut.length; at++) if (Math.floor(at / width) % 3 !== 1) cut[at] *= speed;
  }
  const newTimes = remember(retime, times, () =>
    Float32Array.from({ length: count }, (_, key) =>
      key === 0 ? 0 : key === count - 1 ? retime.seconds : newTime(times[first + key - 1], retime),
    ),
  );
  return { interpolation, times: newTimes, values: cut };
}

/** The derivative of the Hermite segment that starts at `key`. */
function slopeAt({ times, values }: Keys, width: number, key: number, time: number): number[] {
  if (key < 0 || key >= times.length - 1) return new Array<number>(width).fill(0);
  const span = times[key + 1] - times[key];
  const u = (time - times[key]) / span;
  return Array.from({ length: width }, (_, i) => {
    const [from, leaving, arriving, to] = [1, 2, 3, 4].map((part) => values[(3 * key + part) * width + i]);
    return (
      (6 * u * (1 - u) * (to - from)) / span + (1 - u) * (1 - 3 * u) * leaving + u * (3 * u - 2) * arriving
    );
  });
}

/** Keys a new frame may have, above one, before the rate counts as going down. */
const RATE_TOLERANCE = 0.05;

export function isFiltered(keys: Keys, retime: Retime): boolean {
  return (
    retime.filterFrom !== undefined &&
    keys.interpolation !== 'step' &&
    keysPerFrame(keys, retime) > 1 + RATE_TOLERANCE
  );
}

function keysPerFrame({ times }: Keys, { from, seconds, frameRate }: Retime): number {
  return (lastKeyAt(times, from.end) - lastKeyAt(times, from.start)) / Math.round(seconds * frameRate);
}

function resampleKeys(keys: Keys, kind: ValueKind, retime: Retime): Keys {
  const { from, frameRate, filterFrom } = retime;
  const lastFrame = Math.round(retime.seconds * frameRate);
  const times = remember(retime, retime, () =>
    Float32Array.from({ length: lastFrame + 1 }, (_, frame) => frame / frameRate),
  );
  const isStepped = keys.interpolation === 'step';
  // The filter needs even samples that are no sparser than the keys.
  const factor = isFiltered(keys, retime) ? Math.ceil(keysPerFrame(keys, retime) - RATE_TOLERANCE) : 1;

  const steps = lastFrame * factor;
  const sourceTimes = Float64Array.from({ length: steps + 1 }, (_, step) => {
    const time = from.start + ((from.end - from.start) * step) / steps;
    return isStepped ? snapToKey(keys.times, time) : time;
  });
  const samples = sampleKeys(keys, kind, sourceTimes);
  if (kind === 'rotation') alignRotations(samples);
  const values =
    factor > 1 ? decimate(samples, kind === 'rotation' ? 4 : kind, factor, filterFrom!) : samples;
  if (kind === 'rotation') alignRotations(values);
  return { interpolation: isStepped ? 'step' : 'linear', times, values: Float32Array.from(values) };
}

function alignRotations(values: Float64Array): void {
  for (let at = 0; at < values.length; at += 4) {
    const [x, y, z, w] = values.subarray(at, at + 4);
    const size = Math.hypot(x, y, z, w);
    storeKey(values, at, x / size, y / size, z / size, w / size);
  }
}

const timeLists = new WeakMap<Retime, WeakMap<object, Float32Array>>();

/** Channels that were keyed alike go on sharing one list of times. */
function remember(retime: Retime, source: object, make: () => Float32Array): Float32Array {
  if (!timeLists.has(retime)) timeLists.set(retime, new WeakMap());
  const lists = timeLists.get(retime)!;
  if (!lists.has(source)) lists.set(source, make());
  return lists.get(source)!;
}
