import type { Track } from '../../../core/animation/clip.js';
import type { Bone } from '../../../core/animation/skeleton.js';
import type { Space } from '../../../core/animation/take.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Scene } from '../../../core/animation/take.js';
import type { Change } from '../../../core/animation/transaction.js';
import { GLTF_SPACE, readGltf } from './read.js';
import { writeGltf } from './write.js';

/** A new glTF, Y-up and in metres, with the skeleton and clips of an FBX or BVH scene after the changes. */
export async function writeSceneAsGltf(
  scene: Scene,
  changes: readonly Change[],
  isBinary: boolean,
): Promise<Uint8Array[]> {
  const blank = {
    asset: { version: '2.0', generator: 'TakeForge' },
    scene: 0,
    scenes: [{ nodes: [] }],
    skins: scene.skeleton.some(isJoint) ? [{ joints: [] }] : undefined,
  };
  const { gltf } = await readGltf(Buffer.from(JSON.stringify(blank)), () => new Uint8Array(0));
  const all: Change[] = [
    { kind: 'add-bones', bones: scene.skeleton },
    ...scene.clips.map((clip) => ({ kind: 'add-clip', clip }) as const),
    ...changes,
  ];
  const factor = scene.space.cmPerUnit / GLTF_SPACE.cmPerUnit;
  return writeGltf(gltf, [...all.map((change) => scaled(change, factor)), underOneTop(all, scene.space)], {
    isBinary,
  });
}

function isJoint({ kind }: Bone): boolean {
  return kind !== 'mesh' && kind !== 'object';
}

function scaled(change: Change, factor: number): Change {
  const scaleTracks = (tracks: readonly Track[]): Track[] =>
    tracks.map((track) =>
      track.channel === 'translation'
        ? { ...track, values: track.values.map((value) => value * factor) }
        : track,
    );
  const scaleBone = <Added extends Bone>(bone: Added): Added => ({
    ...bone,
    rest: { ...bone.rest, translation: vec3.scale(bone.rest.translation, factor) },
    skin: isJoint(bone) ? 0 : undefined,
  });
  if (change.kind === 'add-bones') return { ...change, bones: change.bones.map(scaleBone) };
  if (change.kind === 'add-clip')
    return { ...change, clip: { ...change.clip, tracks: scaleTracks(change.clip.tracks) } };
  return change.kind === 'replace-tracks' ? { ...change, tracks: scaleTracks(change.tracks) } : change;
}

/** One node above all, which stands the scene upright and gives the skin's joints their common root. */
function underOneTop(changes: readonly Change[], { up, handedness }: Space): Change {
  const bones = changes.flatMap((change) => (change.kind === 'add-bones' ? change.bones : []));
  const adopted = new Set(bones.flatMap((bone) => bone.adopts ?? []));
  const mirror: vec3.Vec3 = up === 'x' ? [1, 1, -1] : [-1, 1, 1];
  const rest = {
    translation: vec3.ZERO,
    rotation: quat.swing({ x: vec3.X, y: vec3.Y, z: vec3.Z }[up], vec3.Y),
    scale: handedness === 'left' ? mirror : vec3.ONE,
  };
  const adopts = bones.flatMap(({ parent }, bone) => (parent < 0 && !adopted.has(bone) ? bone : []));
  return { kind: 'add-bones', bones: [{ name: 'Armature', parent: -1, rest, adopts }] };
}
