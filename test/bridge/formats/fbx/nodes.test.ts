import { readFileSync } from 'node:fs';
import { Euler, Matrix4, Vector3 } from 'three';
import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { near } from '../../../support/matchers.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { jointsAt } from '../scenes.js';
import { FbxBuilder, list } from './builder.js';

const moved = (offset, sign = 1) =>
  new Matrix4().makeTranslation(new Vector3(...offset).multiplyScalar(sign));
/** three.js names an order by its outermost turn first, FBX by its innermost. */
const turned = (degrees, order = 'XYZ') =>
  new Matrix4().makeRotationFromEuler(
    new Euler(...degrees.map((angle) => (angle * Math.PI) / 180), [...order].reverse().join('')),
  );

describe.each(['ascii', 'binary'])('the nodes of an FBX in %s', (encoding) => {
  const read = (fbx) => readFbx(fbx[encoding]());

  test('come parents first, with their names and kinds', () => {
    const fbx = new FbxBuilder({}, 7700);
    const hand = fbx.object('Model', 'rig:Händ "L"', 'LimbNode');
    const group = fbx.model('Group', 0n, {}, 'Null');
    fbx.connect(hand, fbx.model('Arm', group));
    ['Mesh', 'Camera', 'IKEffector'].forEach((subtype) => fbx.model(subtype, 0n, {}, subtype));
    expect(read(fbx).skeleton.map(({ name, parent, kind }) => [name, parent, kind])).toEqual([
      ['Group', -1, undefined],
      ['Arm', 0, 'joint'],
      ['rig:Händ "L"', 1, 'joint'],
      ['Mesh', -1, 'mesh'],
      ['Camera', -1, 'object'],
      ['IKEffector', -1, 'object'],
    ]);
  });

  test.each(['XYZ', 'XZY', 'YZX', 'YXZ', 'ZXY', 'ZYX'].map((order, code) => [order, code]))(
    "follow Autodesk's formula for pivots, offsets and fixed rotations, in the order %s",
    (order, RotationOrder) => {
      const p = {
        'Lcl Translation': [1, 2, 3],
        'Lcl Rotation': [20, -35, 50],
        'Lcl Scaling': [2, 3, 0.5],
        PreRotation: [-90, 10, 5],
        PostRotation: [15, 25, -40],
        RotationOffset: [0.5, 0, -1],
        RotationPivot: [4, -2, 1],
        ScalingOffset: [0, 1.5, 2],
        ScalingPivot: [-3, 1, 0.25],
      };
      const fbx = new FbxBuilder();
      const node = fbx.model('node', 0n, { ...p, RotationOrder, RotationActive: 1 });
      fbx.model('tip', node, { 'Lcl Translation': [7, 8, 9] });
      fbx.animate(fbx.take('turn'), node, 'Lcl Rotation', { X: { times: [0, 1], values: [20, 80] } });
      const tipWith = (rotation) =>
        new Vector3(7, 8, 9).applyMatrix4(
          [
            ...[moved(p['Lcl Translation']), moved(p.RotationOffset), moved(p.RotationPivot)],
            ...[turned(p.PreRotation), turned(rotation, order), turned(p.PostRotation).invert()],
            ...[moved(p.RotationPivot, -1), moved(p.ScalingOffset), moved(p.ScalingPivot)],
            ...[new Matrix4().makeScale(2, 3, 0.5), moved(p.ScalingPivot, -1)],
          ].reduce((product, factor) => product.multiply(factor)),
        );
      const scene = read(fbx);
      expect(jointsAt(scene).tip).toEqual(near(tipWith([20, -35, 50]).toArray()));
      expect(jointsAt(scene, scene.clips[0], 0.5).tip).toEqual(near(tipWith([50, -35, 50]).toArray()));
    },
  );

  test('ignore a pre-rotation that is switched off', () => {
    const fbx = new FbxBuilder();
    fbx.model('node', 0n, { PreRotation: [90, 0, 0], RotationActive: 0 });
    expect(read(fbx).skeleton[0].rest.rotation).toEqual(near([0, 0, 0, 1]));
  });

  // The upper bone is scaled. The lower one starts 1 along its X, points along its Y, and is 1 long.
  test.each([
    ['along its own axes', 0, [2, 3, 1], [2, 2, 0]],
    ['along its own axes, when it mirrors', 0, [-2, 3, 1], [-2, -2, 0]],
    ['as a matrix', 1, [2, 3, 1], [2, 3, 0]],
    ['not at all', 2, [2, 3, 1], [2, 1, 0]],
    ['not at all, when it is even', 2, [4, 4, 4], [4, 1, 0]],
  ])("inherit a parent's scale %s, at rest and in a take", (_, InheritType, scale, tip) => {
    const build = (upperScale) => {
      const fbx = new FbxBuilder();
      const upper = fbx.model('upper', 0n, { 'Lcl Scaling': upperScale });
      const lower = fbx.model('lower', upper, {
        InheritType,
        'Lcl Translation': [1, 0, 0],
        'Lcl Rotation': [0, 0, 90],
      });
      fbx.model('tip', lower, { InheritType, 'Lcl Translation': [1, 0, 0] });
      const [X, Y, Z] = scale.map((value) => ({ times: [0, 1], values: [1, value] }));
      fbx.animate(fbx.take('grow'), upper, 'Lcl Scaling', { X, Y, Z });
      return read(fbx);
    };
    expect(jointsAt(build(scale)).tip).toEqual(near(tip));
    for (const scene of [build(scale), build([1, 1, 1])]) {
      expect(jointsAt(scene, scene.clips[0], 0).tip).toEqual(near([1, 1, 0]));
      expect(jointsAt(scene, scene.clips[0], 1).tip).toEqual(near(tip));
    }
  });

  test.each([
    ['Z-up', { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 }, 'z', [1, 1, 1]],
    ['left-handed Y-up', { FrontAxisSign: -1 }, 'y', [1, 1, -1]],
    ['left-handed Z-up', { UpAxis: 2, FrontAxis: 1 }, 'z', [1, -1, 1]],
    ['Y-down', { UpAxisSign: -1, FrontAxisSign: -1 }, 'y', [1, -1, -1]],
  ])('of a %s scene come out right-handed with up positive', (_, axes, up, signs) => {
    const [usual, scene] = [{}, axes].map((settings) => {
      const fbx = new FbxBuilder({ ...settings, UnitScaleFactor: 2.54 });
      const node = fbx.model('node', 0n, { 'Lcl Translation': [1, 2, 3], 'Lcl Rotation': [10, 20, 30] });
      fbx.model('tip', node, { 'Lcl Translation': [4, 5, 6] });
      const layer = fbx.take('move');
      for (const property of ['Lcl Translation', 'Lcl Rotation'])
        fbx.animate(layer, node, property, { Y: { times: [0, 1], values: [0, 70] } });
      return read(fbx);
    });
    const reversed = (position) => near(position.map((value, axis) => value * signs[axis]));
    expect(scene.space).toEqual({ up, handedness: 'right', cmPerUnit: 2.54, scaling: 'matrix' });
    expect(jointsAt(scene).tip).toEqual(reversed(jointsAt(usual).tip));
    expect(jointsAt(scene, scene.clips[0], 1).tip).toEqual(reversed(jointsAt(usual, usual.clips[0], 1).tip));
  });

  test('of one skeleton share a skin, whichever mesh or pose binds them', () => {
    const fbx = new FbxBuilder();
    const at = (x) => [list('d', moved([x, 0, 0]).toArray())];
    const bind = (joint, x) =>
      fbx.connect(joint, fbx.object('Deformer', '', 'Cluster', {}, [['TransformLink', at(x)]]));
    const hips = bind(fbx.model('hips', 0n, {}, 'Null'), 1);
    const toe = fbx.model('toe', bind(fbx.model('foot', hips), 2));
    fbx.object('Pose', '', 'BindPose', {}, [
      [
        'PoseNode',
        [],
        [
          ['Node', [toe]],
          ['Matrix', at(3)],
        ],
      ],
    ]);
    fbx.model('socket', hips);
    bind(fbx.model('horse'), 4);
    expect(
      read(fbx).skeleton.map(({ name, kind, skin, bind }) => [name, kind, skin, bind?.translation[0]]),
    ).toEqual([
      ['hips', 'joint', 0, 1],
      ['foot', 'joint', 0, 2],
      ['toe', 'joint', 0, 3],
      ['socket', 'joint', undefined, undefined],
      ['horse', 'joint', 1, 4],
    ]);
  });
});

