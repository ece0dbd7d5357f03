// What retarget does about the quirks of motion capture, on generated clips.
import { timeRange } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import { capturedRun, startingAt, withRestFrame } from '../../support/captures.js';
import { curve, mapKeys, mapRest, withClip } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { near } from '../../support/matchers.js';
import { transformsOf } from '../../support/poses.js';
import { runner, standing } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';

const TARGET = FAMILIES.UE4;
const onTarget = (source, options = {}, target = TARGET) => retarget(source, target, options).edits[0].clip;

const play = (clip, name, target = TARGET) => transformsOf({ ...target, clip }, name);

/** The lowest that the left ball gets in the first and in the last stride, in centimetres. */
function lowestBall(clip, target = TARGET) {
  const heights = play(clip, 'ball_l', target).map(({ translation }) => 100 * translation[1]);
  return [heights.slice(0, 24), heights.slice(-24)].map((stride) => Math.min(...stride));
}

describe('the target stands on its own floor', () => {
  // The target's ball joint is 2 cm above its sole.
  const ON_FLOOR = [expect.closeTo(2, 0), expect.closeTo(2, 0)];

  test("wherever a capture's floor is", () => {
    expect(
      lowestBall(
        onTarget(
          capturedRun(() => 0.2),
          { then: [] },
        ),
      ),
    ).toEqual(ON_FLOOR);
  });

  test("where a capture's floor slopes", () => {
    const sloping = capturedRun((metres) => 0.025 * metres);
    expect(lowestBall(onTarget(sloping, { then: [] }))).toEqual(ON_FLOOR);
    const [first, last] = lowestBall(onTarget(sloping, { then: [], thresholds: { floorSlope: 0 } }));
    expect(last - first).toBeGreaterThan(10);
  });

  test("where the source's floor is stated, on the same rig too", () => {
    const onBox = standing(1, { root: () => ({ translation: [0, 0.4, 0] }) });
    expect(lowestBall(onTarget(onBox, { then: [] }))[0]).toBeGreaterThan(35);
    expect(lowestBall(onTarget(onBox, { then: [], floor: 40 }))).toEqual(ON_FLOOR);
    expect(lowestBall(onTarget(onBox, { then: [], floor: 40 }, onBox), onBox)[0]).toBeCloseTo(2.5, 0);
  });

  test('with short legs in a crouch', () => {
    const stubby = mapRest(TARGET, ({ name, rest }) => {
      const rise = /^(calf|foot)_[lr]$/.test(name) ? 0.25 : name === 'pelvis' ? -0.5 : 0;
      return { translation: vec3.add(rest.translation, [0, rise, 0]) };
    });
    expect(lowestBall(onTarget(runner(), { then: [] }, stubby), stubby)).toEqual(ON_FLOOR);
  });
});

test('a clavicle that the source never moves follows the arm a little, and one that it moves does not', () => {
  const raising = { upperarm_l: (time) => ({ rotation: rotationAbout(vec3.Z, 100 * time) }) };
  const clavicleDegrees = (source) => {
    const frames = play(onTarget(source, { then: [] }), 'clavicle_l');
    return (quat.angle(frames[0].rotation, frames.at(-1).rotation) * 180) / Math.PI;
  };
  expect(clavicleDegrees(standing(1, raising))).toBeGreaterThan(10);
  expect(clavicleDegrees(standing(1, raising))).toBeLessThan(16);
  // A rotation and its negation are the same rest pose.
  const negated = { ...raising, clavicle_l: () => ({ rotation: [0, 0, 0, -1] }) };
  expect(clavicleDegrees(standing(1, negated))).toBeGreaterThan(10);
  const posed = { ...raising, clavicle_l: () => ({ rotation: rotationAbout(vec3.Z, 3) }) };
  expect(clavicleDegrees(standing(1, posed))).toBeLessThan(0.01);
});

