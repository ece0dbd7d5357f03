import type { GLTF } from '@gltf-transform/core';
import { slotOf, type Clip, type Keys } from '../../../core/animation/clip.js';
import { retimeKeys, type Retime } from '../../../core/animation/retime.js';
import type { ClipEdit } from '../../../core/animation/transaction.js';
import { TakeForgeError } from '../../../core/errors.js';
import { WIDTHS, type AccessorType } from './accessors.js';
import {
  findKeyRange,
  findPointer,
  findTarget,
  INTERPOLATIONS,
  readKeys,
  readPropertyTimes,
} from './animations.js';
import { describeUnreadRecord, refuseUnreadRecord, writeRecord } from './clip-record.js';
import type { Editing } from './editing.js';
import { damaged, entryAt } from './json.js';
import { addRestTrack, toFloatKeys } from './keys.js';
import { findForeign } from './references.js';
import { INTEGER_ARRAYS, type IntegerArray } from './storage.js';

/** One clip of the result, with all of its edits applied. */
export interface EditedClip {
  readonly clip: Clip;
  /** The clip and its animation as the file has them. Absent for an added clip. */
  readonly source?: { readonly clip: Clip; readonly animation: GLTF.IAnimation };
  readonly edits: readonly ClipEdit[];
}

/** A channel of the result. It has `keys` if it needs a new sampler, and `old` if the file had it. */
interface PlannedChannel {
  readonly old?: GLTF.IAnimationChannel;
  readonly target: GLTF.IAnimationChannelTarget;
  readonly keys?: TypedKeys;
}

interface TypedKeys extends Keys {
  readonly type: AccessorType;
  /** For a property that is a whole number or a flag, and must not become a float. */
  readonly integers?: IntegerArray;
}

/** Stands in for an accessor until its index is known. */
const PENDING = -1;

/** The clip's animation. Channels and samplers that no edit touches stay the very same objects. */
export function writeAnimation(
  editing: Editing,
  edited: EditedClip,
  keepsProperty: (pointer: string) => boolean,
): GLTF.IAnimation {
  const { source, edits } = edited;
  const animation = source?.animation ?? {
    name: edited.clip.name,
    channels: [],
    samplers: [],
    extras: edited.clip.extras,
  };
  const oldProperties = (animation.channels ?? []).filter((channel) => !findTarget(channel));
  const properties = oldProperties.filter((channel) => keepsProperty(findPointer(channel) ?? ''));
  if (source && edits.length === 0 && properties.length === oldProperties.length) return animation;

  const retimes = edits.filter((edit) => edit.kind === 'retime');
  const editsRecord = edits.some(({ kind }) => kind !== 'replace-tracks' && kind !== 'remove-tracks');
  if (editsRecord) refuseUnreadRecord(edited.clip);
  if (retimes.length > 0) refuseUnknownTiming(animation, edited.clip.name);
  const isBare = edited.clip.tracks.length + properties.length === 0;
  const clip = isBare ? addRestTrack(edited.clip, editing.bones, editing.notes) : edited.clip;

  const retimed = new Map(
    properties.map((channel) => [channel, retimeProperty(editing, animation, channel, retimes, clip.name)]),
  );
  const planned = planChannels(editing, animation, clip, source?.clip, retimed);
  const next = { ...animation, ...writeSamplers(editing, animation, planned) };
  if (source && (describeUnreadRecord(clip) || (!editsRecord && !clip.range))) return next;
  const propertyTimes = [...retimed].flatMap(([{ sampler }, keys]) =>
    keys ? [keys.times] : readPropertyTimes(editing.accessors, animation.samplers[sampler]),
  );
  return { ...next, extras: writeRecord(clip, findKeyRange(clip, propertyTimes), animation.extras) };
}

/** The file's channels in their order, less those that are gone, and then the new ones. */
function planChannels(
  editing: Editing,
  { channels = [] }: GLTF.IAnimation,
  clip: Clip,
  before: Clip | undefined,
  properties: ReadonlyMap<GLTF.IAnimationChannel, TypedKeys | undefined>,
): PlannedChannel[] {
  const unchanged = new Set(before?.tracks);
  const tracks = new Map<number, PlannedChannel>();
  for (const track of clip.tracks) {
    const node = editing.nodeOfBone[track.bone];
    const path = track.channel;
    const keys: TypedKeys | undefined = unchanged.has(track)
      ? undefined
      : { ...track, type: path === 'rotation' ? 'VEC4' : 'VEC3' };
    tracks.set(slotOf({ bone: node, channel: path }), { target: { node, path }, keys });
    if (keys) splitMatrix(editing, track.bone);
  }
  const placed = new Set<PlannedChannel>();
  const kept: PlannedChannel[] = [];
  for (const old of channels) {
    const target = findTarget(old);
    const track = target && tracks.get(slotOf({ bone: target.node, channel: target.channel }));
    if (properties.has(old)) kept.push({ old, target: old.target, keys: properties.get(old) });
    if (!track || (track.keys && placed.has(track))) continue;
    placed.add(track);
    kept.push({ old, target: track.target, keys: track.keys });
  }
  return [...kept, ...[...tracks.values()].filter((track) => !placed.has(track))];
}

