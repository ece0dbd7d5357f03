import { Quaternion, Vector3 } from 'three';
import { applyTool } from '../../../bench/run-tool.js';
import { frameTimes } from '../../../core/animation/timeline.js';
import * as vec3 from '../../../core/math/vec3.js';
import * as code from '../../../core/tools/hand-lock/run.js';
import { HAND_LOCK } from '../../../core/tools/hand-lock/tool.js';
import { fixture, found } from '../../support/checks.js';
import { boneOf } from '../../support/clips.js';
import { rise } from '../../support/geometry.js';
import { transformsOf } from '../../support/poses.js';
import { HOSTS } from '../../support/spaces.js';
import { retargeted, runner, synced } from '../../support/takes.js';
import { built, holding, PISTOL, RIFLE } from './armed.js';

function onto(source, target, options?) {
  const take = retargeted(source, target, options);
  return { take, report: take.report.handLock };
}

const handLock = (take, options?) => applyTool(HAND_LOCK, code, take, options);

/** A bone on each frame, in centimetres, as three.js values. */
const follow = (take, name) =>
  transformsOf(take, name, frameTimes(take.clip)).map(({ translation, rotation }) => ({
    at: new Vector3(...translation).multiplyScalar(take.space.cmPerUnit),
    turn: new Quaternion(...rotation),
  }));

function offsets(take, name = 'hand_l', holder = 'hand_r') {
  const held = follow(take, name);
  return follow(take, holder).map(({ at, turn }, frame) => ({
    at: held[frame].at.sub(at).applyQuaternion(turn.invert()),
    turn: turn.multiply(held[frame].turn),
  }));
}

const gaps = (a, b) => a.map(({ at }, frame) => at.distanceTo(b[frame].at));
const degrees = (a, b) => a.map(({ turn }, frame) => (turn.angleTo(b[frame].turn) * 180) / Math.PI);
const largestAcceleration = (path) =>
  Math.max(
    ...path.slice(2).map(({ at }, i) =>
      at
        .clone()
        .add(path[i].at)
        .addScaledVector(path[i + 1].at, -2)
        .length(),
    ),
  );
const rifle = holding(2, () => RIFLE);

