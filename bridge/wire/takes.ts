import { CHANNELS, widthOf, type FloatCurve, type Numbers, type Track } from '../../core/animation/clip.js';
import type { Skeleton } from '../../core/animation/skeleton.js';
import type { Take } from '../../core/animation/take.js';
import { FieldError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import * as quat from '../../core/math/quat.js';
import type {
  WireCurve,
  WireNotify,
  WireSkeleton,
  WireTake,
  WireTrack,
} from '../../schemas/generated/take.js';
import type { Pieces, PieceTrack } from './pieces.js';

type Path = readonly (string | number)[];

/** A take from an editor, which has one key for each of its `frames`. */
export interface FramedTake extends Take {
  readonly frames: Numbers;
  readonly notifies?: readonly WireNotify[];
}

/** @param path Where the skeleton lies in the request, for errors. */
export function skeletonFromWire(bones: WireSkeleton, path: Path): Skeleton {
  checkLimit('bones', bones.length, path.join('.'));
  const [names, depths] = [new Set<string>(), new Int32Array(bones.length)];
  return bones.map(({ name, parent, translation, rotation, scale, translationRetargeting }, index) => {
    if (parent >= index) throw new FieldError([...path, index, 'parent'], 'must be an earlier bone, or -1');
    if (names.has(name)) throw new FieldError([...path, index, 'name'], `repeats "${name}"`);
    names.add(name);
    checkLimit('depth', (depths[index] = (depths[parent] ?? 0) + 1), path.join('.'));
    const rest = { translation, rotation: quat.normalize(rotation), scale };
    for (const channel of CHANNELS) checkRange(Float32Array.from(rest[channel]), [...path, index, channel]);
    return { name, parent, rest, kind: 'joint', translationRetargeting };
  });
}

export function takeFromWire({ skeleton: bones, clip, ...rest }: WireTake, pieces: Pieces): FramedTake {
  const { name, frameRate, keyCount, earlierPieces = [], notifies, settings } = clip;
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
  const range = { start: 0, end: frames[keyCount - 1] };
  const curves = clip.curves && curvesFromWire(clip.curves);
  const markers = clip.markers?.toSorted((a, b) => a.seconds - b.seconds);
  return {
    ...rest,
    skeleton,
    frames,
    notifies,
    clip: { name, frameRate, range, tracks, curves, markers, settings },
  };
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
    const parts = [...earlier.flatMap((piece) => piece.filter((each) => each.bone === track.bone)), track];
    return CHANNELS.map((channel): Track => {
      const values = joined(
        parts.map((part) => part[channel]),
        frames.length * widthOf(channel),
        [...path, index, channel],
      );
      return { bone, channel, interpolation: 'linear', times: frames, values };
    });
  });
}

function curvesFromWire(curves: readonly WireCurve[]): FloatCurve[] {
  const names = new Set<string>();
  return curves.flatMap(({ name, interpolation, times, values }, index) => {
    const path = ['take', 'clip', 'curves', index];
    if (names.has(name)) throw new FieldError([...path, 'name'], `repeats "${name}"`);
    names.add(name);
    if (times.some((time, key) => time < times[key - 1]))
      throw new FieldError([...path, 'times'], 'must never fall');
    const count = times.length * (interpolation === 'cubic' ? 3 : 1);
    const keys = {
      times: joined([times], times.length, [...path, 'times']),
      values: joined([values], count, [...path, 'values']),
    };
    return times.length > 0 ? { name, interpolation, ...keys } : [];
  });
}

function joined(parts: readonly ArrayLike<number>[], length: number, path: Path): Float32Array {
  const given = parts.reduce((sum, part) => sum + part.length, 0);
  if (given !== length)
    throw new FieldError(path, `has ${given} numbers, where the clip's key count needs ${length}`);
  const values = new Float32Array(length);
  parts.reduce((at, part) => (values.set(part, at), at + part.length), 0);
  checkRange(values, path);
  return values;
}

function checkRange(values: Float32Array, path: Path): void {
  if (!values.every(Number.isFinite))
    throw new FieldError(path, 'holds a number too large for single precision');
}
