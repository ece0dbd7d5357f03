import { foldRoot, repairInjected } from '../../../bench/locomotion/trials.js';
import { seeded } from '../../../bench/random.js';
import { runOnTake } from '../../../bench/run-tool.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { rotationAbout } from '../../support/geometry.js';
import { degreesBetween } from '../../support/oracle.js';
import { describeWithData } from '../../support/shared.js';
import { inUnreal } from '../../support/spaces.js';
import { realTakes, runner, standing, synced } from '../../support/takes.js';
import { keyed, listFaults, play, yaw } from './locomotion.js';

const closeLoop = (take, options = {}): Promise<any> => runOnTake('close-loop', take, options);
const trimmed = async (take, frames) => (await runOnTake('trim', take, { frames })).take;
const run = (seconds = 0.8) => runner({ rootMotion: true, seconds });
const bent = (take, name, degreesAt) =>
  keyed(take, name, (own, u) => ({
    rotation: quat.multiply(own.rotation, rotationAbout(vec3.X, degreesAt(u))),
  }));

/** By three.js: how far any bone ends from its first pose, as the hips see it, and how far the hips end from their height. */
function measureSeam(take, poses) {
  const [first, last] = [poses[0], poses.at(-1)].map((pose) =>
    take.skeleton
      .filter(({ name }) => !/root$/.test(name))
      .map(({ name }) => {
        const back = pose('pelvis').rotation.clone().invert();
        const place = pose(name).position.clone().sub(pose('pelvis').position).applyQuaternion(back);
        return { place, turn: back.multiply(pose(name).rotation) };
      }),
  );
  const rise = Math.abs(poses[0]('pelvis').position.y - poses.at(-1)('pelvis').position.y);
  return {
    degrees: Math.max(...first.map(({ turn }, at) => degreesBetween(turn, last[at].turn))),
    cm: 100 * Math.max(rise, ...first.map(({ place }, at) => place.distanceTo(last[at].place))),
  };
}

/** By three.js: the level path of the balls, in centimetres, over the steps on which the clean run holds them still. */
function measureSlide(clean, poses) {
  const step = (list, name, frame) => {
    const { x, z } = list[frame](name)
      .position.clone()
      .sub(list[frame - 1](name).position);
    return 100 * Math.hypot(x, z);
  };
  const frames = [...poses.keys()].slice(1);
  const slides = ['ball_l', 'ball_r'].flatMap((name) =>
    frames.filter((frame) => step(clean, name, frame) < 0.01).map((frame) => step(poses, name, frame)),
  );
  expect(slides.length).toBeGreaterThan(4);
  return slides.reduce((a, b) => a + b);
}

test.each([
  ['a thigh that drifts', () => bent(run(), 'thigh_l', (u) => 15 * u)],
  [
    'hips that tip and sink',
    () =>
      keyed(
        bent(run(), 'pelvis', (u) => 8 * u),
        'pelvis',
        (own, u) => ({ translation: vec3.add(own.translation, [0.03 * u, -0.03 * u, 0]) }),
      ),
  ],
  ['a run that is cut short', () => trimmed(run(), '0-21')],
  ['the same, with its travel on the hips', async () => foldRoot(await trimmed(run(), '0-21'))],
])('%s is closed, with its travel, no new slide and its IK bones in sync', async (_, make) => {
  const open = synced(await make());
  const { take } = await closeLoop(open);
  const [clean, before, after] = [await play(run()), await play(open), await play(take)];
  expect(Math.max(...Object.values(measureSeam(open, before)))).toBeGreaterThan(2);
  const { degrees, cm } = measureSeam(take, after);
  expect(degrees).toBeLessThan(0.1);
  expect(cm).toBeLessThan(0.01);
  const travel = (poses) => poses.at(-1)('pelvis').position.z - poses[0]('pelvis').position.z;
  expect([after.length, travel(after)]).toEqual([before.length, expect.closeTo(travel(before), 1)]);
  expect(after.at(-1)('root').position.z).toBeCloseTo(before.at(-1)('root').position.z, 5);
  expect(measureSlide(clean, after)).toBeLessThan(measureSlide(clean, before) + 1);
  expect(listFaults(take)).toEqual([]);
  expect((await closeLoop(take)).isChanged).toBe(false);
});

test('IK hands stay on the hands under a gun bone that has an offset and a seam of its own', async () => {
  const gun = keyed(synced(run()), 'ik_hand_gun', ({ translation }, u) => ({
    translation: vec3.add(translation, [0.05 + 0.08 * u, 0, 0]),
  }));
  const hands = ['l', 'r'].map((side) => ({ bone: `ik_hand_${side}`, driver: `hand_${side}` }));
  const open = (await runOnTake('sync-ik', gun, { rules: hands })).take;
  const poses = await play((await closeLoop(open)).take);
  const gap = (pose, bone, driver) => 100 * pose(bone).position.distanceTo(pose(driver).position);
  for (const pose of poses) {
    for (const { bone, driver } of hands) expect(gap(pose, bone, driver)).toBeLessThan(0.01);
    expect(gap(pose, 'ik_hand_gun', 'hand_r')).toBeGreaterThan(4);
  }
  expect(measureSeam(open, poses).cm).toBeLessThan(0.01);
});

