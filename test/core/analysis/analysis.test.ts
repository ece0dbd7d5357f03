import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { boneNamed } from '../../../bridge/demo/figure.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { ANALYSIS_OPTIONS } from '../../../core/analysis/options.js';
import { summariseAnalysis } from '../../../core/analysis/summary.js';
import { THRESHOLDS } from '../../../core/analysis/thresholds.js';
import { bakeTimes } from '../../../core/animation/timeline.js';
import { checkClip } from '../../../core/checks/check.js';
import * as vec3 from '../../../core/math/vec3.js';
import { checkOptions, resolveNumbers } from '../../../core/options.js';
import { footLock } from '../../../core/solvers/foot-lock/foot-lock.js';
import { analysisSummarySchema } from '../../../schemas/generated/analysis-summary.js';
import {
  asCapture,
  capturedRun,
  mirrored,
  startingAt,
  withRestFrame,
  withStrayKey,
} from '../../support/captures.js';
import { mapKeys, withClip } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { PROJECT } from '../../support/shared.js';
import { inUnreal } from '../../support/spaces.js';
import { runner, standing } from '../../support/takes.js';

const summary = (take, overrides?): any => summariseAnalysis(new Analysis(take, overrides));
const codes = (take, options = {}) =>
  checkClip(take, { ignore: ['ik-parked', 'ik-drift'], ...options }).findings.map(({ code }) => code);
const raised = (metres) => standing(1, { root: () => ({ translation: [0, metres, 0] }) });

describe('the floor', () => {
  test('of a rig that stands on the origin is that, wherever its clip is', () => {
    expect(summary(raised(0.3)).body.floor).toEqual({ heightCm: 0, slopeDegrees: 0, source: 'file' });
  });

  test.each([0.2, -0.15])('of a capture follows its feet by %s m, and every tool stands on it', (metres) => {
    const [level, moved] = [capturedRun(), capturedRun(() => metres)];
    const { floor, contacts } = summary(moved).body;
    expect(floor.source).toBe('guess');
    expect(floor.heightCm - summary(level).body.floor.heightCm).toBeCloseTo(100 * metres, 1);
    expect(contacts).toEqual(summary(level).body.contacts);
    expect(codes(moved)).toEqual([]);
    const balls = footLock(moved).report.contacts.filter(({ part }) => part === 'ball');
    expect(balls.length).toBeGreaterThan(5);
    expect(Math.max(...balls.map(({ heightCm }) => Math.abs(heightCm)))).toBeLessThan(1);
  });

  test('slopes where a capture is 1.5° off level, but not on a ramp of 6°', () => {
    const slope = (degrees) => capturedRun((metres) => metres * Math.tan((degrees * Math.PI) / 180));
    expect(summary(slope(1.5)).body.floor.slopeDegrees).toBeCloseTo(1.5, 1);
    expect(codes(slope(1.5))).toEqual([]);
    expect(summary(slope(6)).body.floor.slopeDegrees).toBe(0);
    // The root climbs the ramp, and the floor goes with it.
    expect(codes(slope(6))).toEqual([]);
  });

  test.each([raised(0.3), inUnreal(raised(0.3))])('can be stated in centimetres', (take) => {
    expect(summary(take).body.contacts).toEqual([]);
    expect(codes(take)).toContain('foot-float');
    const { floor, contacts } = summary(take, { floor: 30 }).body;
    expect(floor).toMatchObject({ heightCm: 30, source: 'user' });
    expect(contacts).toHaveLength(4);
    expect(codes(take, { floor: 30 })).toEqual([]);
    expect(footLock(take, { floor: 30 }).report.contacts).toHaveLength(4);
  });
});

describe('a mirrored clip gives mirrored results', () => {
  // One foot stands on its heel, with its ball far above the floor, and the other is held up.
  const onOneHeel = asCapture(
    standing(1, {
      root: () => ({ translation: [0, 0.25, 0] }),
      foot_l: () => ({ rotation: rotationAbout(vec3.X, -70) }),
      calf_r: () => ({ rotation: rotationAbout(vec3.X, 130) }),
    }),
  );
  // Both balls are at exactly one height, and only one of them moves.
  const shuffle = standing(2, { thigh_l: (time) => ({ translation: [0.1, -0.04, 0.3 * time] }) });
  const veering = mapKeys(
    capturedRun((metres) => 0.02 * metres),
    'root',
    'translation',
    ([, y, z]) => [0.1 * z, y, z],
  );

  test.each(Object.entries({ onOneHeel, shuffle, veering, inPlace: runner() }))('%s', (_, take) => {
    const [own, other] = [take, mirrored(take)].map((each) => summary(each).body);
    const bySide = ({ contacts }, side) =>
      contacts.filter((contact) => contact.side === side).map(({ part, start, end }) => [part, start, end]);
    expect(own.contacts).not.toEqual([]);
    expect(bySide(other, 'right')).toEqual(bySide(own, 'left'));
    expect(bySide(other, 'left')).toEqual(bySide(own, 'right'));
    expect(other.floor).toEqual(own.floor);
    expect(other.groundSpeedCmPerSecond).toBe(own.groundSpeedCmPerSecond);
    expect(codes(mirrored(take)).sort()).toEqual(codes(take).sort());
  });
});

