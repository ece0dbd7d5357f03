import { withTravelScaled } from '../../../bench/foot-lock/faults.js';
import { boneNamed, FIGURE } from '../../../bridge/demo/figure.js';
import { runCycle } from '../../../bridge/demo/run-cycle.js';
import { applyEdits } from '../../../core/animation/transaction.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import { selectTakes } from '../../../core/pipeline/scene.js';
import { readAsset } from '../../../bridge/workspace/read.js';
import { IDENTITY } from '../../../core/math/transform.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import { footLock } from '../../../core/solvers/foot-lock/foot-lock.js';
import { sharedData } from '../../support/shared.js';
import { GLTF, UNREAL } from './biped.js';

/** The generated figure. It runs at 260 cm/s, and its planted feet do not slide. */
export const runner = (options = {}): any => ({
  space: GLTF.space,
  skeleton: FIGURE,
  clip: runCycle(options),
  fingerprint: 'print',
});

/** The runner with its travel scaled, so that its planted feet slide. */
export function sliding(scale, options = {}) {
  const take = runner({ rootMotion: true, ...options });
  return withTravelScaled(take, describeBody(take), scale);
}

export const synced = (take, options?) => applyEdits(take, syncIk(take, options).edits);
export const locked = (take, options?) => applyEdits(take, footLock(take, options).edits);

export const realTakes = async (file, clip?): Promise<any[]> =>
  selectTakes(await readAsset(sharedData(file)), clip);

/** The figure standing for some seconds with each thigh `bend` radians forward. Each function of time moves one bone from there. */
export function standing(seconds, motions: Record<string, (time) => any> = {}, bend = 0.3): any {
  const times = Float32Array.from({ length: seconds * 30 + 1 }, (_, frame) => frame / 30);
  const pitch = (radians) => ({ rotation: [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)] });
  const pose = {
    pelvis: { translation: [0, 0.97 - 0.85 * (1 - Math.cos(bend)), 0] },
    ...Object.fromEntries(
      ['l', 'r'].flatMap((s) => [
        [`thigh_${s}`, pitch(-bend)],
        [`calf_${s}`, pitch(2 * bend)],
        [`foot_${s}`, pitch(-bend)],
      ]),
    ),
  };
  const tracks = [...new Set([...Object.keys(pose), ...Object.keys(motions)])].flatMap((name) => {
    const keys = Array.from(times, (time) => ({ ...pose[name], ...motions[name]?.(time) }));
    const bone = boneNamed(name);
    return Object.keys(keys[0]).map((channel) => ({
      bone,
      channel,
      interpolation: 'linear',
      times,
      values: Float32Array.from(keys.flatMap((key) => key[channel])),
    }));
  });
  return { ...runner(), clip: { name: 'Stand', tracks } };
}

function mapValues(take, map) {
  const skeleton = take.skeleton.map(({ rest, name, parent }) => ({
    name,
    parent,
    rest: Object.fromEntries(Object.entries(rest).map(([channel, value]) => [channel, map(channel, value)])),
  }));
  const tracks = take.clip.tracks.map((track) => {
    const width = track.channel === 'rotation' ? 4 : 3;
    const keys = Array.from(track.times, (_, key) =>
      map(track.channel, [...track.values.subarray(key * width, (key + 1) * width)]),
    );
    return { ...track, values: Float32Array.from(keys.flat()) };
  });
  return { ...take, skeleton, clip: { ...take.clip, tracks } };
}

/** A Y-up take in metres as Unreal holds it: Y and Z swapped, in centimetres. */
export function inUnreal(take) {
  const swap = (channel, [x, y, z, w]) =>
    channel === 'rotation'
      ? [-x, -z, -y, w]
      : [x, z, y].map((v) => v * (channel === 'translation' ? 100 : 1));
  return { ...mapValues(take, swap), space: UNREAL.space };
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
