import { join } from 'node:path';
import { scratchFolder } from '../../../support/cli.js';
import { track, trimming } from '../../../support/clips.js';
import { animation, build, buildFace, create, open, patch } from './files.js';

const HUMANOID = { humanBones: { hips: { node: 0 }, spine: { node: 1 }, leftEye: { node: 2 } } };
const TURN = track(1, 'rotation', [0, 1], [0, 0, 0, 1, 0, 1, 0, 0]);
const adding = (...tracks) => [{ kind: 'add-clip', clip: { name: 'New', tracks } }];
const named = (name) => ({ out: join(scratchFolder(), name) });

const vrma = (spineKeys = [0, 0.2, 0, 0, 0.2, 0]) =>
  build(
    (add) => ({
      scenes: [{ nodes: [0] }],
      nodes: [
        { name: 'Hips', children: [1] },
        { name: 'Spine', translation: [0, 0.2, 0], children: [2] },
        { name: 'Eye' },
      ],
      animations: [
        animation('Own', [[{ node: 1, path: 'translation' }, add('SCALAR', [0, 1]), add('VEC3', spineKeys)]]),
      ],
      extensionsUsed: ['VRMC_vrm_animation'],
      extensions: { VRMC_vrm_animation: { specVersion: '1.0', humanoid: HUMANOID } },
    }),
    'motion.vrma',
  );

const avatar = () =>
  buildFace('avatar.vrm', (json) => {
    delete json.animations;
    json.extensionsUsed = ['KHR_materials_unlit', 'VRMC_vrm', 'VRMC_node_constraint', 'VRMC_springBone'];
    json.extensions = {
      VRMC_vrm: {
        specVersion: '1.0',
        meta: { name: 'A' },
        expressions: {},
        humanoid: { humanBones: { hips: { node: 0 }, head: { node: 1 } } },
      },
      VRMC_springBone: { specVersion: '1.0' },
    };
    json.nodes[1].extensions = {
      VRMC_node_constraint: { specVersion: '1.0', constraint: { rotation: { source: 0 } } },
    };
  });

test('roles and constraints are read, and the reader says that it does not evaluate those', async () => {
  const { skeleton, notes, otherContent } = await open(avatar());
  expect(skeleton.map((bone) => [bone.declaredRole, bone.isConstrained])).toEqual([
    ['hips', undefined],
    ['head', true],
    [undefined, undefined],
  ]);
  expect(notes).toEqual([expect.stringMatching(/not evaluated.*"head"/)]);
  expect(otherContent()).toContain('its VRM data');
});

test.each(['x.vrm', 'x.vrma'])('%s is refused for a rig with no VRM data', async (name) => {
  await expect(create(await open(buildFace()), name)).rejects.toThrow(/Write a \.glb/);
  await expect(patch(buildFace(), [], named(name))).rejects.toThrow(/Write a \.glb/);
});

test('a .vrm is refused for an animation, and for an avatar without its mesh', async () => {
  await expect(patch(vrma(), [], named('x.vrm'))).rejects.toThrow(/is an avatar/);
  await expect(patch(avatar(), [], { mesh: false })).rejects.toThrow(/is an avatar/);
});

test('an added clip goes first, where players load it, while changes still number it last', async () => {
  const { path, notes } = await patch(vrma(), [
    ...adding(TURN),
    { kind: 'set-markers', clip: 1, markers: [{ name: 'M', seconds: 0 }] },
  ]);
  expect((await open(path)).clips.map(({ name, markers }) => [name, markers?.length])).toEqual([
    ['New', 1],
    ['Own', undefined],
  ]);
  expect(notes).toEqual([expect.stringContaining('first clip, which is now "New"')]);
});

test.each([
  ['translation', 'Spine', track(1, 'translation', [0, 1], [0, 0.2, 0, 0, 0.21, 0])],
  ['translation', 'Spine', track(1, 'translation', [0], [0, 0.3, 0])],
  ['scale', 'Hips', track(0, 'scale', [0], [2, 2, 2])],
  ['rotation', 'Eye', { ...TURN, bone: 2 }],
])('%s keys on %s are refused', async (channel, bone, forbidden) => {
  const message = `"${bone}" would get ${channel} keys`;
  await expect(patch(vrma(), adding(forbidden))).rejects.toThrow(message);
  await expect(patch(vrma(), [{ kind: 'replace-tracks', clip: 0, tracks: [forbidden] }])).rejects.toThrow(
    message,
  );
});

test('travel on a root above the hips gets a note, since players ignore it', async () => {
  const rooted = () =>
    build(
      () => ({
        scenes: [{ nodes: [0] }],
        nodes: [{ name: 'Root', children: [1] }, { name: 'Hips' }],
        extensionsUsed: ['VRMC_vrm_animation'],
        extensions: {
          VRMC_vrm_animation: { specVersion: '1.0', humanoid: { humanBones: { hips: { node: 1 } } } },
        },
      }),
      'rooted.vrma',
    );
  const travel = (bone) => adding(track(bone, 'translation', [0, 1], [0, 0, 0, 1, 0, 0]));
  expect((await patch(rooted(), travel(0))).notes).toEqual([expect.stringContaining('the motion of "Root"')]);
  expect((await patch(rooted(), travel(1))).notes).toEqual([]);
});

test('forbidden tracks that only hold the rest pose are dropped, and the hips may move', async () => {
  const hips = track(0, 'translation', [0, 1], [0, 0, 0, 1, 0, 0]);
  const { path } = await patch(
    vrma(),
    adding(hips, TURN, track(1, 'translation', [0], [0, 0.2, 0]), track(0, 'scale', [0], [1, 1, 1])),
  );
  expect((await open(path)).clips[0].tracks).toEqual([hips, TURN]);
});

test('a file that already breaks the rule can still be trimmed', async () => {
  const { path } = await patch(vrma([0, 0, 0, 0, 1, 0]), [trimming(0.5, 1)]);
  expect([...(await open(path)).clips[0].tracks[0].values]).toEqual([0, 0.5, 0, 0, 1, 0]);
});

test('a clip on a VRM 1 avatar can be written as a VRM animation', async () => {
  const { json } = await patch(avatar(), adding(TURN), named('motion.vrma'));
  expect(json.extensions).toEqual({
    VRMC_vrm_animation: {
      specVersion: '1.0',
      humanoid: { humanBones: { hips: { node: 0 }, head: { node: 1 } } },
    },
  });
  expect([json.extensionsUsed, json.meshes, json.animations.length]).toEqual([
    ['VRMC_vrm_animation'],
    undefined,
    1,
  ]);
});

test('a clip added to a .vrm comes with a warning that players ignore it', async () => {
  expect((await patch(avatar(), adding(TURN))).notes).toEqual([expect.stringContaining('write a .vrma')]);
});
