import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { patchFbx } from '../../../../bridge/formats/fbx/write/patch.js';
import { revise, unrevised } from '../../../../core/animation/revision.js';
import { sampleKeys } from '../../../../core/animation/sampling.js';
import * as quat from '../../../../core/math/quat.js';
import { IDENTITY } from '../../../../core/math/transform.js';
import { boneOf, curve, track, trimming } from '../../../support/clips.js';
import { near } from '../../../support/matchers.js';
import { measureSdkGap, playInTakeForge } from '../peers/agreement.js';
import { listPoses, measureGap, playInSdk } from '../peers/sdk.js';
import { refusalOf } from '../scenes.js';
import { custom, int, list } from './builder.js';
import { keyed, mannequin, parked, patched, ZEROS } from './parked.js';

const swing = (bone) =>
  track(bone, 'rotation', [0, 0.4], [...quat.IDENTITY, ...quat.fromAxisAngle([0.6, 0, 0.8], 2.5)]);
const valuesAt = (keys, ...times) => [...sampleKeys(keys, 1, Float64Array.from(times))];

/** Adds a skinned triangle with a blend shape, which `layer` keys from 0 to 96%. */
function addMesh({ fbx, ids }, layer) {
  const mesh = fbx.model('Body', 0n, { DefaultAttributeIndex: 0 }, 'Mesh');
  const corners = [
    ['Vertices', [list('d', [0, 0, 0, 1, 0, 0, 0, 1, 0])]],
    ['PolygonVertexIndex', [list('i', [0, 1, -3])]],
    ['GeometryVersion', [int(124)]],
  ];
  const geometry = fbx.connect(fbx.object('Geometry', 'Body', 'Mesh', {}, corners), mesh);
  const version = ['Version', [int(100)]];
  const shapes = fbx.connect(fbx.object('Deformer', 'Shapes', 'BlendShape', {}, [version]), geometry);
  const channel = fbx.connect(
    fbx.object('Deformer', 'Smile', 'BlendShapeChannel', { DeformPercent: 0 }, [
      version,
      ['DeformPercent', [0]],
      ['FullWeights', [list('d', [100])]],
    ]),
    shapes,
  );
  fbx.connect(
    fbx.object('Geometry', 'Smile', 'Shape', {}, [
      version,
      ['Indexes', [list('i', [0])]],
      ['Vertices', [list('d', [0, 0, 1])]],
    ]),
    channel,
  );
  fbx.animate(
    layer,
    channel,
    'DeformPercent',
    { DeformPercent: keyed((frame) => 8 * frame) },
    { DeformPercent: 0 },
  );
  const matrix = list('d', [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 90, 0, 1]);
  fbx.object('Pose', 'Bind', 'BindPose', {}, [
    ['Type', ['BindPose']],
    version,
    ['NbPoseNodes', [int(1)]],
    [
      'PoseNode',
      [],
      [
        ['Node', [ids.pelvis]],
        ['Matrix', [matrix]],
      ],
    ],
  ]);
}

/** Patches, and expects the FBX SDK to play each clip as the changes would make it in memory. */
function expectSdkToAgree(bytes, changes, frameRate: any = 30) {
  const { scene } = revise(unrevised(readFbx(bytes)), changes);
  const result = patched(bytes, changes);
  const played = playInSdk(result, frameRate);
  scene.clips.forEach((clip, index) => {
    const gap = measureSdkGap(scene, clip, played.clips[index], frameRate);
    expect(gap).toEqual({ cm: expect.closeTo(0, 2), degrees: expect.closeTo(0, 2) });
  });
  return { reread: readFbx(result), played };
}

