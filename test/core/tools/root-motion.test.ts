import { foldRoot, repairInjected } from '../../../bench/locomotion/trials.js';
import { seeded } from '../../../bench/random.js';
import { runOnTake } from '../../../bench/run-tool.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import * as quat from '../../../core/math/quat.js';
import { ease } from '../../../core/math/series.js';
import * as vec3 from '../../../core/math/vec3.js';
import { scratchFolder, takeforge } from '../../support/cli.js';
import { rotationAbout } from '../../support/geometry.js';
import { near } from '../../support/matchers.js';
import { degreesBetween, loadOracle, validatorErrors } from '../../support/oracle.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { inUnreal, underArmature } from '../../support/spaces.js';
import { runner, standing, synced } from '../../support/takes.js';
import { keyed, listFaults, play, yaw } from './locomotion.js';

const rootMotion = (take, options = {}): Promise<any> => runOnTake('root-motion', take, options);
const run = (seconds = 0.8) => runner({ rootMotion: true, seconds });
/** A run of 208 cm along a quarter circle to the left. */
const arc = () =>
  keyed(run(), 'root', (_, u) => {
    const [radius, angle] = [2.08 / (Math.PI / 2), (u * Math.PI) / 2];
    return {
      translation: [radius * (1 - Math.cos(angle)), 0, radius * Math.sin(angle)],
      rotation: yaw(90 * u),
    };
  });
const turnOnTheSpot = (degrees) =>
  keyed(standing(2), 'root', (_, u) => ({ rotation: yaw(degrees * ease(u)) }));
const JOINTS = ['head', 'hand_l', 'foot_r', 'ball_l', 'ik_foot_l', 'ik_hand_gun'];

function expectSamePose(before, after) {
  const fromHips = (pose, name) =>
    pose(name)
      .position.clone()
      .sub(pose('pelvis').position)
      .applyQuaternion(pose('pelvis').rotation.clone().invert());
  const gaps = before.flatMap((pose, frame) =>
    JOINTS.map((name) => fromHips(pose, name).distanceTo(fromHips(after[frame], name))),
  );
  expect(100 * Math.max(...gaps)).toBeLessThan(0.01);
}

describe('extract', () => {
  test.each([
    ['a run', run],
    ['a run along an arc', arc],
    ['a turn on the spot', () => turnOnTheSpot(-180)],
  ])('gives %s the root that it was made with, and moves no joint', async (_, make) => {
    const original = synced(make());
    const { take } = await rootMotion(foldRoot(original));
    const [theirs, ours] = [await play(original), await play(take)];
    expectSamePose(theirs, ours);
    const [cm, degrees] = [
      ours.map((pose, frame) => 100 * pose('root').position.distanceTo(theirs[frame]('root').position)),
      ours.map((pose, frame) => degreesBetween(pose('root').rotation, theirs[frame]('root').rotation)),
    ];
    expect(Math.max(cm[0], cm.at(-1)!, degrees[0], degrees.at(-1)!)).toBeLessThan(0.1);
    expect(Math.max(...cm, ...degrees)).toBeLessThan(15);
    expect(new Analysis(take).loop).toMatchObject({ loops: true, gaps: [] });
    expect(listFaults(take).filter((code) => !listFaults(original).includes(code))).toEqual([]);
    expect((await rootMotion(take)).isChanged).toBe(false);
  });

  test.each([
    ['in Unreal', inUnreal],
    ['under a scaled armature', underArmature],
  ])('finds the same turn and travel %s', async (_, convert) => {
    const { report } = await rootMotion(convert(foldRoot(arc())));
    expect(report.after).toMatchObject({ turnDegrees: -90, heightCm: 0, startCm: 0 });
    expect(Math.abs(report.after.travelCm - 208)).toBeLessThan(8);
  });

  test('a strafe does not turn, though its hips face the way that it goes', async () => {
    const sideways = keyed(run(), 'root', ({ translation }) => ({ translation: [translation[2], 0, 0] }));
    const hips = keyed(sideways, 'pelvis', (own) => ({ rotation: quat.multiply(yaw(70), own.rotation) }));
    const strafe = keyed(hips, 'spine_01', (own) => ({ rotation: quat.multiply(yaw(-60), own.rotation) }));
    const end = (await play((await rootMotion(foldRoot(strafe))).take)).at(-1)('root');
    expect([...end.position.toArray(), end.rotation.y]).toEqual(
      [2.08, 0, 0, 0].map((value) => expect.closeTo(value, 3)),
    );
  });

  test.each([
    ['roll', vec3.X],
    ['cartwheel', vec3.Z],
    ['shoulder roll', vec3.normalize([1, 0.5, 0.5])],
    ['quick spin', vec3.Y],
  ])('a %s does not spin the root', async (_, axis) => {
    const roll = keyed(standing(1.5), 'pelvis', ({ translation }, u) => ({
      translation: vec3.add(translation, [0, 0, 3 * ease(u)]),
      rotation: rotationAbout(axis, 360 * ease(u)),
    }));
    const { rootPath, legCm } = new Analysis((await rootMotion(roll)).take);
    expect(Math.max(...rootPath!.yaws.map(Math.abs))).toBeLessThan(1e-4);
    expect(rootPath!.path[2].at(-1)! * legCm).toBeCloseTo(300, 0);
  });

  test('a look over the shoulder is no turn, and --no-turn leaves a real one on the hips', async () => {
    expect(
      (await rootMotion(keyed(standing(2), 'head', (_, u) => ({ rotation: yaw(80 * u) })))).isChanged,
    ).toBe(false);
    expect((await rootMotion(foldRoot(arc()), { turn: false })).report.after.turnDegrees).toBe(0);
  });

  test("a jump's height goes to the root only on request", async () => {
    const jump = keyed(standing(2), 'pelvis', ({ translation }, u) => ({
      translation: vec3.add(translation, [0, Math.max(0.5 - 16 * (u - 0.5) ** 2, 0), 0]),
    }));
    expect((await rootMotion(jump)).isChanged).toBe(false);
    expect(Math.abs((await rootMotion(jump, { height: true })).report.after.heightCm - 50)).toBeLessThan(2);
  });

  test('a capture that begins anywhere starts at the origin and goes straight ahead, unless its facing is kept', async () => {
    const away = keyed(run(), 'root', ({ translation }) => ({
      translation: vec3.add(quat.rotate(yaw(130), translation), [3, 0, -2]),
      rotation: yaw(130),
    }));
    const endOf = async (options) =>
      (await play((await rootMotion(foldRoot(away, false), options)).take)).at(-1)('root').position.toArray();
    expect(await endOf({})).toEqual(near([0, 0, 2.08], 2));
    expect(await endOf({ facing: 'keep' })).toEqual(near(quat.rotate(yaw(130), [0, 0, 2.08]), 2));
  });

  test("an animator's root is kept, and parked IK bones stay parked", async () => {
    const eased = keyed(run(2.4), 'root', (_, u) => ({ translation: [0, 0, 6 * ease(u)] }));
    expect([
      (await rootMotion(eased)).isChanged,
      (await rootMotion(eased, { refit: true })).isChanged,
    ]).toEqual([false, true]);
    const onHips = keyed(runner(), 'pelvis', ({ translation }, u) => ({
      translation: vec3.add(translation, [0, 0, 2.08 * u]),
    }));
    expect(listFaults((await rootMotion(onHips)).take)).toEqual(['ik-parked']);
  });
});