describe('a reference pose on the first frame', () => {
  // As in a capture, the pose stands on the origin and the motion begins elsewhere.
  const run = mapKeys(runner({ rootMotion: true, seconds: 1.6 }), 'root', 'translation', ([x, y, z]) => [
    x + 2,
    y,
    z,
  ]);
  const source = withRestFrame(run);

  test('is kept with a note, or dropped, and does not bend the trajectory', () => {
    const [kept, dropped] = [false, true].map((dropReferencePose) =>
      retarget(source, TARGET, { then: [], rootMotion: 'extract', dropReferencePose }),
    );
    expect([kept, dropped].map(({ report }) => [report.keys, report.notes.length])).toEqual([
      [50, 1],
      [49, 0],
    ]);
    for (const bone of ['root', 'hand_l']) {
      const [before, after] = [kept, dropped].map(({ edits }) => play(edits[0].clip, bone));
      const gaps = after.map(({ translation }, frame) =>
        vec3.distance(translation, before[frame + 1].translation),
      );
      expect(Math.max(...gaps)).toBeLessThan(1e-4);
    }
  });

  test('is never dropped from a clip that has none', () => {
    expect(retarget(runner(), TARGET, { dropReferencePose: true }).report.keys).toBe(25);
  });

  test("leaves Foot Lock's contacts on the new clip's clock", () => {
    const contacts = (take) =>
      retarget(take, TARGET, { dropReferencePose: true, loop: 'no' }).report.footLock.contacts.flatMap(
        ({ start, end }) => [start, end],
      );
    expect(contacts(source)).toEqual(contacts(run).map((time) => expect.closeTo(time, 4)));
  });
});

describe.each([0, 2])('curves, markers and the range of a clip that starts at %i s', (start) => {
  const fields = {
    range: { start, end: start + 1.5 },
    curves: [curve('Speed', [start, start + 1], [0, 30])],
    markers: [
      { name: 'Start', seconds: start },
      { name: 'L', seconds: start + 0.5 },
    ],
  };
  const source = withClip(startingAt(withRestFrame(runner()), start), fields);

  test('are kept', () => {
    expect(onTarget(source, { rootMotion: 'remove' })).toMatchObject(fields);
  });

  test('move with the motion when its first frame is dropped', () => {
    const clip = onTarget(source, { dropReferencePose: true });
    expect(Object.values(timeRange(clip))).toEqual(near([start, start + 1.5 - 1 / 30], 4));
    expect(clip.markers.map(({ seconds }) => seconds)).toEqual(near([start, start + 0.5 - 1 / 30], 4));
    const [{ name, times, values }] = clip.curves;
    expect([name, ...times.slice(0, 2), ...values.slice(0, 2)]).toEqual([
      'Speed',
      ...near([start, start + 1 - 1 / 30, 1, 30], 4),
    ]);
  });
});

test('a clip at 10:00:00 comes out as it does at 0', () => {
  const early = runner({ rootMotion: true });
  for (const rootMotion of ['keep', 'remove']) {
    const [a, b] = [early, startingAt(early, 36_000)].map((take) =>
      play(onTarget(take, { rootMotion }), 'ik_foot_l'),
    );
    expect(b).toHaveLength(25);
    expect(
      Math.max(...a.map(({ translation }, frame) => vec3.distance(translation, b[frame].translation))),
    ).toBeLessThan(1e-3);
  }
});

test('IK bones that cannot be synced cost a note, and not the clip', () => {
  const handless = {
    ...TARGET,
    skeleton: TARGET.skeleton.map((bone) => ({ ...bone, name: bone.name.replace(/^hand_/, 'paw_') })),
  };
  const { report } = retarget(runner(), handless);
  expect(report.notes).toContainEqual(expect.stringMatching(/IK bones were not synced.*hand_r/));
  expect([report.syncIk, report.footLock.contacts.length > 0]).toEqual([undefined, true]);
});