describe.each(['binary', 'ascii'])('an FBX in %s', (encoding) => {
  const pivoted = {
    properties: (name) => (name === 'thigh_l' ? { RotationPivot: [3, 4, 5], PreRotation: [10, 20, 30] } : {}),
  };

  test('takes sparse, stepped and cubic tracks, and loses removed ones', () => {
    const bytes = parked(pivoted).fbx[encoding]();
    const at = (name) => boneOf(readFbx(bytes), name);
    const tracks = [
      swing(at('thigh_l')),
      track(at('foot_r'), 'translation', [0, 0.1, 0.3], [0, -80, 0, 5, -70, 0, 9, -60, 1], 'step'),
      track(
        at('pelvis'),
        'translation',
        [0, 0.4],
        [0, 0, 0, 0, 95, 0, 50, 90, 0, 0, -70, 0, 0, 80, 0, 0, 0, 0],
        'cubic',
      ),
    ];
    const { reread } = expectSdkToAgree(bytes, [
      { kind: 'replace-tracks', clip: 0, tracks },
      { kind: 'remove-tracks', clip: 0, tracks: [{ bone: at('hand_l'), channel: 'rotation' }] },
    ]);
    expect(reread.clips[0].tracks.filter(({ bone }) => bone === at('hand_l'))).toEqual([]);
  });

  test('keeps the motion of a rewritten bone outside the take', () => {
    const { fbx, move } = mannequin();
    move(fbx.take('Middle', [0.1, 0.3]));
    const bytes = fbx[encoding]();
    const tracks = [track(boneOf(readFbx(bytes), 'thigh_r'), 'rotation', [0.1], quat.IDENTITY)];
    const [was, is] = [bytes, patched(bytes, [{ kind: 'replace-tracks', clip: 0, tracks }])].map((file) =>
      listPoses(playInSdk(file).clips[0]),
    );
    const moved = was.map(
      (pose, frame) => measureGap([[pose.get('foot_r'), is[frame].get('foot_r')]]).cm > 0.001,
    );
    expect(moved.flatMap((hasMoved, frame) => (hasMoved ? frame : []))).toEqual([3, 4, 5, 6, 7, 8, 9]);
  });

  test('is trimmed with its layers, blend shapes and float curves', () => {
    const rig = parked({ properties: (name) => (name === 'root' ? { Speed: custom(0) } : {}) });
    addMesh(rig, rig.layer);
    rig.fbx.animate(rig.layer, rig.ids.root, 'Speed', { Speed: keyed((frame) => frame) }, { Speed: 0 });
    rig.fbx.animate(
      rig.fbx.layer(rig.layer.stack, { Weight: 50 }),
      rig.ids.pelvis,
      'Lcl Translation',
      { X: keyed((frame) => frame) },
      ZEROS,
    );
    const bytes = rig.fbx[encoding]();
    expect(readFbx(bytes).otherContent()).toEqual(['1 mesh', '1 blend shape', '1 blend shape curve']);
    const { reread, played } = expectSdkToAgree(bytes, [trimming(0.1, 0.3)]);
    expect(reread.clips[0].range).toEqual({ start: 0, end: expect.closeTo(0.2, 6) });
    expect([...played.clips[0].weights]).toEqual(near([0.24, 0.32, 0.4, 0.48, 0.56, 0.64, 0.72]));
    expect(valuesAt(reread.clips[0].curves[0], 0, 0.2)).toEqual(near([3, 9]));
  });

  test.each([60, 15, 30000 / 1001])('states a new rate of %d', (frameRate) => {
    const edit = trimming(0, 0.4, {
      frameRate,
      resample: true,
      seconds: Math.round(0.4 * frameRate) / frameRate,
    });
    const [clip] = readFbx(patched(parked().fbx[encoding](), [edit])).clips;
    expect(clip.frameRate).toBeCloseTo(frameRate, 6);
    expect(clip.tracks[0].times).toHaveLength(Math.round(0.4 * frameRate) + 1);
  });

  test('gains bones and a clip, which later changes may edit', () => {
    const rig = parked();
    addMesh(rig, rig.layer);
    const bytes = rig.fbx[encoding]();
    const opened = readFbx(bytes);
    const next = opened.skeleton.length;
    const rest = { ...IDENTITY, translation: [1, 2, 3], rotation: quat.fromAxisAngle([0, 1, 0], 1) };
    const bones = [
      { name: 'carrier', parent: 0, rest, kind: 'joint', adopts: [boneOf(opened, 'pelvis')] },
      { name: 'prop "ü"', parent: next, rest, kind: 'joint', declaredDriver: 'hand_r' },
    ];
    const { reread, played } = expectSdkToAgree(bytes, [
      { kind: 'add-bones', bones },
      { kind: 'replace-tracks', clip: 0, tracks: [swing(next)] },
      { kind: 'add-clip', clip: { name: 'Run', frameRate: 30, tracks: [swing(1)] } },
      { kind: 'replace-tracks', clip: 1, tracks: [swing(next + 1)] },
    ]);
    expect(played.parents.get('pelvis')).toBe('carrier');
    expect(reread.clips.map(({ name }) => name)).toEqual(['Run', 'Run 2']);
    expect(reread.skeleton[boneOf(reread, 'prop "ü"')]).toMatchObject({
      declaredDriver: 'hand_r',
      skin: 0,
    });
  });

  test('reads, sets and removes float curves', () => {
    const attributes = { Old: custom(0), Kept: custom(0), Unkeyed: custom(1), Switch: custom(0, 'Bool') };
    const { fbx, ids, layer } = parked({ properties: (name) => (name === 'pelvis' ? attributes : {}) });
    for (const name of ['Old', 'Kept', 'Switch'])
      fbx.animate(layer, ids.pelvis, name, { [name]: keyed(() => 1) }, { [name]: 0 });
    const bytes = fbx[encoding]();
    expect(readFbx(bytes).clips[0].curves.map(({ name }) => name)).toEqual(['Old', 'Kept']);
    expect(readFbx(bytes).otherContent()).toEqual(['1 other animated property']);

    const curves = [
      curve('FootLock_L', [0, 0.1, 0.4], [0, 1, 0], 'step'),
      curve('Unkeyed', [0, 0.4], [-5, 3]),
      curve('Smooth', [0, 0.4], [0, 0, 10, -10, 0, 0], 'cubic'),
    ];
    const { reread } = expectSdkToAgree(bytes, [{ kind: 'set-curves', clip: 0, curves, remove: ['Old'] }]);
    const found = Object.fromEntries(
      reread.clips[0].curves.map((each) => [each.name, valuesAt(each, 0, 0.2, 0.3)]),
    );
    expect(found).toEqual({
      Kept: [1, 1, 1],
      FootLock_L: [0, 1, 1],
      Unkeyed: near([-5, -1, 1]),
      Smooth: near([0, 1, 0.75]),
    });
    const reserved = [{ kind: 'set-curves', clip: 0, curves: [curve('Visibility', [0], [1])] }];
    expect(refusalOf(() => patched(bytes, reserved)).message).toMatch(/attribute called "Visibility"/);
  });

  test.each([false, true])('is the target of one clip, with mesh: %s', (mesh) => {
    const rig = parked(pivoted);
    addMesh(rig, rig.layer);
    rig.fbx.connect(rig.ids.root, rig.fbx.model('SKM_Hero', 0n, {}, 'Null'));
    rig.fbx.disconnect(rig.ids.root, 0n);
    const opened = readFbx(rig.fbx[encoding]());
    const clip: any = {
      name: 'Wave',
      frameRate: 24,
      tracks: [swing(boneOf(opened, 'thigh_l'))],
      markers: [{ name: 'L', seconds: 0 }],
    };
    const { parts, notes } = patchFbx(opened, [{ kind: 'add-clip', clip }], { mesh, ownClips: false });
    const [reread, played] = [readFbx(Buffer.concat(parts)), playInSdk(Buffer.concat(parts), 24)];

    expect(notes).toEqual([
      expect.stringMatching(/9.6 frames long at 24 fps.* 10,/),
      expect.stringMatching(/FBX holds no markers/),
    ]);
    expect(reread.clips).toMatchObject([
      { name: 'Wave', frameRate: 24, range: { start: 0, end: expect.closeTo(10 / 24, 6) } },
    ]);
    expect([played.meshCount, played.parents.get('root')]).toEqual(mesh ? [1, 'SKM_Hero'] : [0, undefined]);
    expect(measureSdkGap(opened, clip, played.clips[0], 24).cm).toBeLessThan(0.005);
    const joints = ({ skeleton }) =>
      skeleton.filter(({ kind }) => kind === 'joint').map(({ name, rest }) => ({ name, rest }));
    expect(joints(reread)).toEqual(joints(opened));
    expect(reread.skeleton[boneOf(reread, 'pelvis')].bind.translation).toEqual([0, 90, 0]);
    expect(reread.clips[0].tracks.filter(({ bone }) => bone === boneOf(reread, 'root'))).toHaveLength(3);
  });
});

