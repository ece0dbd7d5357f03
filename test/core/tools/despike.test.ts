import { applyTool } from '../../../bench/run-tool.js';
import { boneNamed } from '../../../bridge/demo/figure.js';
import { positionAt, rotationAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { frameTimes } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import * as code from '../../../core/tools/despike/run.js';
import { DESPIKE } from '../../../core/tools/despike/tool.js';
import { fixture, found } from '../../support/checks.js';
import { withBone } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { runner, standing, synced } from '../../support/takes.js';

const despike = (take, options?): any => applyTool(DESPIKE, code, take, options);

/** Between two takes, on each frame. */
function compare(a, b, bone, view = 'local') {
  const times = frameTimes(a.clip);
  const [first, second] = [a, b].map((take) => Playback.of(take, times)[view](bone));
  return Array.from(times, (_, frame) => ({
    degrees: (quat.angle(rotationAt(first, frame), rotationAt(second, frame)) * 180) / Math.PI,
    cm: 100 * vec3.distance(positionAt(first, frame), positionAt(second, frame)),
  }));
}
const changedFrames = (gaps) => gaps.flatMap(({ degrees, cm }, frame) => (degrees + cm > 1e-3 ? frame : []));
const worst = (gaps, unit = 'degrees') => Math.max(...gaps.map((gap) => gap[unit]));
const run = synced(runner({ seconds: 1.6 }));
const arm = boneNamed('upperarm_l');
const popped = (take, bone, first, last, degrees = 50, axis: any = [0.6, 0, 0.8]) =>
  fixture(take).rotated(bone, axis, (frame) => (frame >= first && frame <= last ? degrees : 0));

test.each([
  ['one frame', 10, 10, 'spike'],
  ['two frames', 10, 11, 'spike'],
  ['six frames', 10, 15, 'offset'],
  ['four frames after the second', 2, 5, 'offset'],
  ['four frames before the last but one', 43, 46, 'offset'],
  ['the last frame', 48, 48, 'spike'],
  ['the rest of a cycle', 30, 48, 'offset'],
])('a pop of %s comes back to the clean clip, once, and no other frame changes', (_, first, last, kind) => {
  const broken = popped(run, arm, first, last);
  expect(found(broken, 'pop')[0]).toMatchObject({ severity: 'warning', repair: 'despike' });
  const { take, report } = despike(broken);
  expect(report.pops).toMatchObject([{ bone: 'upperarm_l', kind, first, last }]);
  expect(worst(compare(run, take, arm))).toBeLessThan(1);
  expect(changedFrames(compare(broken, take, arm)).filter((frame) => frame < first || frame > last)).toEqual(
    [],
  );
  expect(found(take, 'pop')).toEqual([]);
  expect(despike(take)).toMatchObject({ edits: [], report: { status: 'smooth' } });
});

test.each([
  ['shared the pop', synced(popped(runner({ seconds: 1.6 }), arm, 10, 10))],
  ['never had it', popped(run, arm, 10, 10)],
])('an IK bone that %s ends on its clean path', (_, broken) => {
  expect(worst(compare(run, despike(broken).take, boneNamed('ik_hand_l'), 'component'), 'cm')).toBeLessThan(
    0.5,
  );
});

test('a pop in position is removed', () => {
  const hips = boneNamed('pelvis');
  const broken = fixture(run).shifted(hips, (frame) => [frame === 20 ? 0.2 : 0, 0, 0]);
  expect(worst(compare(run, despike(broken).take, hips), 'cm')).toBeLessThan(0.1);
});

test('a snap to a new pose is spread over the frames around it, and both poses stay', () => {
  const snap = standing(2, {
    upperarm_l: (time) => ({ rotation: rotationAbout([0, 0, 1], time < 1 ? 0 : -60) }),
  });
  const { take, report } = despike(snap);
  expect(report.pops).toMatchObject([{ kind: 'step', first: 25, last: 34 }]);
  expect(changedFrames(compare(snap, take, arm))).toEqual([25, 26, 27, 28, 29, 30, 31, 32, 33, 34]);
  expect(found(take, 'pop')).toEqual([]);
});

test.each([
  [10, 45],
  [0, 20],
  [20, 48],
])('a twist bone that is flipped from frame %i to %i is turned back', (first, last) => {
  const twist = run.skeleton.length;
  const clean = fixture(withBone(run, 'lowerarm_twist_01_l', 'lowerarm_l')).rotated(
    twist,
    vec3.X,
    (frame) => frame,
  );
  const { take, report } = despike(popped(clean, twist, first, last, 180, vec3.X));
  expect(report.pops).toMatchObject([{ kind: 'flip', first, last }]);
  expect(worst(compare(clean, take, twist))).toBeLessThan(0.1);
});

describe('a twist bone that is flipped from frame 20 to 27, and has a step of its own', () => {
  const twist = run.skeleton.length;
  const twisted = fixture(withBone(run, 'lowerarm_twist_01_l', 'lowerarm_l'));
  const mend = (at, degrees) => {
    const clean = twisted.rotated(twist, vec3.X, (frame) => frame / 2 + (frame >= at ? degrees : 0));
    return compare(clean, despike(popped(clean, twist, 20, 27, 180, vec3.X)).take, twist);
  };
  const STEPS = [-75, -55, 30, 55, 75];

  test.each([18, 19, 21, 22, 26, 27, 29, 30])('on frame %i, is turned back and keeps the step', (at) => {
    for (const degrees of STEPS) expect(changedFrames(mend(at, degrees))).toEqual([]);
  });

  test.each([20, 28])('on frame %i, where the two cannot be told apart, changes on no other frame', (at) => {
    for (const degrees of STEPS)
      expect(changedFrames(mend(at, degrees)).filter((frame) => frame < 20 || frame > 27)).toEqual([]);
  });
});

test.each([
  ['begins', 20, 24],
  ['ends', 15, 19],
])('an offset that %s at a sharp turn is measured at its other end', (_, first, last) => {
  const clean = fixture(standing(2)).rotated(arm, vec3.Z, (frame) => -8 * Math.min(Math.abs(frame - 20), 9));
  const { take, report } = despike(popped(clean, arm, first, last, 70));
  expect(report.pops).toMatchObject([{ kind: 'offset', first, last }]);
  expect(worst(compare(clean, take, arm))).toBeLessThan(3);
});

test.each([0.8, 0.6])('an offset that fades to %d of its size is taken out of its own frames', (share) => {
  const broken = fixture(run).rotated(arm, [0.6, 0, 0.8], (frame) =>
    frame >= 10 && frame <= 18 ? 60 * (1 - ((1 - share) * (frame - 10)) / 8) : 0,
  );
  const { take, report } = despike(broken);
  expect(report.pops).toMatchObject([{ kind: 'offset', first: 10, last: 18 }]);
  expect(worst(compare(run, take, arm))).toBeLessThan(2);
});

test('a sparse track keeps its other keys', () => {
  const times = Float32Array.from([0, 14, 15, 16, 60], (frame) => frame / 30);
  const values = Float32Array.from([0, 7, 70, 8, 30].flatMap((degrees) => rotationAbout([0, 0, 1], degrees)));
  const still = standing(2);
  const track = { bone: arm, channel: 'rotation', interpolation: 'linear', times, values };
  const [mended] = despike({ ...still, clip: { ...still.clip, tracks: [...still.clip.tracks, track] } })
    .edits[0].tracks;
  expect(mended.times).toBe(times);
  expect([...mended.values]).toEqual(
    [0, 7, 7.5, 8, 30]
      .flatMap((degrees) => rotationAbout([0, 0, 1], degrees))
      .map((value) => expect.closeTo(value, 4)),
  );
});

test('a jump that check only notes is left unless it is asked for, as is one on other frames', () => {
  const slight = standing(2, {
    upperarm_l: (time) => ({ rotation: rotationAbout([0, 0, 1], time < 1 ? 0 : -18) }),
  });
  expect(despike(slight)).toMatchObject({
    edits: [],
    report: { notes: [expect.stringContaining('--notes')] },
  });
  expect(despike(slight, { notes: true }).report.status).toBe('despiked');
  expect(despike(popped(run, arm, 10, 10), { frames: '20-' }).edits).toEqual([]);
});

test('frames in the wrong order are refused, and not reported as smooth', () => {
  expect(() => despike(popped(run, arm, 10, 10), { frames: '20-5' })).toThrow('the earlier one first');
});