describe('a loop', () => {
  const cut = withClip(runner({ seconds: 17 / 30 }), { name: 'Take 001' });
  const waving = standing(1, { upperarm_l: (time) => ({ rotation: rotationAbout(vec3.Z, 90 * time ** 2) }) });

  test('is guessed from the whole body, and Foot Lock reports the same', () => {
    for (const [take, loops] of [
      [runner(), true],
      [cut, false],
      [waving, false],
    ]) {
      expect(summary(take).loop).toEqual({ loops, closes: loops, source: 'guess' });
      expect(footLock(take).report.loops).toBe(loops);
    }
  });

  test("is as the clip's setting states, and as the user states above that", () => {
    const stated = withClip(cut, { settings: { loops: true } });
    expect(summary(stated).loop).toEqual({ loops: true, closes: false, source: 'file' });
    expect([codes(cut), codes(stated)].map((found) => found.includes('loop-seam'))).toEqual([false, true]);
    expect(footLock(stated).report.loops).toBe(true);

    expect(summary(stated, { loop: 'no' }).loop).toMatchObject({ loops: false, source: 'user' });
    expect(codes(stated, { loop: 'no' })).not.toContain('loop-seam');
    expect(new Analysis(withClip(runner(), { settings: { loops: false } })).gait.period).toBeUndefined();
  });
});

describe('a reference pose on the first frame', () => {
  const armsDown = standing(1, {
    upperarm_l: () => ({ rotation: rotationAbout(vec3.Z, -50) }),
    upperarm_r: () => ({ rotation: rotationAbout(vec3.Z, 50) }),
  });
  const isPresent = (take, overrides?) => new Analysis(take, overrides).referenceFrame.isPresent;

  test('shows in the legs', () => {
    const take = withRestFrame(runner(), (name) => /thigh|calf|foot/.test(name));
    expect([runner(), take].map((each) => isPresent(each))).toEqual([false, true]);
    expect(Math.min(...new Analysis(take).contacts.map(({ start }) => start))).toBeCloseTo(1 / 30);
  });

  test('shows in both hands, but not in one', () => {
    expect(isPresent(withRestFrame(armsDown, (name) => name.startsWith('upperarm')))).toBe(true);
    expect(isPresent(withRestFrame(armsDown, (name) => name === 'upperarm_l'))).toBe(false);
  });

  test('can be stated either way, and a stated loop has none', () => {
    expect(isPresent(runner(), { referenceFrame: 'yes' })).toBe(true);
    expect(isPresent(withRestFrame(runner()), { referenceFrame: 'no' })).toBe(false);
    expect(isPresent(withClip(withRestFrame(runner()), { settings: { loops: true } }))).toBe(false);
  });
});