// The SDK's converter cannot state the shear of these hierarchies, so the reader, which other tests check, is the judge.
test.each([
  [0, 0],
  [0, 1],
  [2, 2],
])(
  'bones under an uneven scale with inherit types %d and %d are written in their own terms',
  (ofLegs, ofOthers) => {
    const scales = { pelvis: [1, 1.5, 0.8], thigh_l: [1.2, 1, 1] };
    const bytes = parked({
      properties: (name) => ({
        InheritType: /^(thigh|foot)/.test(name) ? ofLegs : ofOthers,
        'Lcl Scaling': scales[name] ?? [1, 1, 1],
      }),
    }).fbx.binary();
    const opened = readFbx(bytes);
    const tracks = ['thigh_l', 'foot_l'].map((name) => swing(boneOf(opened, name)));
    const changes: any = [{ kind: 'replace-tracks', clip: 0, tracks }];
    const [wanted, found] = [revise(unrevised(opened), changes).scene, readFbx(patched(bytes, changes))].map(
      (scene) => playInTakeForge(scene, scene.clips[0]),
    );
    const gap = measureGap(
      wanted.flatMap((pose, frame) =>
        [...pose].map(([name, joint]) => [joint, found[frame].get(name)] as const),
      ),
    );
    expect(gap).toEqual({ cm: expect.closeTo(0, 2), degrees: expect.closeTo(0, 2) });
  },
);

test('a take on time code is written back at its own time', () => {
  const { fbx, ids } = mannequin();
  const X = keyed((frame) => frame);
  fbx.animate(
    fbx.take('Late', [36000, 36000.4]),
    ids.root,
    'Lcl Translation',
    { X: { ...X, times: X.times.map((time) => time + 36000) } },
    ZEROS,
  );
  const { clips, document } = readFbx(
    patched(fbx.binary(), [{ kind: 'replace-tracks', clip: 0, tracks: [swing(1)] }]),
  );
  expect(document.takes[0].origin).toBe(36000);
  expect([...clips[0].tracks[1].times]).toEqual([...clips[0].tracks[0].times]);
});
