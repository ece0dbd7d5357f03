import { readFileSync } from 'node:fs';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { FORMAT as BVH } from '../../../../bridge/formats/bvh/format.js';
import { FORMAT as FBX } from '../../../../bridge/formats/fbx/format.js';
import { retarget } from '../../../../core/tools/retarget/retarget.js';
import { curve, track } from '../../../support/clips.js';
import { near } from '../../../support/matchers.js';
import { degreesBetween, loadOracle } from '../../../support/oracle.js';
import { writeRunner } from '../../../support/rigs.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { UNREAL } from '../../../support/spaces.js';
import { create, numbersAt, open } from './files.js';

const Z_UP = { up: 'z', handedness: 'right', cmPerUnit: 1, scaling: 'matrix' };
const rotation = (axis, radians) =>
  new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), radians).toArray();
const transform = (fields = {}) => ({
  translation: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
  ...fields,
});
const bone = (name, parent, rest = {}, more = {}) => ({
  name,
  parent,
  rest: transform(rest),
  kind: 'joint',
  ...more,
});

/** A chain of four bones, of which the second turns and, if asked, is scaled unevenly. */
const chain = (space, scale = [1, 1, 1], keyedScale = scale) => ({
  space,
  skeleton: [
    bone('root', -1, { translation: [10, 20, 30], rotation: rotation([1, 2, 3], 0.4) }),
    bone('arm', 0, { translation: [5, 0, 40], scale }),
    bone('forearm', 1, { translation: [30, 4, 2], rotation: rotation([0, 1, 1], 0.9) }),
    bone('hand', 2, { translation: [25, -3, 7], rotation: rotation([1, 0, 0], 0.5) }),
  ],
  clips: [
    {
      name: 'Wave',
      tracks: [
        track(1, 'rotation', [0, 1], [rotation([1, 0, 0], 0), rotation([3, 1, 2], 1.2)]),
        track(1, 'scale', [0, 1], [scale, keyedScale]),
        track(0, 'translation', [0, 1], [0, 0, 0, 50, 60, 70]),
      ],
    },
  ],
});

/** Component-space transforms by Unreal's rule, in which scale multiplies axis by axis. `key` picks the clip's key. */
function composePerAxis({ skeleton, clips }, key?) {
  const pose = [];
  skeleton.forEach(({ parent, rest }, index) => {
    const value = (channel) => {
      const keyed =
        key !== undefined && clips[0].tracks.find((each) => each.bone === index && each.channel === channel);
      return keyed ? keyed.values.slice(key * rest[channel].length) : rest[channel];
    };
    const above = pose[parent] ?? {
      position: new Vector3(),
      rotation: new Quaternion(),
      scale: new Vector3(1, 1, 1),
    };
    pose.push({
      position: new Vector3()
        .fromArray(value('translation'))
        .multiply(above.scale)
        .applyQuaternion(above.rotation)
        .add(above.position),
      rotation: above.rotation
        .clone()
        .multiply(new Quaternion().fromArray(value('rotation')))
        .normalize(),
      scale: new Vector3().fromArray(value('scale')).multiply(above.scale),
    });
  });
  return pose;
}

const SWAP_Y_Z = new Matrix4().set(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1);

test.each<[string, any, any]>([
  ['even scale', [2, 2, 2], [2, 2, 2]],
  ['uneven scale', [1, 2, 0.5], [1, 2, 0.5]],
  ['uneven scale in the clip', [1, 1, 1], [1.5, 0.7, 1]],
  ['uneven scale at rest alone', [1, 2, 0.5], [1, 1, 1]],
])("a scene in Unreal's space with %s plays the same in three.js", async (_, scale, keyedScale) => {
  const scene = chain(UNREAL, scale, keyedScale);
  const { path, json } = await create(scene);
  const oracle = await loadOracle(path);
  for (const key of [undefined, 0, 1]) {
    const pose = key === undefined ? oracle.rest : oracle.clip(0).pose(key);
    composePerAxis(scene, key).forEach((expected, index) => {
      const turned = new Matrix4()
        .makeRotationFromQuaternion(expected.rotation)
        .premultiply(SWAP_Y_Z)
        .multiply(SWAP_Y_Z);
      expect(pose(index).position.toArray()).toEqual(
        near(expected.position.applyMatrix4(SWAP_Y_Z).divideScalar(100), 5),
      );
      expect(
        degreesBetween(pose(index).rotation, new Quaternion().setFromRotationMatrix(turned)),
      ).toBeLessThan(0.01);
    });
  }
  expect(json.nodes).toHaveLength(4);
  expect(Math.min(...json.nodes.flatMap((node) => node.scale ?? 1))).toBeGreaterThan(0);
});

test.each(['x', 'y', 'z'].flatMap((up) => ['left', 'right'].map((handedness) => [up, handedness])))(
  '%s-up and %s-handed becomes Y-up and right-handed, in metres',
  async (up, handedness) => {
    const tips = [0, 1, 2].map((axis) =>
      bone('xyz'[axis], 0, { translation: [0, 1, 2].map((i) => (i === axis ? 10 : 0)) }),
    );
    const space = { up, handedness, cmPerUnit: 2.54, scaling: 'matrix' };
    const { rest } = await loadOracle(
      (await create({ space, skeleton: [bone('root', -1), ...tips], clips: [] })).path,
    );
    expect(rest(up).position.toArray()).toEqual(near([0, 0.254, 0], 5));
    const volume = rest('x').position.clone().cross(rest('y').position).dot(rest('z').position);
    expect(Math.sign(volume)).toBe(handedness === 'right' ? 1 : -1);
    expect(rest('x').matrix.determinant()).toBeCloseTo(1);
  },
);

