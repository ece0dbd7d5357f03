// One motion as each host would hold it.
import { widthOf } from '../../core/animation/clip.js';
import { IDENTITY } from '../../core/math/transform.js';

export const GLTF = { up: 'y', handedness: 'right', cmPerUnit: 100, scaling: 'matrix' } as const;
export const UNREAL = { up: 'z', handedness: 'left', cmPerUnit: 1, scaling: 'per-axis' } as const;

/** Maps each rest value and each key. The result has no bind pose and no skins. */
function mapValues(take, map) {
  const skeleton = take.skeleton.map(({ rest, name, parent }) => ({
    name,
    parent,
    rest: Object.fromEntries(Object.entries(rest).map(([channel, value]) => [channel, map(channel, value)])),
  }));
  if (!take.clip) return { ...take, skeleton };
  const tracks = take.clip.tracks.map((track) => {
    const width = widthOf(track.channel);
    const keys = Array.from(track.times, (_, key) =>
      map(track.channel, [...track.values.subarray(key * width, (key + 1) * width)]),
    );
    return { ...track, values: Float32Array.from(keys.flat()) };
  });
  return { ...take, skeleton, clip: { ...take.clip, tracks } };
}

/** A glTF rig or take as Unreal holds it, in centimetres. Swapping Y and Z is a mirror, which reverses rotations. */
export function inUnreal(take) {
  const swap = (channel, [x, y, z, w]) =>
    channel === 'rotation'
      ? [-x, -z, -y, w]
      : [x, z, y].map((v) => v * (channel === 'translation' ? 100 : 1));
  return { ...mapValues(take, swap), space: UNREAL };
}

/** The same take with its bones in centimetres, under an armature node of this scale. */
export function underArmature(take, scale = [0.01, 0.01, 0.01]) {
  const { skeleton, clip } = mapValues(take, (channel, value) =>
    channel === 'translation' ? value.map((v) => v * 100) : value,
  );
  return {
    ...take,
    skeleton: [
      { name: 'Armature', parent: -1, rest: { ...IDENTITY, scale } },
      ...skeleton.map((bone) => ({ ...bone, parent: bone.parent + 1 })),
    ],
    clip: { ...clip, tracks: clip.tracks.map((track) => ({ ...track, bone: track.bone + 1 })) },
  };
}

/** The way that the figure faces. */
export const aheadOf = ({ space }): any => (space.up === 'y' ? [0, 0, 1] : [0, 1, 0]);

export const HOSTS: [string, (take) => any][] = [
  ['glTF', (take) => take],
  ['Unreal', inUnreal],
  ['a scaled armature', underArmature],
  ['a mirrored armature', (take) => underArmature(take, [-0.01, 0.01, 0.01])],
];