describe('the frame grid', () => {
  test('samples few frames on the way to a stray key, and says so', () => {
    const take = withStrayKey(runner(), 14_000);
    const { grid, playback } = new Analysis(take);
    expect(grid.frameCount).toBe(420_001);
    expect(playback.times.length).toBeLessThan(2100);
    expect(bakeTimes(take.clip).length).toBeLessThan(2100);
    expect([...playback.times.subarray(0, 25)]).toEqual([...take.clip.tracks[0].times]);
    expect(playback.times.at(-1)).toBe(14_000);
    expect(checkClip(take).notes).toEqual([expect.stringMatching(/between 0.8 s and 14000 s.*stray key/)]);
  });

  test('stays small once the way to a stray key has been baked, and keeps the frames between sparse poses', () => {
    const take = withStrayKey(withClip(runner(), { tracks: [] }), 14_000);
    const keyedAt = (times) => withClip(take, { tracks: [{ ...take.clip.tracks[0], times }] }).clip;
    const baked = bakeTimes(keyedAt(Float32Array.of(0, 1, 2, 14_000)));
    expect([...baked.subarray(0, 61)]).toEqual(
      Array.from({ length: 61 }, (_, frame) => Math.fround(frame / 30)),
    );
    expect(bakeTimes(keyedAt(baked))).toBe(baked);
  });

  test('keeps every frame of a long hold', () => {
    const take = withStrayKey(runner(), 600);
    expect(bakeTimes(take.clip)).toHaveLength(18_001);
    expect(new Analysis(take).grid.thinned).toEqual([]);
  });

  test.each([24, 30, 60, 120])('of a clip at 10:00:00 and %i frames a second is as at 0', (frameRate) => {
    const early = runner({ frameRate, seconds: 1, rootMotion: true });
    const late = startingAt(early, 36_000);
    const [first, second] = [summary(early), summary(late)];
    expect(second.grid).toMatchObject({ frameRate, frames: frameRate + 1, start: 36_000, end: 36_001 });
    expect(second.body.contacts.map(({ start, end }) => [start - 36_000, end - 36_000])).toEqual(
      first.body.contacts.map(({ start, end }) => [expect.closeTo(start, 4), expect.closeTo(end, 4)]),
    );
    expect(bakeTimes(late.clip)).toBe(late.clip.tracks[0].times);
    expect(codes(late)).toEqual(codes(early));
  });

  test('a run in place at 10:00:00 does not seem to slide', () => {
    const [early, late] = [runner(), startingAt(runner(), 36_000)].map((take) => footLock(take).report);
    expect(late.loops).toBe(true);
    expect(late.groundSpeedCmPerSecond).toBeCloseTo(early.groundSpeedCmPerSecond, 1);
    expect(late.slideCmPerSecond.before).toBeCloseTo(early.slideCmPerSecond.before, 1);
  });
});

test('a threshold can be overridden by name, and a misspelt one is refused', () => {
  const creeping = standing(2, { root: (time) => ({ translation: [0.05 * time, 0, 0] }) });
  const options: any = checkOptions(ANALYSIS_OPTIONS, { thresholds: { contactSpeed: 0.02 } });
  expect(new Analysis(creeping).contacts).toHaveLength(4);
  expect(new Analysis(creeping, options).contacts).toEqual([]);
  expect(() => checkOptions(ANALYSIS_OPTIONS, { thresholds: { contactSped: 1 } })).toThrow(/contactSped/);
});

test('the manual gives every threshold with its default', () => {
  const manual = readFileSync(join(PROJECT, 'docs/analysis.md'), 'utf8');
  const listed = [...manual.matchAll(/^\| `(\w+)` +\| ([\d.]+) /gm)].map(([, name, value]) => [
    name,
    Number(value),
  ]);
  expect(Object.fromEntries(listed)).toEqual(resolveNumbers(THRESHOLDS));
});

describe('after an edit', () => {
  test('answers are kept unless the motion changed', () => {
    const analysis = new Analysis(standing(1));
    const { gait, body } = analysis;
    expect(analysis.after([{ kind: 'set-markers', markers: [{ name: 'L', seconds: 0 }] }]).gait).toBe(gait);

    const tracks = raised(0.3).clip.tracks.filter(({ bone }) => bone === boneNamed('root'));
    const lifted = analysis.after([{ kind: 'replace-tracks', tracks }]);
    expect(lifted.body).toBe(body);
    expect(lifted.contacts).toEqual([]);
  });

  test('given contacts and a stated reference frame do not outlive a trim', () => {
    const contacts = [{ side: 'left', part: 'ball', start: 0, end: 0.2 }];
    const trimmed = new Analysis({ ...standing(2), contacts }, { referenceFrame: 'yes' }).after([
      { kind: 'retime', from: { start: 1, end: 2 }, seconds: 1, frameRate: 30, resample: false },
    ]);
    expect(trimmed.referenceFrame.isPresent).toBe(false);
    expect(trimmed.contacts.map(({ start, end }) => [start, end])).toEqual(Array(4).fill([0, 1]));
  });
});

test('the summary follows its schema, with a body, without one, and without keys', () => {
  const nameless = {
    ...runner(),
    skeleton: runner().skeleton.map((bone, at) => ({ ...bone, name: `b${at}` })),
  };
  const isValid = new Ajv().compile(analysisSummarySchema as object);
  const summaries = [capturedRun(), nameless, withClip(runner(), { tracks: [] })].map((take) =>
    summary(take),
  );
  expect(summaries.map((each) => isValid(JSON.parse(JSON.stringify(each))) || isValid.errors)).toEqual([
    true,
    true,
    true,
  ]);
  expect(summaries[1]).toMatchObject({
    refusal: expect.stringMatching(/not a humanoid/),
    loop: { loops: true },
  });
  expect(summary(runner()).body).toMatchObject({ inPlace: true, roles: { bones: { leftFoot: 'foot_l' } } });
});
