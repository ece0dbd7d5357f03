import {
  CHANNELS,
  emptyTrack,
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
import { Folding, groupByBone, REMEDY_CHANNELS } from '../folding.js';
import { unfold } from '../inheritance.js';
import { isPivoted, localTranslation, type Model } from '../models.js';
import type { Writing } from './writing.js';

/** A span of a take. Both members are in the file's axes. */
export interface Section {
  /** As it is to be, under the one rule of the rig's space. */
  readonly clip: Clip;
  /** What the file has on the channels that are not rewritten, under its own inherit types. */
  readonly inFileTracks: readonly Track[];
}

/** The values for one of a bone's `Lcl` properties. A rotation is still a quaternion. */
export interface PropertyKeys {
  readonly bone: number;
  readonly channel: Channel;
  /** Absent where the property is to have no curves. */
  readonly keys?: Keys;
}

/**
 * The changed channels in each bone's own terms: without its inherit type, pivots, and pre- and post-rotation.
 * Where those tie a bone's channels together, one change gives keys for several.
 */
export function toPropertyKeys(
  writing: Writing,
  { clip, inFileTracks }: Section,
  changed: readonly Pick<Track, 'bone' | 'channel'>[],
): PropertyKeys[] {
  const { models, inFile, allowance } = writing;
  const plain = { ...writing.plain, tracks: groupByBone(clip.tracks) };
  const fileTracks = groupByBone(inFileTracks);
  const folding = new Folding(models, { ...inFile, tracks: fileTracks });
  const changedByBone = groupByBone(changed);
  // What a bone's curves must be depends on those above it.
  const depths = new Map(changed.map(({ bone }) => [bone, lineage(inFile.skeleton, bone).length]));
  return [...depths]
    .sort((a, b) => a[1] - b[1])
    .flatMap(([bone]) => {
      const model = models[bone];
      const channels = new Set(changedByBone[bone].map(({ channel }) => channel));
      const needsUnfolding = REMEDY_CHANNELS[folding.findRemedy(bone)].some((channel) =>
        channels.has(channel),
      );
      const unfolded = needsUnfolding ? folding.convert(bone, unfold, clip, plain, allowance) : [];
      for (const { channel } of unfolded) channels.add(channel);
      const tracks = (fileTracks[bone] = CHANNELS.flatMap((channel) => {
        const candidates = channels.has(channel)
          ? [...unfolded, ...(plain.tracks[bone] ?? [])]
          : fileTracks[bone];
        return candidates?.find((track) => track.channel === channel) ?? [];
      }));
      if (isPivoted(model)) channels.add('translation');
      return [...channels].map((channel) => {
        if (channel === 'translation' && isPivoted(model))
          return { bone, channel, keys: removePivots(writing, clip, bone, tracks) };
        const track = tracks.find((each) => each.channel === channel);
        return { bone, channel, keys: track && removeOffsets(model, clip, track) };
      });
    });
}

/** The keys lie on every frame, because Euler angles blend along another path than quaternions do. */
function removeOffsets({ preRotation, inversePostRotation, pivots }: Model, clip: Clip, track: Track): Keys {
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

export function readRotation(values: ArrayLike<number>, at: number): Quat {
  return [values[at], values[at + 1], values[at + 2], values[at + 3]];
}
