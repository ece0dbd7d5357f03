import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { validate } from '../../../bridge/validate.js';
import { addIkBonesRunSchema } from '../../../schemas/generated/add-ik-bones-run.js';
import { scratchCopy, takeforge } from '../../support/cli.js';
import { editGlb, readGltfFile } from '../../support/gltf-file.js';
import { degreesBetween, loadOracle, validatorErrors } from '../../support/oracle.js';
import { writeRunner } from '../../support/rigs.js';
import { describeWithData, sharedData } from '../../support/shared.js';

const SEVEN = [
  'ik_foot_root',
  'ik_foot_l',
  'ik_foot_r',
  'ik_hand_root',
  'ik_hand_gun',
  'ik_hand_l',
  'ik_hand_r',
];

const runner = () => writeRunner(undefined, { rootMotion: true });

/** Adds the bones, and checks with three.js that they follow and that nothing else moved. */
async function expectAdded(path, added, foot, hand) {
  const { json } = takeforge(['add-ik-bones', path, '--json']);
  const [{ output }] = validate(addIkBonesRunSchema, json).files as any;
  expect(json.files[0].added).toEqual(added);
  expect(await validatorErrors(output)).toEqual(await validatorErrors(path));

  const [old, grown] = [path, output].map((file) => readGltfFile(file).json);
  expect(grown.meshes).toEqual(old.meshes);
  const { joints } = grown.skins[0];
  expect(joints.slice(0, -added.length)).toEqual(old.skins[0].joints);
  expect(joints.slice(-added.length).map((node) => grown.nodes[node].name)).toEqual(added);

  const [before, after] = [await loadOracle(path), await loadOracle(output)];
  const poses = after.clips.slice(0, 3).flatMap((clip, at) =>
    clip
      .times()
      .slice(0, 12)
      .map((time) => [before.clip(at).pose(time), clip.pose(time)]),
  );
  for (const [was, is] of [[before.rest, after.rest], ...poses]) {
    expect(is(foot).position.distanceTo(was(foot).position)).toBeLessThan(1e-6);
    expect(is('ik_foot_l').position.distanceTo(is(foot).position)).toBeLessThan(1e-4);
    expect(degreesBetween(is('ik_hand_gun').rotation, is(hand).rotation)).toBeLessThan(0.1);
  }
  return output;
}

test('a rig gets the seven bones, baked in its clip', async () => {
  const path = editGlb(await runner(), (json) =>
    json.nodes.forEach((node) => (node.name = node.name?.replace('ik_', 'socket_'))),
  );
  expect(await expectAdded(path, SEVEN, 'foot_l', 'hand_r')).toMatch(/runner_IkBones\.glb$/);
});

test('on a rig with other names, the added bones pass check and sync-ik with no rules', async () => {
  const rename = (name) => name.replace('ik_', 'socket_').replace(/^(foot|hand)_(l|r)$/, '$1.$2');
  const path = editGlb(await runner(), (json) =>
    json.nodes.forEach((node) => (node.name = rename(node.name))),
  );
  const output = await expectAdded(path, SEVEN, 'foot.l', 'hand.r');
  expect(takeforge(['check', output, '--json']).json.summary.errors).toBe(0);
  expect(takeforge(['sync-ik', output, '--json']).json.files[0].clips[0].bones[0]).toMatchObject({
    driver: 'foot.l',
    state: 'in-sync',
  });
});

test('a rig that has them is left alone', async () => {
  const path = await runner();
  expect(takeforge(['add-ik-bones', path])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('nothing to add'),
  });
  expect(readdirSync(dirname(path))).toEqual(['runner.glb']);
});

describeWithData('real rigs', () => {
  test.each([
    ['mannequiny.glb', SEVEN, 'foot.l', 'hand.r'],
    ['CesiumMan-named.glb', ['root', ...SEVEN], 'leg_joint_L_3', 'Skeleton_arm_joint_R__3_'],
  ])('%s', (file, added, foot, hand) =>
    expectAdded(scratchCopy(sharedData(`rigs/${file}`)), added, foot, hand).then(() => {}),
  );

  test('a Mixamo-named rig then takes root motion and synced IK bones from a retarget', async () => {
    const [foot, hand] = ['mixamorig:LeftFoot', 'mixamorig:RightHand'];
    const target = await expectAdded(
      scratchCopy(sharedData('rigs/makehuman-mixamorig.glb')),
      ['root', ...SEVEN],
      foot,
      hand,
    );
    const { json } = takeforge([
      'retarget',
      sharedData('mocap/fbx/pab_run.fbx'),
      '--to',
      target,
      '--root-motion',
      'extract',
      '--json',
    ]);
    const pose = (await loadOracle(json.files[0].output)).clip(0).pose(0.6);
    expect(pose('root').position.z).toBeGreaterThan(2);
    expect(pose('ik_foot_l').position.distanceTo(pose(foot).position)).toBeLessThan(1e-4);
  });
});
