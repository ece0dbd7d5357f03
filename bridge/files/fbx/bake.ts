import { CHANNELS, widthOf, type Channel, type Clip, type Track } from '../../../core/animation/clip.js';
import { timeRange } from '../../../core/animation/timeline.js';
import { checkLimit } from '../../../core/limits.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { toRadians } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { storeRotation } from '../euler-keys.js';
import { TimeLists, timesWithin, type Span } from './key-times.js';
import { curvesOf, turnAt, vectorAt } from './layers.js';
import { isPivoted, localRotation, localTranslation, type Model } from './models.js';
import type { Animation, FbxTake, Reading } from './takes.js';

/** How far a straight blend of two keys may stray from the curves before the frames between them get keys. */
const TOLERANCE = { cm: 0.002, radians: toRadians(0.02), scale: 1e-4 };
/** A later start is a time of day from the stage's clock, which single precision cannot count frames from. */
const LATEST_START_SECONDS = 600;
const ALL_TIME: Span = { start: -Infinity, end: Infinity };

/** One channel of a model's local transform, at any time. */
interface Signal<Value extends Vec3 | Quat> {
  at(time: number): Value;
  /** Whether blending `from` and `to` as a linear track does comes close enough to `value`. */
  isBlend(from: Value, to: Value, share: number, value: Value): boolean;
  store(values: Float32Array, key: number, value: Value): void;
}

/** The take as linear tracks of local transforms. Undefined if it has no keys on any node. */
export function bakeTake(reading: Reading, take: FbxTake): Clip | undefined {
  const hasKeys = (tracks: Track[]): boolean => tracks.some(({ times }) => times.length > 0);
  let tracks = bakeTracks(reading, take, take.span ?? ALL_TIME);
  // A span that misses every key is a leftover of the scene's timeline.
  if (!hasKeys(tracks) && take.span) tracks = bakeTracks(reading, take, ALL_TIME);
  if (!hasKeys(tracks)) return undefined;

  const { start, end } = timeRange({ tracks: tracks.filter(({ times }) => times.length > 0) });
  checkLimit('clipSeconds', end - start, `take ${JSON.stringify(take.name)}`);
  const origin = start < 0 || start > LATEST_START_SECONDS ? start : 0;
  const singles = new Map<Track['times'], Float32Array>();
  const inSingle = (times: Track['times']): Float32Array => {
    const single =
      singles.get(times) ?? Float32Array.from(times.length > 0 ? times : [start], (time) => time - origin);
    singles.set(times, single);
    return single;
  };
  return {
    name: take.name,
    frameRate: reading.settings.frameRate,
    tracks: tracks.map((track) => ({ ...track, times: inSingle(track.times) })),
  };
}

/** Times are the file's own, in double precision. A channel without keys in the span has one value and no time. */
function bakeTracks(reading: Reading, take: FbxTake, span: Span): Track[] {
  const timeLists = new TimeLists();
  const subject = `take ${JSON.stringify(take.name)}`;
  return [...take.animations].flatMap(([bone, readAnimation]) => {
    const [model, animation] = [reading.models[bone], readAnimation()];
    const signals = signalsOf(model, animation, reading.settings.space.cmPerUnit);
    return CHANNELS.flatMap((channel): Track[] => {
      const causes = channel === 'translation' && isPivoted(model) ? CHANNELS : [channel];
      const contributions = causes.flatMap((cause) => animation[cause]);
      if (contributions.length === 0) return [];
      const signal: Signal<Vec3 | Quat> = signals[channel];
      const curves = curvesOf(contributions);
      const keys = timesWithin(curves, span);
      const isFlat = curves.every((curve) => curve.isFlat);
      const spend = (count: number): void => reading.allowance.spend(count * contributions.length);
      const times = timeLists.share(
        isFlat ? keys : withFrames(keys, signal, reading.settings.frameRate, subject, spend),
      );
      spend(times.length);
      const values = new Float32Array(Math.max(times.length, 1) * widthOf(channel));
      if (times.length === 0)
        signal.store(values, 0, signal.at(Number.isFinite(span.start) ? span.start : 0));
      for (let key = 0; key < times.length; key++) signal.store(values, key, signal.at(times[key]));
      return [{ bone, channel, interpolation: 'linear', times, values }];
    });
  });
}

function signalsOf(
  model: Model,
  animation: Animation,
  cmPerUnit: number,
): Record<Exclude<Channel, 'rotation'>, Signal<Vec3>> & { rotation: Signal<Quat> } {
  const { still, order } = model;
  const rotation = (time: number): Quat =>
    localRotation(model, turnAt(animation.rotation, order, still.rotation, time));
  const scale = (time: number): Vec3 => vectorAt(animation.scale, 'scale', still.scale, time);
  const offset = (time: number): Vec3 =>
    vectorAt(animation.translation, 'translation', still.translation, time);
  const translation = isPivoted(model)
    ? (time: number) =>
        localTranslation(model, { translation: offset(time), rotation: rotation(time), scale: scale(time) })
    : (time: number) => vec3.add(offset(time), model.pivots.afterTurning);
  const vectorSignal = (at: (time: number) => Vec3, tolerance: number): Signal<Vec3> => ({
    at,
    isBlend: (from, to, share, value) => vec3.distance(vec3.lerp(from, to, share), value) <= tolerance,
    store: (values, key, value) => values.set(value, key * 3),
  });
  return {
    translation: vectorSignal(translation, TOLERANCE.cm / cmPerUnit),
    scale: vectorSignal(scale, TOLERANCE.scale),
    rotation: {
      at: rotation,
      isBlend: (from, to, share, value) =>
        quat.angle(quat.slerp(from, to, share), value) <= TOLERANCE.radians,
      store: storeRotation,
    },
  };
}

/** Adds the frames between two keys wherever Euler angles, steps or cubic curves stray from a straight blend. */
function withFrames<Value extends Vec3 | Quat>(
  keys: Float64Array,
  signal: Signal<Value>,
  frameRate: number,
  subject: string,
  spend: (count: number) => void,
): Float64Array {
  const added: number[] = [];
  checkLimit('clipSeconds', (keys.at(-1) ?? 0) - (keys[0] ?? 0), subject);
  for (let key = 1; key < keys.length; key++) {
    const [start, end] = [keys[key - 1], keys[key]];
    const first = Math.ceil(start * frameRate + 0.25);
    const count = Math.floor(end * frameRate - 0.25) - first + 1;
    if (count <= 0 || (end - start) * frameRate < 1.25) continue;
    checkLimit('keys', keys.length + added.length + count, subject);
    spend(count);
    const frames = Array.from({ length: count }, (_, frame) => (first + frame) / frameRate);
    const [from, to] = [signal.at(start), signal.at(end)];
    if (frames.every((time) => signal.isBlend(from, to, (time - start) / (end - start), signal.at(time))))
      continue;
    for (const time of frames) added.push(time);
  }
  if (added.length === 0) return keys;
  const times = new Float64Array(keys.length + added.length);
  times.set(keys);
  times.set(added, keys.length);
  return times.sort();
}
