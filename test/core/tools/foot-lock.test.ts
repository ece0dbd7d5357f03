import { thinned, travelVelocity, withBodyMoved, withTravelScaled } from '../../../bench/foot-lock/faults.js';
import { playLegs } from '../../../bench/foot-lock/judge.js';
import { shareRemoved, slideIncrease, tryLock } from '../../../bench/foot-lock/trial.js';
import { bakeTimes } from '../../../core/animation/timeline.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import * as vec3 from '../../../core/math/vec3.js';
import { check } from '../../../core/checks/check.js';
import { footLock, footLockBones } from '../../../core/solvers/foot-lock/foot-lock.js';
import { mapTracks, track } from '../../support/clips.js';
import { pathOf } from '../../support/poses.js';
import { describeWithData } from '../../support/shared.js';
import { aheadOf, HOSTS } from '../../support/spaces.js';
import { locked, realTakes, runner, sliding, standing } from '../../support/takes.js';

const spread = (path) => Math.max(...path.map((point) => point.distanceTo(path[0])));
const written = (take, options = {}) =>
  footLock(take, { syncIk: false, ...options }).edits.flatMap(({ tracks }) =>
    tracks.map((track) => `${take.skeleton[track.bone].name}.${track.channel}`),
  );

function expectRepaired(trial) {
  expect(shareRemoved(trial)).toBeGreaterThan(0.9);
  expect(shareRemoved(trial)).toBeLessThan(Infinity);
  expect(trial.harm.sinkCm).toBeLessThan(0.5);
  expect(trial.harm.heightCm).toBeLessThan(0.5);
  expect(trial.harm.kneeAccelerationShare).toBeLessThan(1);
  expect(trial.harm.lengthCm).toBeLessThan(0.001);
}

describe.each(HOSTS)('in %s', (_, convert) => {
  test.each([0.85, 1.15])('a run whose travel is scaled by %d is locked, and still loops', (scale) => {
    const take = convert(runner({ rootMotion: true }));
    const body = describeBody(take);
    const trial = tryLock(take, withTravelScaled(take, body, scale), body);
    expectRepaired(trial);
    expect(trial.report).toMatchObject({
      status: 'locked',
      loops: true,
      inPlace: false,
      slideCmPerSecond: { after: 0 },
    });
    expect(trial.harm.seamCm).toBeLessThan(0.001);
  });

  test('a run in place is fitted to a given speed', () => {
    const take = convert(runner());
    const body = describeBody(take);
    const trial = tryLock(take, take, body, vec3.scale(aheadOf(take), -260 / take.space.cmPerUnit), {
      speedCmPerSecond: 300,
    });
    expectRepaired(trial);
    expect(trial.report.groundSpeedCmPerSecond).toBe(300);
  });
});

test('it writes only the legs and the height of the pelvis, and keeps the turn of the feet', () => {
  const take = sliding(1.3);
  const legs = ['thigh', 'calf', 'foot'].flatMap((name) => [`${name}_l.rotation`, `${name}_r.rotation`]);
  expect(written(take).sort()).toEqual([...legs, 'pelvis.translation'].sort());
  const after = locked(take);
  const [pelvis, lowered] = [take, after].map((each) => pathOf(each, 'pelvis'));
  pelvis.forEach(({ x, y, z }, i) => {
    expect(Math.hypot(lowered[i].x - x, lowered[i].z - z)).toBeLessThan(1e-3);
    expect(lowered[i].y).toBeLessThan(y + 1e-3);
  });
  const [foot, held] = [take, after].map((each) =>
    pathOf(each, 'ball_l').map((ball, i) => ball.sub(pathOf(each, 'foot_l')[i])),
  );
  foot.forEach((along, i) => expect(held[i].distanceTo(along)).toBeLessThan(1e-3));
});

test('stretch lengthens the legs by at most 5%, in place of lowering the pelvis', () => {
  const take = sliding(1.3);
  const [plain, stretched] = [false, true].map((stretch) => footLock(take, { stretch }).report);
  expect(stretched.pelvisDropCm).toBeLessThan(plain.pelvisDropCm - 1);
  expect(stretched.slideCmPerSecond.after).toBeLessThan(0.1);
  const [{ joints }] = playLegs(locked(take, { stretch: true }), describeBody(take), bakeTimes(take.clip));
  const longest = Math.max(...joints.knee.map((knee, i) => knee.distanceTo(joints.hip[i]))) / 43;
  expect(longest).toBeGreaterThan(1.01);
  expect(longest).toBeLessThan(1.0501);
});

test('IK bones are synced last, unless that is turned off', () => {
  const take = sliding(1.15);
  const after = locked(take);
  pathOf(after, 'foot_l').forEach((foot, i) =>
    expect(pathOf(after, 'ik_foot_l')[i].distanceTo(foot)).toBeLessThan(0.01),
  );
  expect(footLock(take, { syncIk: false }).report.ikBones).toEqual([]);
});