describe('after a retarget', () => {
  test.each([
    ['a rifle, on wide shoulders', rifle, built(0.1, 1.2)],
    ['a pistol, on narrow shoulders', holding(2, () => PISTOL), built(-0.08, 1)],
    ['a rifle, on arms too short to reach it', rifle, built(0.03, 0.8)],
  ])('the grip of %s is the source’s', (_, source, target) => {
    const loose = onto(source, target, { then: ['foot-lock', 'sync-ik'] });
    expect(loose.report).toBeUndefined();
    expect(Math.max(...gaps(offsets(loose.take), offsets(source)))).toBeGreaterThan(8);

    const { take, report } = onto(source, target);
    expect(report.status).toBe('locked');
    expect(Math.max(...gaps(offsets(take), offsets(source)))).toBeLessThan(0.01);
    expect(Math.max(...degrees(offsets(take), offsets(source)))).toBeLessThan(0.1);
    expect(Math.max(...gaps(follow(take, 'ik_hand_l'), follow(take, 'hand_l')))).toBeLessThan(0.01);
    expect(largestAcceleration(follow(take, 'lowerarm_l'))).toBeLessThan(1);
    // The elbow stays under the arm's line, as in the source.
    const [shoulders, elbows, wrists] = ['upperarm_l', 'lowerarm_l', 'hand_l'].map((bone) =>
      follow(take, bone),
    );
    expect(elbows.every(({ at }, i) => 2 * at.y < shoulders[i].at.y + wrists[i].at.y)).toBe(true);
  });

  test.each(HOSTS.slice(1, 3))('a source in %s gives the same grip', (_, host) => {
    const { take } = onto(host(rifle), built(0.1, 1.2));
    expect(Math.max(...gaps(offsets(take), offsets(rifle)))).toBeLessThan(0.01);
  });

  test('the lead hand stays unless the other cannot reach, and a left-handed grip is led by the left', () => {
    const mirrored = holding(2, () => RIFLE.toReversed().map(([x, y, z]) => [-x, y, z]));
    const [loose, locked] = [{ then: [] }, {}].map((options) => onto(mirrored, built(0.02, 1.3), options));
    expect(locked.report).toMatchObject({ grips: [{ lead: 'left' }], pullCm: 0 });
    expect(Math.max(...gaps(follow(locked.take, 'hand_l'), follow(loose.take, 'hand_l')))).toBeLessThan(
      0.001,
    );
    expect(onto(rifle, built(0.03, 0.8)).report.pullCm).toBeGreaterThan(2);
  });

  test('a grip that no pull brings within reach is reported', () => {
    const { report } = onto(rifle, built(0, 1.1), { propScale: 5 });
    expect(report.status).toBe('partly-locked');
    expect(report.notes[0]).toMatch(/out of the arms' reach, by up to \d/);
  });

  test('the off hand lets go for a reload, and comes back, smoothly', () => {
    const away = (time) => Math.sin(Math.PI * rise(time, 0.8, 2.2)) ** 2;
    const reload = holding(3, (time) => [vec3.lerp(RIFLE[0], [0.25, -0.35, 0.05], away(time)), RIFLE[1]], 5);
    const [loose, { take, report }] = [{ then: [] }, {}].map((options) =>
      onto(reload, built(0.08, 1.2), options),
    );
    expect(report.grips).toHaveLength(2);
    const off = gaps(offsets(take), offsets(reload));
    expect(Math.max(...off.slice(0, 25), ...off.slice(66))).toBeLessThan(0.01);
    expect(gaps(follow(take, 'hand_l'), follow(loose.take, 'hand_l'))[45]).toBeLessThan(0.001);
    expect(largestAcceleration(follow(take, 'hand_l'))).toBeLessThan(2);
  });

  test('hands that clap meet half way', () => {
    const apart = (time) => 0.04 + 0.25 * Math.cos(Math.PI * time) ** 2;
    const clap = holding(1, (time) => [1, -1].map((side) => [side * apart(time), 0, 0.3]), 0);
    const { take, report } = onto(clap, built(0.08, 1));
    expect(report.grips).toMatchObject([{ kind: 'touch' }]);
    expect(['hand_l', 'hand_r'].map((bone) => follow(take, bone)[15].at.x)).toEqual([
      expect.closeTo(4, 1),
      expect.closeTo(-4, 1),
    ]);
  });

  test.each([
    ['swing in a run', runner()],
    [
      'hang',
      holding(1, () => [1, -1].map((side) => [side * 0.22, -0.4, 0.03]), 0, [
        [0, -1, 0],
        [0, -1, 0],
      ]),
    ],
    [
      'keep a guard',
      holding(
        1,
        () => [
          [0.1, 0.2, 0.36],
          [-0.08, 0.1, 0.2],
        ],
        0,
        [
          [-0.3, 0.8, 0.4],
          [0.4, 0.7, 0.6],
        ],
      ),
    ],
  ])('hands that %s are left exactly as they were', (_, source) => {
    const [loose, locked] = [{ then: ['foot-lock', 'sync-ik'] }, {}].map((options) =>
      onto(source, built(0.1, 1.2), options),
    );
    expect(locked.report.status).toBe('no-grips');
    expect(locked.take.clip.tracks).toEqual(loose.take.clip.tracks);
  });
});

describe('on one clip', () => {
  const wandering = holding(2, (time) => [
    vec3.addScaled(RIFLE[0], [1, 0.5, 0], 0.04 * Math.sin(2 * Math.PI * time)),
    RIFLE[1],
  ]);
  const wander = (take) => Math.max(...offsets(take).map(({ at }, _, all) => at.distanceTo(all[0].at)));

  test.each(HOSTS)('a wandering hand is held, with its IK bone, once, in %s', (_, host) => {
    const take = synced(host(wandering));
    const { take: locked, report }: any = handLock(take);
    expect([report.status, wander(take) > 4, wander(locked) < 0.01]).toEqual(['locked', true, true]);
    expect(Math.max(...gaps(follow(locked, 'ik_hand_l'), follow(locked, 'hand_l')))).toBeLessThan(0.01);
    expect(handLock(locked)).toMatchObject({ edits: [], report: { status: 'held' } });
  });

  test('check names the wandering hand and this repair, and passes a firm grip', () => {
    expect(found(wandering, 'grip-drift')).toMatchObject([
      { bone: 'hand_l', severity: 'warning', repair: 'hand-lock' },
    ]);
    expect(found(rifle, 'grip-drift')).toEqual([]);
  });

  test('a prop that rides in the off hand by its own keys goes along', () => {
    const { take } = fixture(wandering).withFollower('magazine', 0, boneOf(wandering, 'hand_l'));
    const locked = handLock(take).take;
    expect(Math.max(...gaps(follow(locked, 'magazine'), follow(locked, 'hand_l')))).toBeLessThan(0.01);
  });

  test('a grip that the user states is held, however little shows it', () => {
    const box = holding(
      2,
      (time) => [
        [0.25, 0.05 * Math.sin(9 * time), 0.3],
        [-0.25, 0, 0.3],
      ],
      0,
    );
    expect(handLock(box).edits).toEqual([]);
    expect(wander(handLock(box, { grip: 'whole-clip' }).take)).toBeLessThan(0.01);
  });
});
