import {
  CHANNELS,
  widthOf,
  type Channel,
  type Clip,
  type Numbers,
  type Track,
} from '../../core/animation/clip.js';
import { storeKeys } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import type { Skeleton } from '../../core/animation/skeleton.js';
import type { Rig, Take } from '../../core/animation/take.js';
import { applyEdits, type ReplaceTracks, type Transaction } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import * as quat from '../../core/math/quat.js';
import type { WireReplaceTracks, WireSkeleton, WireTake, WireTrack } from '../../schemas/generated/take.js';
import { FieldError } from '../failure.js';
import type { Pieces, PieceTrack } from './pieces.js';

type Path = readonly (string | number)[];

/** A take from an editor, which has one key for each of its `frames`. */
export interface FramedTake extends Take {
  readonly frames: Numbers;
}

/** @param path Where the skeleton lies in the request, for errors. */
export function skeletonFromWire(bones: WireSkeleton, path: Path): Skeleton {
  checkLimit('bones', bones.length, path.join('.'));
  const [names, depths] = [new Set<string>(), new Int32Array(bones.length)];
  return bones.map(({ name, parent, translation, rotation, scale }, index) => {
    if (parent >= index) throw new FieldError([...path, index, 'parent'], 'must be an earlier bone, or -1');
    if (names.has(name)) throw new FieldError([...path, index, 'name'], `repeats "${name}"`);
    names.add(name);
    checkLimit('depth', (depths[index] = (depths[parent] ?? 0) + 1), path.join('.'));
    const rest = { translation, rotation: quat.normalize(rotation), scale };
    for (const channel of CHANNELS) checkRange(Float32Array.from(rest[channel]), [...path, index, channel]);
    return { name, parent, rest, kind: 'joint' };
  });
}

export function takeFromWire({ skeleton: bones, clip, ...rest }: WireTake, pieces: Pieces): FramedTake {
  const { name, frameRate, keyCount, earlierPieces = [] } = clip;
  const earlier = earlierPieces.map((id) => pieces.claim(id));
  if (earlier.includes(undefined)) {
    throw new FieldError(
      ['take', 'clip', 'earlierPieces', earlier.indexOf(undefined)],
      'is unknown, used or expired. Send the take again',
    );
  }
  const skeleton = skeletonFromWire(bones, ['take', 'skeleton']);
  checkLimit('keys', keyCount, 'take.clip.keyCount');
  checkLimit('clipSeconds', (keyCount - 1) / frameRate, 'take.clip.keyCount');
  const frames = new Float64Array(keyCount).map((_, key) => key / frameRate);
  const tracks = tracksFromWire(
    clip.tracks,
    { skeleton, frames },
    ['take', 'clip', 'tracks'],
    earlier as PieceTrack[][],
  );
  return { ...rest, skeleton, frames, clip: { name, frameRate, tracks } };
}

export function tracksFromWire(
  tracks: readonly WireTrack[],
  { skeleton, frames }: Pick<FramedTake, 'skeleton' | 'frames'>,
  path: Path,
  earlier: readonly (readonly PieceTrack[])[] = [],
): Track[] {
  const unclaimed = new Map(skeleton.map(({ name }, bone) => [name, bone]));
  return tracks.flatMap((track, index) => {
    const bone = unclaimed.get(track.bone);
    if (bone === undefined)
      throw new FieldError(
        [...path, index, 'bone'],
        `"${track.bone}" is not in the skeleton, or has a track already`,
      );
    unclaimed.delete(track.bone);
    const stretches = [
      ...earlier.flatMap((piece) => piece.filter((each) => each.bone === track.bone)),
      track,
    ];
    return CHANNELS.map((channel): Track => {
      const values = joined(
        stretches.map((stretch) => stretch[channel]),
        frames.length * widthOf(channel),
        [...path, index, channel],
      );
      return { bone, channel, interpolation: 'linear', times: frames, values };
    });
  });
}

/** A transaction for the editor: each edited bone with all three channels, on the take's own frames. */
export function transactionToWire<Report>(
  take: FramedTake,
  { edits, ...rest }: Transaction<Report, ReplaceTracks>,
): Omit<Transaction<Report>, 'edits'> & { edits: WireReplaceTracks[] } {
  const bones = edits.flatMap((edit) => edit.tracks.map((track) => track.bone));
  const tracks = tracksToWire(applyEdits(take, edits), bones, take.frames);
  return { ...rest, edits: tracks.length > 0 ? [{ kind: 'replace-tracks', tracks }] : [] };
}

/** The bones' keys at `frames`, parents first. */
export function tracksToWire(
  take: Rig & { readonly clip: Clip },
  bones: readonly number[],
  frames: Numbers,
): WireTrack[] {
  checkLimit('replyKeys', new Set(bones).size * frames.length, 'the result');
  const playback = Playback.of(take, frames);
  return [...new Set(bones)]
    .sort((a, b) => a - b)
    .map((bone) => {
      const keys = (channel: Channel): Float64Array => new Float64Array(frames.length * widthOf(channel));
      const values = { translation: keys('translation'), rotation: keys('rotation'), scale: keys('scale') };
      for (const [window, first] of playback.windows()) {
        for (const channel of CHANNELS) storeKeys(values[channel], first, window.local(bone), channel);
      }
      return {
        bone: take.skeleton[bone].name,
        translation: brief(values.translation),
        rotation: brief(values.rotation),
        scale: brief(values.scale),
      };
    });
}

/** Eight decimals keep all that single precision holds, in half the text. */
function brief(values: Float64Array): number[] {
  if (!values.every(Number.isFinite))
    throw new TakeForgeError('limit', "the take's transforms are too large to compute with.");
  return Array.from(values, (value) => Math.round(value * 1e8) / 1e8);
}

function joined(stretches: readonly ArrayLike<number>[], length: number, path: Path): Float32Array {
  const given = stretches.reduce((sum, stretch) => sum + stretch.length, 0);
  if (given !== length)
    throw new FieldError(path, `has ${given} numbers, where the clip's key count needs ${length}`);
  const values = new Float32Array(length);
  stretches.reduce((at, stretch) => (values.set(stretch, at), at + stretch.length), 0);
  checkRange(values, path);
  return values;
}

function checkRange(values: Float32Array, path: Path): void {
  if (!values.every(Number.isFinite))
    throw new FieldError(path, 'holds a number too large for single precision');
}
