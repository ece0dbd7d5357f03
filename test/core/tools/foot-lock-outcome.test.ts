import { seeded } from '../../../bench/random.js';
import { applyEdits } from '../../../core/animation/transaction.js';
import { footLock } from '../../../core/solvers/foot-lock/foot-lock.js';
import { offsetKeys } from '../../support/clips.js';
import { pathOf } from '../../support/poses.js';
import { locked, runner, sliding, standing, synced } from '../../support/takes.js';

const play = (take, ...names) => names.map((name) => pathOf(take, name));

/** The take with a smooth random wobble of a few degrees on its legs, as a capture has. */
function wobble(take, seed) {
  const random = seeded(seed);
  const tracks = take.clip.tracks.map((track) => {
    if (track.channel !== 'rotation' || !/^(thigh|calf|foot)_/.test(take.skeleton[track.bone].name))
      return track;
    const waves = [0, 1, 2].map(() => [5 + 15 * random(), 6 * random()]);
    const keys = Array.from(track.times, (time: number, key) => {
      const q = [...track.values.subarray(4 * key, 4 * key + 4)];
      waves.forEach(([speed, phase], axis) => (q[axis] += 0.015 * Math.sin(speed * time + phase)));
      return q.map((value) => value / Math.hypot(...q));
    });
    return { ...track, values: Float32Array.from(keys.flat()) };
  });
  return { ...take, clip: { ...take.clip, tracks } };
}

describe('a second lock finds nothing to do', () => {
  const bob = (time) => ({ translation: [0.03 * Math.sin(3 * time), 0.01 * Math.sin(7 * time), 0] });
  describe.each([
    ['a run that slides', () => sliding(1.15, { seconds: 4, frameRate: 60 }), {}],
    ['a run that needs stretch', () => sliding(1.3, { seconds: 4 }), { stretch: true }],
    ['a run in place', () => runner({ seconds: 4, frameRate: 60 }), {}],
    ['a run fitted to a speed', () => runner({ seconds: 4 }), { speedCmPerSecond: 300 }],
    ['an idle', () => standing(3, { root: bob }), {}],
  ])('after %s', (_, make, options) => {
    test.each([1, 2, 3])('with wobble %d', (seed) => {
      const take = wobble(make(), seed);
      const first = footLock(take, options);
      expect(first.report.status).toBe('locked');
      const { edits, report } = footLock(applyEdits(take, first.edits), options);
      expect([edits.length, report.status]).toEqual([0, 'still']);
      expect(report.groundSpeedCmPerSecond).toBe(first.report.groundSpeedCmPerSecond);
    });
  });
});

describe('the status', () => {
  test('is not-held where the speed is so far off that no plant can be held', () => {
    const { edits, report } = footLock(runner(), { speedCmPerSecond: 900 });
    expect([edits.length, report.status]).toEqual([0, 'not-held']);
    expect(report.slideCmPerSecond.after).toBeCloseTo(640, -1);
  });

  test('is partly-locked where one foot is held and the other glides', () => {
    const swing = (time) => Math.sin((Math.PI * time) / 6) ** 2;
    const take = standing(6, {
      root: (time) => ({ translation: [0.03 * swing(time), 0, 0] }),
      thigh_l: (time) => ({ translation: [0.1 + 0.32 * swing(time), -0.04, 0] }),
    });
    expect(footLock(take).report).toMatchObject({
      status: 'partly-locked',
      notes: expect.arrayContaining([expect.stringMatching(/left foot slides too far/)]),
    });
  });
});

describe('IK bones', () => {
  test('an offset gun keeps its offset while the pelvis is lowered', () => {
    const take = offsetKeys(synced(sliding(1.3)), 'ik_hand_gun', 0.1);
    expect(footLock(take).report.pelvisDropCm).toBeGreaterThan(1);
    const [guns, hands] = play(locked(take), 'ik_hand_gun', 'hand_r');
    guns.forEach((at, frame) =>
      expect(at.sub(hands[frame]).toArray()).toEqual([10, 0, 0].map((cm) => expect.closeTo(cm, 2))),
    );
  });

  test('parked hands stay parked, with a note, while the pelvis keeps its height', () => {
    const take = standing(2, { root: (time) => ({ translation: [0.01 * Math.sin(Math.PI * time), 0, 0] }) });
    expect(footLock(take).report).toMatchObject({
      ikBones: ['ik_foot_l', 'ik_foot_r'],
      notes: [expect.stringContaining('Left parked: ik_hand_gun, ik_hand_l, ik_hand_r.')],
    });
  });

  test("follow the user's rules", () => {
    const rules = [{ bone: 'ik_foot_l', driver: 'ball_l' }];
    const take = synced(sliding(1.15), { rules });
    expect(footLock(take, { rules }).report.ikBones).toEqual(['ik_foot_l']);
    const [targets, balls] = play(locked(take, { rules }), 'ik_foot_l', 'ball_l');
    targets.forEach((at, frame) => expect(at.distanceTo(balls[frame])).toBeLessThan(0.01));
  });
});

test('a knee that is locked backward and must bend comes forward smoothly, and never bends further back', () => {
  const dip = (time) => (time > 1 && time < 2 ? Math.sin(Math.PI * time) ** 2 : 0);
  const take = standing(
    3,
    { root: (time) => ({ translation: [0.01 * Math.sin(2 * time), -0.012 * dip(time), 0] }) },
    -0.08,
  );
  const [hips, knees, ankles, balls] = play(locked(take), 'thigh_l', 'calf_l', 'foot_l', 'ball_l');
  const aheadCm = knees.map(({ z }, frame) => z - (hips[frame].z + ankles[frame].z) / 2);
  expect(aheadCm[0]).toBeLessThan(-3);
  expect(aheadCm[45]).toBeGreaterThan(7);
  expect(Math.min(...aheadCm)).toBeGreaterThan(aheadCm[0] - 0.1);
  expect(Math.max(...aheadCm.slice(1).map((cm, frame) => Math.abs(cm - aheadCm[frame])))).toBeLessThan(1.5);
  // Passing through straight pushes the foot down. It is least when the knee comes forward before the body dips.
  expect(Math.min(...balls.map(({ y }) => y - balls[0].y))).toBeGreaterThan(-0.4);
});