/** Stores the new keys, each in its channel's own sampler where nothing else uses that, and drops unused samplers. */
function writeSamplers(
  { storage }: Editing,
  animation: GLTF.IAnimation,
  planned: readonly PlannedChannel[],
): Pick<GLTF.IAnimation, 'channels' | 'samplers'> {
  const samplers = [...(animation.samplers ?? [])];
  // An unknown extension of the animation may refer to its samplers by index.
  const foreign = findForeign({ extensions: animation.extensions }).indices;
  const used = new Set(foreign);
  for (const { old, keys } of planned) if (old && !keys) used.add(old.sampler);
  const channels = planned.map(({ old, target, keys }): GLTF.IAnimationChannel => {
    if (!keys) return old!;
    const index = old && !used.has(old.sampler) ? old.sampler : samplers.length;
    const replaced: GLTF.IAnimationSampler | undefined = samplers[index];
    const { interpolation, times, values } = toFloatKeys(keys);
    const sampler = {
      ...replaced,
      input: PENDING,
      output: PENDING,
      interpolation: INTERPOLATIONS[interpolation],
    };
    storage.storeTimes(times, replaced?.input, (accessor) => (sampler.input = accessor));
    storage.store(
      keys.integers ? new keys.integers(values) : values,
      keys.type,
      replaced?.output,
      (accessor) => (sampler.output = accessor),
    );
    samplers[index] = sampler;
    used.add(index);
    return old?.sampler === index ? old : { ...old, sampler: index, target: old?.target ?? target };
  });

  const lastForeign = samplers.findLastIndex((_, index) => foreign.has(index));
  const keptIndices = [...samplers.keys()].filter((index) => used.has(index) || index < lastForeign);
  if (keptIndices.length === samplers.length) return { channels, samplers };
  const newIndex = new Map(keptIndices.map((index, place) => [index, place]));
  return {
    channels: channels.map((channel) => ({ ...channel, sampler: newIndex.get(channel.sampler)! })),
    samplers: keptIndices.map((index) => samplers[index]),
  };
}

/** The new keys of morph weights or of a KHR_animation_pointer property. Undefined if there is no retime. */
function retimeProperty(
  { draft, accessors }: Editing,
  { samplers }: GLTF.IAnimation,
  channel: GLTF.IAnimationChannel,
  retimes: readonly Retime[],
  clipName: string,
): TypedKeys | undefined {
  if (retimes.length === 0) return undefined;
  const pointer = findPointer(channel);
  if (pointer === undefined)
    throw cannotRetime(clipName, `a channel of the unknown kind ${JSON.stringify(channel.target.path)}`);
  const subject = (): string => `in clip "${clipName}", the channel for ${pointer}`;
  const sampler = samplers[channel.sampler];
  const { type, count, componentType, normalized } = entryAt(
    draft.original.accessors,
    sampler.output,
    'accessor',
    subject(),
  );
  if (!Object.hasOwn(WIDTHS, type)) throw damaged(`${subject()} has values of an unknown type`);
  const elements =
    accessors.read(sampler.input, 'SCALAR', subject).length *
    (sampler.interpolation === 'CUBICSPLINE' ? 3 : 1);
  if (elements === 0) return undefined;
  // Morph weights are a SCALAR accessor with one element for each key and morph target.
  const width = WIDTHS[type] * Math.max(1, Math.round(count / elements));
  const keys = retimes.reduce(
    (before, retime) => retimeKeys(before, width, retime),
    readKeys(accessors, sampler, type, width, subject),
  );
  const isInteger = type === 'SCALAR' && !normalized && keys.interpolation === 'step';
  return { ...keys, type, integers: isInteger ? INTEGER_ARRAYS.get(componentType) : undefined };
}

/** An unknown extension within an animation may hold times of its own, which a retime would leave behind. */
function refuseUnknownTiming(animation: GLTF.IAnimation, clipName: string): void {
  const [unknown] = findForeign(animation).unknownExtensions;
  if (unknown !== undefined) throw cannotRetime(clipName, `data of the unknown extension ${unknown}`);
}

function cannotRetime(clipName: string, content: string): TakeForgeError {
  return new TakeForgeError(
    'not-writable',
    `clip "${clipName}" has ${content}, which cannot be retimed with the rest. Export the clip without it.`,
  );
}

/** glTF forbids `matrix` on an animated node. */
function splitMatrix({ draft, bones, nodeOfBone }: Editing, bone: number): void {
  if (!draft.list('nodes')[nodeOfBone[bone]].matrix) return;
  const { translation, rotation, scale } = bones[bone].rest;
  draft.update('nodes', nodeOfBone[bone], {
    matrix: undefined,
    translation: [...translation],
    rotation: [...rotation],
    scale: [...scale],
  });
}
