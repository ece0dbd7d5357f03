import { roundTripCm } from '../../../bench/foot-lock/round-trip.js';
import { withTracks } from '../../../core/animation/clip.js';
import { applyEdits } from '../../../core/animation/transaction.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import { valueAt, withKey } from '../../../core/solvers/leg/curves.js';
import { bakeControls, poseFrame } from '../../../core/tools/leg-bake/bake.js';
import { pathOf } from '../../support/poses.js';
import { describeWithData } from '../../support/shared.js';
import { HOSTS, UNREAL } from '../../support/spaces.js';
import { realTakes, runner, standing } from '../../support/takes.js';
import { biped } from '../solvers/biped.js';

const baked = (take, controls, body = describeBody(take)) =>
  applyEdits(take, bakeControls(take, body, { version: 1, ...controls }).edits);

describe.each(HOSTS)('in %s', (_, convert) => {
  test.each([0, 0.5, 1])('extract and bake give the clip back at blend %d', (blend) => {
    const take = convert(runner({ rootMotion: true }));
    expect(roundTripCm(take, describeBody(take), blend)).toBeLessThan(0.05);
  });

  test('a constant roll lifts the heel and leaves the ball', () => {
    const take = convert(standing(1));
    const rolled = baked(take, { left: { roll: 20 } });
    expect(pathOf(rolled, 'ball_l')[9].distanceTo(pathOf(take, 'ball_l')[9])).toBeLessThan(0.001);
    expect(pathOf(rolled, 'foot_l')[9].distanceTo(pathOf(take, 'foot_l')[9])).toBeCloseTo(
      2 * Math.hypot(14, 5.5) * Math.sin(Math.PI / 18),
      2,
    );
    expect(pathOf(rolled, 'ik_foot_l')[9].distanceTo(pathOf(rolled, 'foot_l')[9])).toBeLessThan(0.01);
  });
});

test('controls that are left out follow the clip', () => {
  const take = runner();
  expect(bakeControls(take, describeBody(take), { version: 1 }).report.bones).toEqual([]);
});

test('the pelvis moves under planted feet, and a hip offset moves one hip', () => {
  const take = standing(1);
  const moved = baked(take, { pelvis: { offset: [3, -20, 0] }, left: { hipOffset: [0, 0, 2] } });
  const shift = (name) =>
    pathOf(moved, name)[0]
      .sub(pathOf(take, name)[0])
      .toArray()
      .map((cm) => Math.round(cm * 100) / 100 + 0);
  expect(['head', 'thigh_r', 'thigh_l', 'foot_l', 'foot_r'].map(shift)).toEqual([
    [3, -20, 0],
    [3, -20, 0],
    [3, -20, 2],
    [0, 0, 0],
    [0, 0, 0],
  ]);
});

test('a stretched leg with twist bones in its chain reaches its target', () => {
  const { take, body } = biped({ space: UNREAL, twistBones: true });
  const reached = baked(take, { left: { target: [10, 60, -5] } }, body);
  expect(pathOf(reached, 'foot_l')[0].distanceTo({ x: 10, y: 60, z: -5 } as any)).toBeLessThan(0.01);
});

test('a helper bone takes the hip without its twist', () => {
  const { take, body } = biped();
  const { tracks } = baked(take, { left: { thighTwist: 40, hipUnrollBone: 'HELPER_L' } }, body).clip;
  const helper = take.skeleton.findIndex(({ name }) => name === 'helper_l');
  expect(tracks.filter(({ bone }) => bone === helper).map(({ channel }) => channel)).toEqual(['rotation']);
  expect(() => baked(take, { left: { hipUnrollBone: 'calf_l' } }, body)).toThrow(
    /left.hipUnrollBone names "calf_l", which carries the leg/,
  );
  expect(() => baked(take, { left: { hipUnrollBone: 'none' } }, body)).toThrow(/which the rig lacks/);
});

test('a switch in the file moves nothing at its time, and hands the leg over from then on', () => {
  const take = standing(2);
  const left = {
    offset: {
      keys: [
        [0, [0, 0, 0]],
        [2, [0, 30, 20]],
      ],
    },
    roll: 10,
  };
  const [ik, switched] = [left, { ...left, switch: [{ time: 1, to: 'fk' }] }].map((each) =>
    pathOf(baked(take, { left: each }), 'ball_l'),
  );
  expect(switched[30].distanceTo(ik[30])).toBeLessThan(0.01);
  expect(switched[60].distanceTo(ik[30])).toBeLessThan(0.01);
  const back = pathOf(
    baked(take, {
      left: {
        ...left,
        switch: [
          { time: 1, to: 'fk' },
          { time: 1.5, to: 'ik' },
        ],
      },
    }),
    'ball_l',
  );
  expect(back[45].distanceTo(ik[30])).toBeLessThan(0.01);
  expect(back[60].distanceTo(ik[45])).toBeLessThan(0.01);
});

