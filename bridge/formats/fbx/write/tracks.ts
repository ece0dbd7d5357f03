import {
  CHANNELS,
  emptyTrack,
  widthOf,
  type Channel,
  type Clip,
  type Keys,
  type Track,
} from '../../../../core/animation/clip.js';
import { transformAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import { sampleKeys, valueKind } from '../../../../core/animation/sampling.js';
import { lineage } from '../../../../core/animation/skeleton.js';
import { bakeTimes } from '../../../../core/animation/timeline.js';
import * as quat from '../../../../core/math/quat.js';
import type { Quat } from '../../../../core/math/quat.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { bakeSignal, findKeyedSpan, type BakedTake } from '../bake.js';
import { Folding, groupByBone, REMEDY_CHANNELS } from '../folding.js';
import { unfold } from '../inheritance.js';
import { SAME_TIME } from '../key-times.js';
import { listCurves } from '../layers.js';
import { isPivoted, localTranslation, withoutOffsets, type Model } from '../models.js';
import type { FbxObject } from '../objects.js';
import { channelSignal } from '../signals.js';
import { AXIS_NAMES, PROPERTY_NAMES, readChannel } from '../takes.js';
import type { Clock } from './clock.js';
import { setCurves } from './curve-nodes.js';
import { encodeCurve } from './curves.js';
import { toEuler } from './euler.js';
import { unwritable, type Writing } from './writing.js';

const NODE_NAMES = { translation: 'T', rotation: 'R', scale: 'S' };
const LIMIT_NAMES = { translation: 'Translation', rotation: 'Rotation', scale: 'Scaling' };
/** Unreal keys one frame past the end of a take. That is no motion to keep: a rewritten bone holds its last pose there. */
const OVERHANG_FRAMES = 1.5;

/** A take that is being written. */
export interface TakeDraft {
  /** As it is to be, in the file's axes. */
  readonly clip: Clip;
  readonly clock: Clock;
  /** Those that play, lowest first. */
  readonly layers: readonly FbxObject[];
  /** The take as it was read, if its other curves stay as they are. */
  readonly unchanged?: BakedTake;
}

/** Writes these channels of the clip, each in its bone's own terms. One that the clip lacks loses its curves. */
export function writeTracks(
  writing: Writing,
  take: TakeDraft,
  changed: readonly Pick<Track, 'bone' | 'channel'>[],
): void {
  const { models, inFile, omitted, allowance } = writing;
  const plain = { ...writing.plain, tracks: groupByBone(take.clip.tracks) };
  const fileTracks = groupByBone(take.unchanged?.clip.tracks ?? []);
  const folding = new Folding(models, { ...inFile, tracks: fileTracks });
  const changedByBone = groupByBone(changed);
  // What a bone's curves must be depends on those above it.
  const depths = new Map(changed.map(({ bone }) => [bone, lineage(inFile.skeleton, bone).length]));
  for (const [bone] of [...depths].sort((a, b) => a[1] - b[1])) {
    if (omitted.has(bone)) continue;
    const channels = new Set(changedByBone[bone].map(({ channel }) => channel));
    const remedied = REMEDY_CHANNELS[folding.findRemedy(bone)];
    const unfolded = remedied.some((channel) => channels.has(channel))
      ? folding.convert(bone, unfold, take.clip, plain, allowance)
      : [];
    for (const { channel } of unfolded) channels.add(channel);
    const tracks = (fileTracks[bone] = CHANNELS.flatMap((channel) => {
      const candidates = channels.has(channel)
        ? [...unfolded, ...(plain.tracks[bone] ?? [])]
        : fileTracks[bone];
      return candidates?.find((track) => track.channel === channel) ?? [];
    }));
    if (isPivoted(models[bone])) channels.add('translation');
    for (const channel of channels) writeChannel(writing, take, bone, channel, tracks);
  }
}

/** @param tracks All of the bone's, under the file's inherit types. */
function writeChannel(
  writing: Writing,
  take: TakeDraft,
  bone: number,
  channel: Channel,
  tracks: readonly Track[],
): void {
  const model = writing.models[bone];
  const inside =
    channel === 'translation' && isPivoted(model)
      ? removePivots(writing, take.clip, bone, tracks)
      : removeOffsets(
          model,
          take.clip,
          tracks.find((track) => track.channel === channel),
        );
  const keys = inside && keepKeysOutside(writing, take, bone, channel, inside);
  const axes = keys ? splitAxes(model, channel, keys) : [];
  checkLimits(model, channel, axes);
  const curves = axes.map((values, axis) => encodeCurve(AXIS_NAMES[axis], { ...keys!, values }, take.clock));
  const property = { object: model.object, property: PROPERTY_NAMES[channel], nodeName: NODE_NAMES[channel] };
  setCurves(writing, take.layers, property, curves);
}

/** The values of the bone's `Lcl` property. They lie on every frame, since Euler angles blend along another path. */
function removeOffsets(
  { preRotation, inversePostRotation, pivots }: Model,
  clip: Clip,
  track?: Track,
): Keys | undefined {
  if (!track) return undefined;
  const times = bakeTimes({ ...clip, tracks: [track] });
  const values = sampleKeys(track, valueKind(track.channel), times);
  if (track.channel === 'translation') {
    for (let at = 0; at < values.length; at++) values[at] -= pivots.afterRotating[at % 3];
  } else if (track.channel === 'rotation') {
    const [before, after] = [quat.invert(preRotation), quat.invert(inversePostRotation)];
    for (let at = 0; at < values.length; at += 4)
      values.set(quat.multiply(quat.multiply(before, readRotation(values, at)), after), at);
  }
  return { interpolation: track.interpolation === 'step' ? 'step' : 'linear', times, values };
}

/** `Lcl Translation` of a bone whose rotation and scale move its origin. */
function removePivots({ models, inFile }: Writing, clip: Clip, bone: number, tracks: readonly Track[]): Keys {
  const keys = emptyTrack(bone, 'translation', bakeTimes({ ...clip, tracks }));
  const local = Playback.of({ ...inFile, clip: { tracks } }, keys.times).local(bone);
  for (let key = 0; key < keys.times.length; key++) {
    const wanted = transformAt(local, key);
    const fromPivots = localTranslation(models[bone], { ...wanted, translation: vec3.ZERO });
    keys.values.set(vec3.subtract(wanted.translation, fromPivots), 3 * key);
  }
  const isStepped = tracks.length > 0 && tracks.every(({ interpolation }) => interpolation === 'step');
  return isStepped ? { ...keys, interpolation: 'step' } : keys;
}

/** A take may be a part of a longer recording. The tools saw only that part, so the motion around it stays. */
function keepKeysOutside(
  writing: Writing,
  { unchanged, clock }: TakeDraft,
  bone: number,
  channel: Channel,
  inside: Keys,
): Keys {
  if (!unchanged?.transforms.has(bone)) return inside;
  const inputs = readChannel(writing, unchanged, bone, channel);
  const keyed = findKeyedSpan(listCurves(inputs).filter(({ isFlat }) => !isFlat));
  const signal = channelSignal(
    withoutOffsets(writing.models[bone]),
    channel,
    () => inputs,
    writing.inFile.space.cmPerUnit,
  );
  const { span, origin, frameRate } = clock;
  const [first, last] = [inside.times[0] + origin, inside.times[inside.times.length - 1] + origin];
  const [before, after] = [
    { start: keyed.start, end: span.start },
    { start: span.end, end: keyed.end },
  ].map((outside) => {
    if (!((outside.end - outside.start) * frameRate > OVERHANG_FRAMES)) return { times: [], values: [] };
    const { times, values } = bakeSignal(
      writing,
      signal,
      outside,
      `take ${JSON.stringify(unchanged.stack.name)}`,
    );
    const isOutside = (key: number): boolean =>
      times[key] < first - SAME_TIME || times[key] > last + SAME_TIME;
    return {
      times: times.filter((_, key) => isOutside(key)).map((time) => time - origin),
      values: values.filter((_, at) => isOutside(Math.floor(at / signal.width))),
    };
  });
  if (before.times.length + after.times.length === 0) return inside;
  return {
    interpolation: inside.interpolation,
    times: Float64Array.from([...before.times, ...inside.times, ...after.times]),
    values: Float64Array.from([...before.values, ...inside.values, ...after.values]),
  };
}

/** X, Y and Z. A rotation becomes continuous Euler angles, which start near the bone's own. */
function splitAxes({ order, still }: Model, channel: Channel, { times, values }: Keys): Float32Array[] {
  const axes = AXIS_NAMES.map(() => new Float32Array(times.length));
  let angles = still.rotation;
  for (let key = 0, at = 0; key < times.length; key++, at += widthOf(channel)) {
    if (channel === 'rotation') angles = toEuler(order, quat.normalize(readRotation(values, at)), angles);
    for (let axis = 0; axis < 3; axis++)
      axes[axis][key] = channel === 'rotation' ? angles[axis] : values[at + axis];
  }
  return axes;
}

function readRotation(values: ArrayLike<number>, at: number): Quat {
  return [values[at], values[at + 1], values[at + 2], values[at + 3]];
}

/** The FBX SDK clamps a property to its limits as it plays. */
function checkLimits({ properties, object }: Model, channel: Channel, axes: readonly Float32Array[]): void {
  const prefix = LIMIT_NAMES[channel];
  if (!properties.number(`${prefix}Active`, 0)) return;
  axes.forEach((values, axis) => {
    for (const [bound, sign] of [
      ['Min', -1],
      ['Max', 1],
    ] as const) {
      if (!properties.number(`${prefix}${bound}${AXIS_NAMES[axis]}`, 0)) continue;
      const limit = properties.number(`${prefix}${bound}`, 0, axis);
      if (values.every((value) => sign * (value - limit) <= 1e-3)) continue;
      throw unwritable(
        `${JSON.stringify(object.name)} has a limit of ${limit} on its ${AXIS_NAMES[axis]} ${channel}, which the new ` +
          'motion goes past. Turn the limit off and export the file again, or write the result as glTF.',
      );
    }
  });
}