describeWithData('real FBX files', () => {
  const read = (name) => readFbx(readFileSync(sharedData(`mocap/fbx/${name}.fbx`)));

  test('a HumanIK skeleton with a scale of 0.01 on joint after joint stands at human size', () => {
    const scene = read('maya_human_ik_7400_ascii');
    const heightCm = (name) => jointsAt(scene)[`Character1_${name}`][1] * scene.space.cmPerUnit;
    expect(heightCm('LeftFoot')).toBeLessThan(15);
    expect(heightCm('Head')).toBeGreaterThan(140);
    expect(heightCm('Head')).toBeLessThan(180);
    expect(scene.clips).toEqual([]);
  });

  test('takes on one timeline keep their spans, and both encodings agree', () => {
    const [ascii, binary] = ['ascii', 'binary'].map((encoding) =>
      read(`maya_game_sausage_7500_${encoding}_combined`),
    );
    expect(
      ascii.clips.map(({ name, tracks: [{ times }] }) => [name, times[0] * 24, times.at(-1) * 24]),
    ).toEqual([
      ['wiggle', ...near([1, 20])],
      ['spin', ...near([20, 40])],
      ['deform', ...near([40, 60])],
    ]);
    expect(jointsAt(ascii, ascii.clips[2], 2).joint4).toEqual(
      near(jointsAt(binary, binary.clips[2], 2).joint4),
    );
  });
});