test('keys past the end lengthen the clip by whole frames', () => {
  const take = standing(1);
  expect(
    bakeControls(take, describeBody(take), {
      version: 1,
      left: {
        roll: {
          keys: [
            [0, 0],
            [1.99, 30],
          ],
        },
      },
    }).report.keys,
  ).toBe(61);
});

test('they also lengthen a clip that states its range, as an FBX take does', () => {
  const take = standing(1);
  const keys = [0, 2].map((seconds) => [seconds, 15 * seconds]);
  const [stated, plain] = [{ ...take, clip: { ...take.clip, range: { start: 0, end: 1 } } }, take].map(
    (each) => baked(each, { left: { roll: { keys } } }),
  );
  expect(stated.clip.range).toEqual({ start: 0, end: 2 });
  const [found, wanted] = [stated, plain].map((each) => pathOf(each, 'foot_l'));
  expect(found).toHaveLength(61);
  expect(Math.max(...found.map((at, frame) => at.distanceTo(wanted[frame])))).toBeLessThan(0.001);
});

test('one posed frame is that frame of the bake', () => {
  const take = runner();
  const file: any = { version: 1, right: { bank: 15, twist: withKey(withKey(undefined, 0.6, 30), 0, 0) } };
  const { tracks, controls } = poseFrame(take, describeBody(take), file, 0.3);
  expect(controls.right.twist).toBeCloseTo(15);
  const at = (each) => pathOf(each, 'calf_r', Float32Array.of(0.3))[0];
  expect(at({ ...take, clip: withTracks(take.clip, tracks) }).distanceTo(at(baked(take, file)))).toBeLessThan(
    0.01,
  );
});

test('curves step, run straight, or ease without overshooting', () => {
  const keys: any = [
    [0, 0],
    [0.0667, 10],
    [1, 11],
    [2, 0],
  ];
  expect([-1, 0.05, 2 / 30, 5].map((time) => valueAt({ keys, interpolation: 'step' }, time))).toEqual([
    0, 0, 10, 0,
  ]);
  expect(valueAt({ keys }, 1.25)).toBeCloseTo(8.25);
  const smooth = Array.from(
    { length: 201 },
    (_, i) => valueAt({ keys, interpolation: 'smooth' }, i / 100) as number,
  );
  expect([Math.min(...smooth), Math.max(...smooth)]).toEqual([0, 11]);
  expect(smooth[199]).toBeLessThan(0.01);
});

test.each([
  [{ left: { blend: 2 } }, 'left.blend is 2. Keep it from 0 to 1.'],
  [
    {
      right: {
        bank: {
          keys: [
            [0, 0],
            [1, -120],
          ],
        },
      },
    },
    'right.bank is -120. Keep it from -90 to 90.',
  ],
  [{ pelvis: { offset: [0, 1e300, 0] } }, 'pelvis.offset is 1e+300'],
  [
    {
      left: {
        roll: {
          keys: [
            [1, 0],
            [0.5, 1],
          ],
        },
      },
    },
    'left.roll has a key at 0.5 s after one at 1 s',
  ],
  [{ left: { roll: { keys: [[1e9, 0]] } } }, 'Give times in seconds'],
])('refuses %j', (controls, message) => {
  expect(() => baked(standing(1), controls)).toThrow(message);
});

describeWithData('real clips come back within 0.05 cm, onto frozen legs', () => {
  test.each([
    ['parked/mocap-run.glb', undefined],
    ['parked/library.glb', 'Roll_RM'],
    ['rigs/kaykit-knight.glb', 'Running_A'],
    ['rigs/mannequiny.glb', 'run'],
    ['mocap/cmu/09_01_run.bvh', undefined],
    ['mocap/fbx/pab_run.fbx', undefined],
    ['mocap/fbx/pab_walk.fbx', undefined],
  ])('%s %s', async (file, clip) => {
    const [take] = await realTakes(file, clip);
    expect(Math.max(...[0, 1].map((blend) => roundTripCm(take, describeBody(take), blend)))).toBeLessThan(
      0.05,
    );
  });
});
