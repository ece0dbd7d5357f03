import { CHANNELS, widthOf, type Clip, type Track } from '../../../core/animation/clip.js';
import { checkLimit, LIMITS } from '../../../core/limits.js';
import { TimeLists, timesWithin, type Span } from './key-times.js';
import { curvesOf } from './layers.js';
import { isPivoted } from './models.js';
import { signalsOf, type Signal } from './signals.js';
import type { FbxTake, Reading } from './takes.js';

/** A later start is a time of day from the stage's clock, which single precision cannot count frames from. */
const LATEST_START_SECONDS = 600;

/** The take as linear tracks of local transforms. Undefined if it has no keys on any node. */
export function bakeTake(reading: Reading, take: FbxTake): Clip | undefined {
  const span = spanOf(take);
  if (!span) return undefined;
  const subject = `take ${JSON.stringify(take.name)}`;
  checkLimit('clipSeconds', span.end - span.start, subject);
  const { frameRate, space } = reading.settings;
  const timeLists = new TimeLists(span.start < 0 || span.start > LATEST_START_SECONDS ? span.start : 0);

  const tracks = [...take.animations].flatMap(([bone, readAnimation]) => {
    const [model, animation] = [reading.models[bone], readAnimation()];
    const signals = signalsOf(model, animation, space.cmPerUnit);
    return CHANNELS.flatMap((channel): Track[] => {
      const causes = channel === 'translation' && isPivoted(model) ? CHANNELS : [channel];
      const contributions = causes.flatMap((cause) => animation[cause]);
      if (contributions.length === 0) return [];
      const signal: Signal = signals[channel];
      const curves = curvesOf(contributions);
      const spend = (keys: number): void => reading.allowance.spend(keys * contributions.length);
      let times = timesWithin(curves, span);
      if (!curves.every(({ isFlat }) => isFlat)) times = withFrames(times, signal, frameRate, spend);
      checkLimit('keys', times.length, subject);
      spend(times.length);
      const values = new Float32Array(times.length * widthOf(channel));
      for (let key = 0; key < times.length; key++) signal.store(values, key, signal.at(times[key]));
      return [{ bone, channel, interpolation: 'linear', times: timeLists.share(times), values }];
    });
  });
  return { name: take.name, frameRate, tracks };
}

/** The span that the file states, if it is sound and meets the keys. Otherwise from the first key to the last. */
function spanOf({ span, animations }: FbxTake): Span | undefined {
  const stated = span && span.end - span.start <= LIMITS.clipSeconds ? span : undefined;
  let [start, end] = [Infinity, -Infinity];
  for (const readAnimation of animations.values()) {
    const curves = curvesOf(Object.values(readAnimation()).flat());
    for (const { times } of curves)
      [start, end] = [Math.min(start, times[0]), Math.max(end, times[times.length - 1])];
    if (stated && start <= stated.end && end >= stated.start) return stated;
  }
  return start <= end ? { start, end } : undefined;
}

/** Adds the frames between two keys wherever Euler angles, steps or cubic curves stray from a straight blend. */
function withFrames(
  keys: Float64Array,
  signal: Signal,
  frameRate: number,
  spend: (keys: number) => void,
): Float64Array {
  const added: number[] = [];
  for (let key = 1; key < keys.length; key++) {
    const start = keys[key - 1];
    const end = keys[key];
    const first = Math.ceil(start * frameRate + 0.25);
    const count = Math.floor(end * frameRate - 0.25) - first + 1;
    if (count <= 0 || (end - start) * frameRate < 1.25) continue;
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