test('IK hands that drift with their gun bone are closed with it', async () => {
  const open = keyed(synced(run()), 'ik_hand_gun', ({ translation }, u) => ({
    translation: vec3.add(translation, [0.05 + 0.08 * u, 0, 0]),
  }));
  const { take } = await closeLoop(open);
  expect(measureSeam(take, await play(take)).cm).toBeLessThan(0.01);
  expect((await closeLoop(take)).isChanged).toBe(false);
});

test('a closed cycle is left alone, and so is a turn or a climb that is on the hips', async () => {
  const turning = keyed(run(), 'root', (_, u) => ({ rotation: yaw(60 * u) }));
  const climbing = keyed(run(), 'root', ({ translation }, u) => ({
    translation: vec3.add(translation, [0, 0.4 * u, 0]),
  }));
  for (const take of [run(), inUnreal(runner()), foldRoot(climbing)])
    expect((await closeLoop(take)).report.status).toBe('unchanged');
  expect((await closeLoop(foldRoot(turning))).report.before).toMatchObject({ degrees: 0, cm: 0 });
  expect(new Analysis(foldRoot(climbing)).loop.gaps).toEqual([]);
});

test('a bounce at the seam is rounded, and never overshoots', async () => {
  const { take, report } = await closeLoop(
    bent(standing(1), 'lowerarm_l', (u) => 60 * Math.sin(Math.PI * u)),
  );
  const { playback } = new Analysis(take);
  const local = playback.local(take.skeleton.findIndex(({ name }) => name === 'lowerarm_l'));
  const angles = Array.from(
    playback.times,
    (_, frame) => (2 * Math.asin(local[10 * frame + 3]) * 180) / Math.PI,
  );
  expect(report.before.degreesPerSecond).toBeGreaterThan(300);
  expect(Math.min(...angles)).toBeGreaterThan(-1e-3);
  expect(30 * (angles[1] + angles.at(-2)!)).toBeLessThan(40);
});

test('one stray last key is replaced, and a last frame that was left out is added', async () => {
  const clean = await play(run());
  for (const open of [bent(run(), 'lowerarm_r', (u) => (u === 1 ? 25 : 0)), await trimmed(run(), '0-23')]) {
    const poses = await play((await closeLoop(open)).take);
    expect(poses).toHaveLength(25);
    const gaps = poses.map((pose, frame) =>
      degreesBetween(pose('hand_r').rotation, clean[frame]('hand_r').rotation),
    );
    expect(Math.max(...gaps)).toBeLessThan(0.5);
  }
});

test('--find takes one stride out of a longer run, and its root still starts at the origin', async () => {
  const { take, report } = await closeLoop(synced(await trimmed(run(3.2), '5-90')), { find: true });
  expect(report.cycle.seconds).toBeCloseTo(0.8, 3);
  const poses = await play(take);
  expect([poses[0], poses.at(-1)].map((pose) => pose('root').position.z)).toEqual([
    expect.closeTo(0, 4),
    expect.closeTo(2.08, 3),
  ]);
  expect([listFaults(take), (await closeLoop(take, { find: true })).isChanged]).toEqual([[], false]);
  await expect(closeLoop(take, { find: true, shortest: 2 })).rejects.toThrow('holds no cycle of 2 to 4 s');
});

test('a clip that is stated not to loop is skipped', async () => {
  const { report, isChanged } = await closeLoop(await trimmed(run(), '0-15'), { loop: 'no' });
  expect([report.status, isChanged]).toEqual(['skipped', false]);
});

describeWithData("on an artist's clips", () => {
  test.each(['loop-seam', 'loop-velocity'] as const)(
    'the repair of %s clears it and brings no new warning',
    async (code) => {
      const [random, results] = [seeded(3), [] as string[][]];
      const takes = (await realTakes('parked/library.glb')).filter(({ clip }) =>
        /^(Walk|Idle|Crouch_Fwd|Push)_Loop/.test(clip.name),
      );
      for (const take of takes) {
        const left = await repairInjected(code, synced(take), random);
        if (left) results.push(left);
      }
      expect([results.length > 1, results.flat()]).toEqual([true, []]);
    },
  );
});

test('a take that is too long to hold whole is closed, and keeps its middle', async () => {
  const open = synced(await trimmed(runner({ rootMotion: true, seconds: 72, frameRate: 120 }), '0-8630'));
  const { take, report } = await closeLoop(open);
  expect(report.before.degrees).toBeGreaterThan(2);
  expect(report.after.degrees).toBeLessThan(0.1);
  const [was, is] = [open, take].map((each) => new Analysis(each).paths.left.ball);
  for (const axis of [0, 1, 2]) expect(is[axis][4000]).toBeCloseTo(was[axis][4000], 3);
});