test('the bind pose is kept, and neither the node above the root nor a mesh becomes a joint', async () => {
  const skeleton = [
    bone('Character', -1, {}, { kind: undefined }),
    bone('root', 0, {}, { skin: 0, bind: transform() }),
    bone('hand', 1, { translation: [0, 0, 50] }, { skin: 0, bind: transform({ translation: [70, 0, 140] }) }),
    bone('socket', 2, { translation: [10, 0, 0] }, { kind: undefined }),
    bone('hand', 2, {}, { kind: 'mesh' }),
  ];
  const file = await create({ space: Z_UP, skeleton, clips: [] });
  const [{ joints, inverseBindMatrices }] = file.json.skins;
  expect(joints).toEqual([1, 2, 3]);
  const boundAt = (joint) =>
    new Matrix4()
      .fromArray(numbersAt(file, inverseBindMatrices), 16 * joint)
      .invert()
      .elements.slice(12, 15);
  expect([boundAt(1), boundAt(2)]).toEqual([near([0.7, 1.4, 0], 5), near([0.8, 1.4, 0], 5)]);
  expect((await open(file.path)).skeleton.map(({ kind }) => kind)).toEqual([
    undefined,
    undefined,
    'joint',
    'joint',
    'joint',
    'mesh',
  ]);
});

test("an exporter's noise on a scale bakes nothing", async () => {
  const { json, notes } = await create(chain(UNREAL, [1.00005, 1, 0.99999]));
  expect([json.animations[0].channels.length, notes]).toEqual([3, []]);
});

test('joints with no common root get one', async () => {
  const { json } = await create({ space: UNREAL, skeleton: [bone('a', -1), bone('b', -1)], clips: [] });
  expect(json.nodes[2]).toEqual({ name: 'Armature', children: [0, 1] });
});

test.each(['new.glb', 'new.gltf'])(
  '%s has the curves, markers, rate and extras of its clips',
  async (name) => {
    const scene: any = chain(UNREAL);
    const more = {
      curves: [curve('A', [0, 1], [0, 1, 2, 3, 4, 5], 'cubic')],
      markers: [{ name: 'M', seconds: 0.5 }],
      frameRate: 60,
      extras: { takeforge: { version: 1 } },
    };
    scene.clips = [
      { ...scene.clips[0], ...more },
      { name: 'Empty', tracks: [] },
    ];
    const { path, notes } = await create(scene, name);
    expect((await open(path)).clips).toMatchObject([more]);
    expect(notes).toEqual(['Clip "Empty" has no keys, and was left out.']);
  },
);

/** The largest difference between a clip retargeted onto a rig, and onto that rig after conversion. */
async function compareRetargets(rig) {
  const source = await open(await writeRunner());
  const take = { ...source, clip: source.clips[0], fingerprint: '' };
  const play = async (target) => {
    const { clip } = retarget(take, target).edits[0];
    return (await loadOracle((await create({ ...target, clips: [clip] })).path)).clip(0);
  };
  const [direct, converted] = [await play(rig), await play(await open((await create(rig)).path))];
  const worst = { cm: 0, degrees: 0 };
  for (const time of direct.times()) {
    const [a, b] = [direct.pose(time), converted.pose(time)];
    for (const { name } of rig.skeleton) {
      worst.cm = Math.max(worst.cm, 100 * a(name).position.distanceTo(b(name).position));
      worst.degrees = Math.max(worst.degrees, degreesBetween(a(name).rotation, b(name).rotation));
    }
  }
  return worst;
}

test('a rig that stands only in its bind pose retargets the same after conversion', async () => {
  const rig = await open(await writeRunner());
  const skeleton = rig.skeleton.map((each) =>
    /^(thigh_l|calf_l|spine_02|upperarm_r)$/.test(each.name)
      ? { ...each, rest: { ...each.rest, rotation: rotation([1, 0.4, 0], 0.9) } }
      : each,
  );
  expect(await compareRetargets({ space: rig.space, skeleton, clips: [] })).toEqual({
    cm: expect.closeTo(0, 2),
    degrees: expect.closeTo(0, 2),
  });
});

describeWithData('real files', () => {
  const read = (format, file) => format.read(readFileSync(sharedData(file)), { name: 'take' });

  test('the Kenney FBX retargets the same after conversion', async () => {
    const worst = await compareRetargets(await read(FBX, 'mocap/fbx/maya_kenney_character_7700_binary.fbx'));
    expect(worst).toEqual({ cm: expect.closeTo(0, 2), degrees: expect.closeTo(0, 2) });
  });

  test('a BVH take stands upright, in metres', async () => {
    const pose = (await loadOracle((await create(await read(BVH, 'mocap/bvh/fair_zombie.bvh'))).path))
      .clip(0)
      .pose(1);
    expect(pose('Head').position.y - pose('LeftFoot').position.y).toBeCloseTo(1.4, 0);
  });
});