test('remove makes a turning run in place, and add gives it the speed of its feet or the one asked for', async () => {
  const original = synced(arc());
  const { take } = await rootMotion(foldRoot(original), { mode: 'remove' });
  const poses = await play(take);
  expectSamePose(await play(original), poses);
  expect(
    Math.max(...poses.map((pose) => Math.hypot(pose('pelvis').position.x, pose('pelvis').position.z))),
  ).toBeLessThan(0.15);
  expect(degreesBetween(poses[0]('pelvis').rotation, poses.at(-1)('pelvis').rotation)).toBeLessThan(0.01);

  const added = await rootMotion(synced(runner()), { mode: 'add' });
  expect(Math.abs(added.report.after.speedCmPerSecond - 260)).toBeLessThan(2);
  expect([listFaults(added.take), (await rootMotion(added.take, { mode: 'add' })).isChanged]).toEqual([
    [],
    false,
  ]);
  const { report } = await rootMotion(runner(), { mode: 'add', speed: 400 });
  expect([report.after.travelCm, report.notes]).toEqual([
    320,
    [expect.stringContaining('they slide at this speed')],
  ]);
  await expect(rootMotion(runner(), { speed: 400 })).rejects.toThrow('Use --mode add');
});

test('a node above the root that plays the hips is stilled, and the body that it lifted is set down', async () => {
  const rocking = keyed(underArmature(synced(standing(2))), 'Armature', (_, u) => ({
    translation: [0, 0.18, 0],
    rotation: rotationAbout(vec3.X, 0.5 + 12 * Math.max(1 - 5 * Math.abs(u - 0.5), 0)),
  }));
  const { take } = await rootMotion(rocking, { mode: 'level' });
  const poses = await play(take);
  expectSamePose(await play(rocking), poses);
  expect(
    Math.max(...poses.map((pose) => degreesBetween(pose('Armature').rotation, poses[0]('root').rotation))),
  ).toBeLessThan(0.01);
  expect(poses[0]('ball_l').position.y).toBeCloseTo((await play(standing(1)))[0]('ball_l').position.y, 2);
});

test.each(['root-tilt', 'root-height', 'root-offset', 'root-sway', 'root-motion-setting'] as const)(
  'the repair of %s clears it, brings no new warning, and then has nothing to do',
  async (code) => {
    const [random, results] = [seeded(3), [] as string[][]];
    for (const take of [runner({ seconds: 1.6 }), run(1.6), run(2.4), inUnreal(run(1.6)), standing(1)]) {
      const left = await repairInjected(code, synced(take), random);
      if (left) results.push(left);
    }
    expect([results.length > 0, results.flat()]).toEqual([true, []]);
  },
);

describeWithData('on a capture', () => {
  test('a root is added, once', async () => {
    const out = `${scratchFolder()}/walk.glb`;
    const { json } = takeforge([
      'root-motion',
      sharedData('mocap/cmu/02_01_walk.bvh'),
      '--out',
      out,
      '--json',
    ]);
    expect(json.files[0].clips[0].notes).toContain('Added the bone root above the hips.');
    expect(await validatorErrors(out)).toEqual([]);
    const [clip] = (await loadOracle(out)).clips;
    const [root, hips] = ['root', 'Hips'].map((name) => clip.pose(clip.times().at(-1))(name).position);
    expect([root.x, root.y, root.z > 3, hips.z]).toEqual([
      expect.closeTo(0, 3),
      expect.closeTo(0, 3),
      true,
      expect.closeTo(root.z, 1),
    ]);
    expect(takeforge(['root-motion', out, '--dry-run', '--json']).json.files[0].clips[0].status).toBe(
      'unchanged',
    );
  });
});