test('the bones that it says it reads are enough, and it writes no others than it says', () => {
  const take = sliding(1.3);
  const { reads, writes } = footLockBones(take);
  const exported = {
    ...take,
    clip: { ...take.clip, tracks: take.clip.tracks.filter((track) => reads.includes(track.bone)) },
  };
  const [{ tracks }] = footLock(exported).edits;
  expect(tracks).toEqual(footLock(take).edits[0].tracks);
  expect(writes).toEqual(expect.arrayContaining(tracks.map((track) => track.bone)));
  for (const { times } of tracks) expect([...times]).toEqual([...take.clip.tracks[0].times]);
});

test('feet that are still, and a one-key pose, give no edits', () => {
  expect(footLock(standing(1), { syncIk: false })).toMatchObject({ edits: [], report: { status: 'still' } });
  expect(footLock(standing(0), { syncIk: false })).toMatchObject({
    edits: [],
    report: { status: 'no-contacts' },
  });
});

test('an idle whose feet sway and bob with its body is held in its first pose', () => {
  const take = standing(4, {
    root: (time) => ({
      translation: [0.04 * Math.sin(Math.PI * time), 0.015 * Math.sin((Math.PI * time) / 2), 0],
    }),
  });
  const ball = pathOf(locked(take), 'ball_l');
  expect(spread(ball)).toBeLessThan(0.05);
  expect(ball[0].distanceTo(pathOf(take, 'ball_l')[0])).toBeLessThan(0.05);
});

test('a foot that turns on its ball or on its heel goes on turning there', () => {
  for (const pivot of [0.14, -0.056]) {
    const turn = (time) => {
      const angle = 0.9 * Math.sin((Math.PI * time) / 2) ** 2;
      const [x, z] = [0.1, pivot];
      const translation = [
        x - x * Math.cos(angle) - z * Math.sin(angle),
        0,
        z + x * Math.sin(angle) - z * Math.cos(angle),
      ];
      return { translation, rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] };
    };
    const take = standing(2, { root: turn });
    const [was, now] = [take, locked(take)].map((each) => pathOf(each, 'ball_l'));
    expect(Math.max(...was.map((point, i) => point.distanceTo(now[i])))).toBeLessThan(1);
  }
});

test('an idle that drifts is held, with a note that it no longer loops', () => {
  const take = standing(3, { root: (time) => ({ translation: [0.06 * time, 0, 0] }) });
  expect(spread(pathOf(locked(take), 'ball_l'))).toBeLessThan(0.05);
  expect(footLock(take, { syncIk: false }).report).toMatchObject({
    loops: false,
    notes: [expect.stringMatching(/remove the drift/)],
  });
});

test('a quick skid of both feet is held', () => {
  const skid = (time) => (time > 1 && time < 1.5 ? 0.1 * Math.sin(2 * Math.PI * (time - 1)) ** 2 : 0);
  const take = standing(3, { root: (time) => ({ translation: [skid(time), 0, 0] }) });
  expect(spread(pathOf(locked(take), 'ball_r'))).toBeLessThan(0.05);
});

test('a glide is left alone, with a note', () => {
  const take = standing(4, {
    root: (time) => ({ translation: [0.32 * Math.sin((Math.PI * time) / 4) ** 2, 0, 0] }),
  });
  const { edits, report } = footLock(take, { syncIk: false });
  expect(edits).toEqual([]);
  expect(report.notes[0]).toMatch(/left foot slides too far to be held.*0 to 4 s/);
});

test('a run that circles still loops, turned by its cycle', () => {
  const take = runner({ rootMotion: true });
  const [{ times }] = take.clip.tracks;
  const angles = Array.from(times, (time: number) => 0.4 * time);
  const tracks = [
    ...take.clip.tracks.filter((each) => each.bone !== 0),
    track(
      0,
      'rotation',
      times,
      angles.map((a) => [0, Math.sin(a / 2), 0, Math.cos(a / 2)]),
    ),
    track(
      0,
      'translation',
      times,
      angles.map((a) => [7 * (1 - Math.cos(a)), 0, 7 * Math.sin(a)]),
    ),
  ];
  const { report, edits } = footLock({ ...take, clip: { ...take.clip, tracks } }, { syncIk: false });
  expect(report).toMatchObject({ loops: true, status: 'locked' });
  expect(report.slideCmPerSecond.after).toBeLessThan(0.1);
  for (const { values, channel } of edits[0].tracks) {
    const width = channel === 'rotation' ? 4 : 3;
    values
      .slice(0, width)
      .forEach((value, i) => expect(values[values.length - width + i]).toBeCloseTo(value, 4));
  }
});

test('a rig with no ball joints is locked at the place where they would be', () => {
  const take = sliding(1.15);
  const skeleton = take.skeleton.map((each) =>
    each.name.startsWith('ball') ? { ...each, name: 'marker', kind: 'object' } : each,
  );
  const body = describeBody(take);
  const legs = Object.fromEntries(
    Object.entries(body.legs).map(([side, leg]) => [side, { ...leg, ball: undefined }]),
  );
  const { slideCmPerSecond } = footLock({ ...take, skeleton }, { body: { ...body, legs } as any }).report;
  expect(slideCmPerSecond.before).toBeGreaterThan(30);
  expect(slideCmPerSecond.after).toBeLessThan(0.1);
});

