import {
  CHANNELS,
  type Clip,
  type FloatCurve,
  type Keys,
  type TimeRange,
  type Track,
} from '../../../core/animation/clip.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import type { Curve } from './curve.js';
import { areFinite, outOfRange } from './finite.js';
import { findKeyedSpan, SAME_TIME, TimeLists, timesWithin } from './key-times.js';
import { listCurves, type Contribution } from './layers.js';
import { withLazyKeys } from './lazy.js';
import { isPivoted } from './models.js';
import { channelSignal, numberSignal, type Signal } from './signals.js';
import { readAttribute, readChannel, type FbxTake, type Reading } from './takes.js';

/** A later start is a time of day from the stage's clock, which single precision cannot count frames from. */
export const LATEST_START_SECONDS = 600;
/** Keys this many frames apart, or fewer, are an animation that has been baked already. */
const BAKED_SPACING = 1.1;

export interface BakedTake extends FbxTake {
  /** On the take's clock. */
  readonly span: TimeRange;
  /** The time in the take that is zero in the clip. */
  readonly origin: number;
  /** Local transforms in the file's own axes, and under its own inherit types. */
  readonly clip: Clip;
}

/** The take as tracks and float curves, each baked when first used. Undefined if it has no keys on any node. */
export function bakeTake(reading: Reading, take: FbxTake): BakedTake | undefined {
  const span = findSpan(reading, take);
  if (!span) return undefined;
  const origin = span.start < 0 || span.start > LATEST_START_SECONDS ? span.start : 0;
  return { ...take, span, origin, clip: bakeSpan(reading, take, span, origin) };
}

/** @param origin The time in the take that becomes zero in the clip. */
export function bakeSpan(reading: Reading, take: FbxTake, span: TimeRange, origin: number): Clip {
  const { name } = take.stack;
  const subject = `take ${JSON.stringify(name)}`;
  checkLimit('clipSeconds', span.end - span.start, subject);
  const { frameRate, space } = reading.settings;
  const timeLists = new TimeLists(origin);
  const onClipClock = (keys: BakedKeys): Keys => ({ ...keys, times: timeLists.share(keys.times) });

  const tracks = [...take.transforms].flatMap(([bone, drivers]) => {
    const model = reading.models[bone];
    const channels = CHANNELS.filter(
      (channel) => drivers[channel].length > 0 || (channel === 'translation' && isPivoted(model)),
    );
    return channels.map((channel): Track =>
      withLazyKeys({ bone, channel }, () => {
        const signal = channelSignal(
          model,
          channel,
          (each) => readChannel(reading, take, bone, each),
          space.cmPerUnit,
        );
        const keys = bakeSignal(reading, signal, span, subject);
        if (!areFinite(keys.values)) throw outOfRange(model.object.name);
        return onClipClock(keys);
      }),
    );
  });
  const curves = [...take.attributes].map(([attribute, { bone }]): FloatCurve =>
    withLazyKeys({ name: attribute }, () => {
      const still = reading.models[bone].properties.number(attribute, 0);
      return onClipClock(bakeNumber(reading, readAttribute(reading, take, attribute), still, span, subject));
    }),
  );
  // In single precision, as the keys at both ends are.
  const start = Math.fround(span.start - origin);
  const range = { start, end: span.end >= span.start + SAME_TIME ? Math.fround(span.end - origin) : start };
  return { name, frameRate, range, tracks, ...(curves.length > 0 && { curves }) };
}

/** On the take's clock. */
export interface BakedKeys extends Keys {
  readonly times: Float64Array;
  readonly values: Float32Array;
}

/** One number over the span. It stays stepped if all its curves are. */
export function bakeNumber(
  reading: Reading,
  inputs: readonly Contribution[],
  still: number,
  span: TimeRange,
  subject: string,
): BakedKeys {
  const moving = listCurves(inputs).filter(({ isFlat }) => !isFlat);
  const isStepped = moving.length > 0 && moving.every((curve) => curve.isAll('step'));
  const signal = numberSignal(inputs, still);
  if (!isStepped) return bakeSignal(reading, signal, span, subject);
  const held: Signal<number> = { ...signal, isBlend: (from, _to, _share, value) => value === from };
  return { ...bakeSignal(reading, held, span, subject), interpolation: 'step' };
}

/** Linear keys at the curves' own times inside the span, and at the frames that need one. */
function bakeSignal(reading: Reading, signal: Signal, span: TimeRange, subject: string): BakedKeys {
  const curves = listCurves(signal.inputs);
  const spend = (keys: number): void => reading.allowance.spend(keys * signal.inputs.length);
  let times = timesWithin(curves, span);
  const moving = curves.filter(({ isFlat }) => !isFlat);
  if (moving.length > 0) times = addFrames(times, signal, moving, reading.settings.frameRate, spend);
  checkLimit('keys', times.length, subject);
  spend(times.length);
  const values = new Float32Array(times.length * signal.width);
  for (let key = 0; key < times.length; key++) signal.store(values, key, signal.at(times[key]));
  return { interpolation: 'linear', times, values };
}

/** The span that the file states, if it is sound and meets the keys. Otherwise from the first key to the last. */
function findSpan(reading: Reading, take: FbxTake): TimeRange | undefined {
  const { statedSpan } = take;
  const stated =
    statedSpan && statedSpan.end - statedSpan.start <= LIMITS.clipSeconds ? statedSpan : undefined;
  let keyed = findKeyedSpan([]);
  for (const bone of take.transforms.keys()) {
    for (const channel of CHANNELS) {
      keyed = findKeyedSpan(listCurves(readChannel(reading, take, bone, channel)), keyed);
      if (stated && keyed.start <= stated.end && keyed.end >= stated.start) return stated;
    }
  }
  return keyed.start <= keyed.end ? keyed : undefined;
}

/** Adds the frames between two keys wherever Euler angles, steps or cubic curves stray from a straight blend. */
function addFrames(
  keys: Float64Array,
  signal: Signal,
  curves: readonly Curve[],
  frameRate: number,
  spend: (keys: number) => void,
): Float64Array {
  const added: number[] = [];
  const isLinear = curves.every((curve) => curve.isAll('linear'));
  for (let key = 1; key < keys.length; key++) {
    const start = keys[key - 1];
    const end = keys[key];
    const first = Math.ceil((start + SAME_TIME) * frameRate);
    const count = Math.floor((end - SAME_TIME) * frameRate) - first + 1;
    // Baked keys stand as they are, even on another grid than the file's: they are what the tools wrote.
    if (count <= 0 || (isLinear && (end - start) * frameRate <= BAKED_SPACING)) continue;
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
