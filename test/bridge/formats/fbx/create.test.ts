import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { createFbx } from '../../../../bridge/formats/fbx/write/create.js';
import * as quat from '../../../../core/math/quat.js';
import { IDENTITY } from '../../../../core/math/transform.js';
import { curve, track } from '../../../support/clips.js';
import { near } from '../../../support/matchers.js';
import { GLTF, UNREAL } from '../../../support/spaces.js';
import { measureSdkGap } from '../peers/agreement.js';
import { playInSdk } from '../peers/sdk.js';

const SPACES = {
  glTF: GLTF,
  'a BVH in inches, Z up': { up: 'z', handedness: 'right', cmPerUnit: 2.54, scaling: 'matrix' },
  'a scene with X up': { up: 'x', handedness: 'right', cmPerUnit: 1, scaling: 'matrix' },
  Unreal: UNREAL,
};
const tilt = (radians) => quat.fromAxisAngle([2 / 7, 3 / 7, 6 / 7], radians);
const joint = (name, parent, translation, more = {}) => ({
  name,
  parent,
  kind: 'joint',
  rest: { ...IDENTITY, translation, rotation: tilt(parent) },
  ...more,
});
const SKELETON = [
  joint('root', -1, [0, 0, 0]),
  joint('pelvis', 0, [1, 2, 3]),
  joint('foot_l', 1, [0.5, -1, 2]),
];
const clipOn = (root, name = 'Walk', frameRate = 30) => ({
  name,
  frameRate,
  tracks: [
    track(root, 'translation', [0, 0.5], [0, 0, 0, 1, 2, 0.5]),
    track(root + 1, 'rotation', [0, 0.5], [tilt(0), tilt(3)]),
  ],
  curves: [curve('DistanceCurve', [0, 0.5], [-80, 0])],
});
const create = (scene) => Buffer.concat(createFbx(scene).parts);

test.each(Object.keys(SPACES))('a new FBX from %s plays the same in the FBX SDK', (name) => {
  const scene: any = { space: SPACES[name], skeleton: SKELETON, clips: [clipOn(0), clipOn(1, 'Other')] };
  const bytes = create(scene);
  const played = playInSdk(bytes);
  expect([...played.parents]).toEqual([
    ['root', undefined],
    ['pelvis', 'root'],
    ['foot_l', 'pelvis'],
  ]);
  scene.clips.forEach((clip, index) => {
    expect(played.clips[index]).toMatchObject({ name: clip.name, frameCount: 16 });
    expect(measureSdkGap(scene, clip, played.clips[index])).toEqual({
      cm: expect.closeTo(0, 2),
      degrees: expect.closeTo(0, 2),
    });
  });
  const { space, clips } = readFbx(bytes);
  expect(space).toMatchObject({ up: scene.space.up, cmPerUnit: 1 });
  expect([...clips[0].curves[0].values]).toEqual([-80, 0]);
  expect(create(scene).equals(bytes)).toBe(true);
});

test("Unreal's bones come out as its own exporter writes them", () => {
  const rest = {
    translation: [1, 2, 3],
    rotation: quat.fromAxisAngle([0, 0, 1], Math.PI / 6),
    scale: [1, 2, 1],
  };
  const { document } = readFbx(
    create({
      space: SPACES.Unreal,
      skeleton: [{ name: 'root', parent: -1, kind: 'joint', rest }],
      clips: [],
    }),
  );
  expect(document.models[0]).toMatchObject({
    inheritance: 'per-axis',
    still: { translation: [1, -2, 3], rotation: near([0, 0, -30]), scale: [1, 2, 1] },
  });
});

test('a still group above the root goes into the root, and meshes and cameras are left out', () => {
  const armature = {
    name: 'Armature',
    parent: -1,
    rest: { translation: [0, 1, 0], rotation: tilt(1), scale: [1, 1, 1] },
  };
  const skeleton = [
    armature,
    ...SKELETON.map((bone) => ({ ...bone, parent: bone.parent + 1 })),
    { name: 'Body', parent: 0, rest: IDENTITY, kind: 'mesh' },
    { name: 'Camera', parent: -1, rest: IDENTITY, kind: 'object' },
  ];
  const scene: any = { space: SPACES.glTF, skeleton, clips: [clipOn(1)] };
  const played = playInSdk(create(scene));
  expect([...played.parents.keys()]).toEqual(['root', 'pelvis', 'foot_l']);
  expect(measureSdkGap(scene, scene.clips[0], played.clips[0]).cm).toBeLessThan(0.005);

  const moving: any = { ...scene, clips: [clipOn(0)] };
  const withGroup = playInSdk(create(moving));
  expect(withGroup.parents.get('root')).toBe('Armature');
  expect(measureSdkGap(moving, moving.clips[0], withGroup.clips[0]).cm).toBeLessThan(0.005);
});

test('in a scene that marks no joints, the skeleton is what hangs from the root', () => {
  const plain = SKELETON.map(({ name, parent, rest }) => ({ name, parent: parent + 1, rest }));
  const skeleton = [
    { name: 'Rig', parent: -1, rest: IDENTITY },
    ...plain,
    { name: 'Mannequin', parent: 0, rest: IDENTITY },
  ];
  const reread = readFbx(create({ space: SPACES.glTF, skeleton, clips: [clipOn(1)] }));
  expect(reread.skeleton.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    'root joint',
    'pelvis joint',
    'foot_l joint',
  ]);
});

test('a bind pose that is not the rest pose is kept', () => {
  const skeleton = SKELETON.map((bone, index) => ({
    ...bone,
    skin: 0,
    bind: { ...IDENTITY, translation: [0, index, 0] },
  }));
  const reread = readFbx(create({ space: SPACES.glTF, skeleton, clips: [] }));
  expect(reread.skeleton.map(({ bind }) => bind.translation[1])).toEqual([0, 100, 200]);
  expect(reread.clips).toEqual([]);
});

test('clips of two rates, and a single pose, come out as whole frames', () => {
  const pose = {
    name: '',
    tracks: clipOn(0).tracks.map((track) => ({
      ...track,
      times: Float32Array.of(0.013),
      values: track.values.slice(0, track.values.length / 2),
    })),
  };
  const { parts, notes } = createFbx({
    space: SPACES.glTF,
    skeleton: SKELETON,
    clips: [clipOn(0, 'Slow', 24), clipOn(0, 'Fast', 60), pose],
  } as any);
  expect(notes).toEqual([expect.stringMatching(/one frame rate.* 60 fps/)]);
  const frames = readFbx(Buffer.concat(parts)).clips.map(({ name, range }) => [
    name,
    range.start,
    range.end * 60,
  ]);
  expect(frames).toEqual([
    ['Slow', 0, 30],
    ['Fast', 0, 30],
    ['Take 001', 0, expect.closeTo(1, 4)],
  ]);
});