test('a take longer than one window is locked throughout, with no sign flip in its keys', () => {
  const { report, edits } = footLock(sliding(1.15, { seconds: 68.2, frameRate: 120 }), { syncIk: false });
  expect(
    Math.max(...report.contacts.filter(({ part }) => part === 'ball').map((c) => c.slideCmPerSecond.after)),
  ).toBeLessThan(0.5);
  for (const { values } of edits[0].tracks.filter(({ channel }) => channel === 'rotation')) {
    expect(values.every((value, i) => i < 4 || Math.abs(value - values[i - 4]) < 0.2)).toBe(true);
  }
});

test('a stepped run stays stepped on its own keys, and one baked on twos is not torn', () => {
  const stepped = mapTracks(thinned(sliding(1.15), 2), () => ({ interpolation: 'step' }));
  const { edits, report } = footLock(stepped, { syncIk: false });
  expect(report.slideCmPerSecond.after).toBeLessThan(0.1);
  expect(
    new Set(edits[0].tracks.map(({ interpolation, times }) => `${interpolation} ${times.length}`)),
  ).toEqual(new Set(['step 13']));
  expect(footLock(thinned(stepped, 1)).report.footShiftCm).toBeLessThan(10);
});

test('a speed that is no speed is refused, and one for a clip that travels gets a note', () => {
  expect(() => footLock(runner(), { speedCmPerSecond: 0 })).toThrow(/above 0/);
  expect(footLock(sliding(1), { speedCmPerSecond: 100, syncIk: false }).report.notes).toEqual([
    expect.stringMatching(/does not walk in place/),
  ]);
});

describeWithData('real clips', () => {
  describe.each([
    'parked/mocap-walk.glb',
    'parked/mocap-run.glb',
    'mocap/cmu/07_04_slow_walk.bvh',
    'mocap/cmu/02_03_jog.bvh',
    'mocap/fbx/pab_walk.fbx',
  ])('%s', (file) => {
    const load = async () => {
      const [take] = await realTakes(file);
      return file.endsWith('.bvh') ? thinned(take, 1, 1) : take;
    };

    test.each([0.85, 1.15])('with its travel scaled by %d', async (scale) => {
      const take = await load();
      const body = describeBody(take);
      expectRepaired(tryLock(take, withTravelScaled(take, body, scale), body, vec3.ZERO));
    });

    test.each([0.85, 1.15])('in place, at %d times its speed', async (scale) => {
      const take = await load();
      const body = describeBody(take);
      const ground = vec3.scale(travelVelocity(take, body), -1);
      const inPlace = withBodyMoved(take, body, (_, seconds) => vec3.scale(ground, seconds));
      const speedCmPerSecond = scale * vec3.length(ground) * take.space.cmPerUnit;
      expectRepaired(tryLock(inPlace, inPlace, body, ground, { speedCmPerSecond }));
    });
  });

  test.each(['parked/library.glb', 'rigs/kaykit-knight.glb'])(
    'no clip of %s slides more, sinks or pops',
    async (file) => {
      for (const take of await realTakes(file)) {
        const trial = tryLock(take, take, describeBody(take));
        const [{ harm }, extraSlide] = [trial, slideIncrease(trial)];
        const faults = [
          extraSlide > 0.1 && `slides ${extraSlide}`,
          harm.sinkCm > 0.5 && 'sinks',
          harm.kneeAccelerationShare > 1 && 'pops',
        ];
        expect([take.clip.name, ...faults.filter(Boolean)]).toEqual([take.clip.name]);
      }
    },
  );

  test.each([
    ['rigs/kaykit-knight.glb', '2H_Melee_Attack_Stab'],
    ['parked/library.glb', 'Sword_Attack_RM'],
  ])('%s: %s keeps its first and last poses', async (file, clip) => {
    const [take] = await realTakes(file, clip);
    const ends = Float32Array.of(0, bakeTimes(take.clip).at(-1)!);
    const [was, now] = [take, locked(take)].map((each) =>
      playLegs(each, describeBody(take), ends).flatMap(({ joints }) => joints.ankle),
    );
    was.forEach((ankle, i) => expect(now[i].distanceTo(ankle)).toBeLessThan(0.05));
  });

  test('a knee that is locked backward comes forward without a flip', async () => {
    const [take] = await realTakes('mocap/bvh/fair_zombie.bvh');
    const kneeFaults = (each) =>
      check(each).findings.filter(({ code, bone }) => /pop|joint-range/.test(code) && /Leg/.test(bone));
    expect([take, locked(take)].map(kneeFaults)).toEqual([[], []]);
    expect(tryLock(take, take, describeBody(take)).harm.kneeAccelerationShare).toBeLessThan(1);
  });

  test('an inserted T pose is left as it is', async () => {
    const [take] = await realTakes('mocap/cmu/09_01_run.bvh');
    const [was, now] = [take, locked(take)].map((each) => pathOf(each, 'LeftFoot')[0]);
    expect(now.distanceTo(was)).toBeLessThan(0.001);
  });
});
