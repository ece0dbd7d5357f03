import { applyTool } from '../../../bench/run-tool.js';
import { boneNamed } from '../../../bridge/demo/figure.js';
import { rotationAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { frameTimes } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import { ease } from '../../../core/math/series.js';
import * as vec3 from '../../../core/math/vec3.js';
import * as code from '../../../core/tools/ground/run.js';
import { GROUND } from '../../../core/tools/ground/tool.js';
import { fixture, found, findings } from '../../support/checks.js';
import { takeforge } from '../../support/cli.js';
import { furthest, rise, rotationAbout } from '../../support/geometry.js';
import { positionsOf } from '../../support/poses.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { HOSTS } from '../../support/spaces.js';
import { runner, standing, synced } from '../../support/takes.js';

const ground = (take, options?): any => applyTool(GROUND, code, take, options);

/** In centimetres. */
const path = (take, name) =>
  positionsOf(take, name, frameTimes(take.clip)).map((point) => vec3.scale(point, take.space.cmPerUnit));
const apart = (a, b, name) => furthest(path(a, name), path(b, name));
const raised = (take, metresAt, bone = 'pelvis') =>
  fixture(take).shifted(boneNamed(bone), (frame) => [0, metresAt(frame / 30), 0]);
const run = runner({ seconds: 1.6, rootMotion: true });

describe.each(HOSTS.slice(0, 3))('in %s', (_, host) => {
  test.each([
    ['floats', 0.12, 'foot-float'],
    ['sinks', -0.09, 'foot-sink'],
  ])('a run that %s is put back with its flight and its IK bones, once', (_, metres, finding) => {
    const broken = synced(host(raised(run, () => metres)));
    expect(found(broken, finding)[0]).toMatchObject({ repair: 'ground' });
    const { take, report } = ground(broken);
    expect(report).toMatchObject({ status: 'grounded', hipsShiftCm: expect.closeTo(-100 * metres, 0) });
    for (const bone of ['pelvis', 'ball_l', 'ball_r']) expect(apart(take, host(run), bone)).toBeLessThan(1);
    expect(furthest(path(take, 'ik_foot_l'), path(take, 'foot_l'))).toBeLessThan(0.01);
    expect(findings(take)).toEqual(findings(host(run)));
    expect(ground(take)).toMatchObject({ edits: [], report: { status: 'on-floor' } });
  });
});

test('a root that floats with the body comes down with it', () => {
  expect(apart(ground(raised(run, () => 0.15, 'root')).take, run, 'root')).toBeLessThan(1);
});

test.each([0.1, -0.1])('a body that drifts %d m from the floor for a while is held on it', (metres) => {
  const idle = standing(4);
  const { take } = ground(
    raised(idle, (time) => metres * (ease(rise(time, 1, 1.4)) - ease(rise(time, 2.4, 2.8)))),
  );
  expect(apart(take, idle, 'foot_l')).toBeLessThan(1);
  expect(ground(take).edits).toEqual([]);
});

test.each([0.55, 0.05])('one foot off the floor, with its thigh at %d, is moved by its leg alone', (bend) => {
  const pitch = (radians) => () => ({ rotation: rotationAbout([1, 0, 0], (radians * 180) / Math.PI) });
  const broken = standing(1, { thigh_l: pitch(-bend), calf_l: pitch(2 * bend), foot_l: pitch(-bend) }, 0.35);
  const { take, report } = ground(broken);
  expect(report.gapCm.before).toBeGreaterThan(4);
  expect(path(take, 'foot_l').every(([, height]) => Math.abs(height - 8) < 1)).toBe(true);
  for (const bone of ['pelvis', 'foot_r']) expect(apart(take, broken, bone)).toBeLessThan(0.01);
});

test.each([0.15, -0.24])('a crouch that hovers at %d m is held on the floor too', (metres) => {
  const crouch = standing(3, {}, 1);
  const drift = (time) => metres * (ease(rise(time, 0.4, 0.7)) - ease(rise(time, 2, 2.3)));
  expect(apart(ground(raised(crouch, drift)).take, crouch, 'pelvis')).toBeLessThan(1);
});

test('a sunken run that ends in flight still ends in flight', () => {
  const cut = runner({ seconds: 1.1667, rootMotion: true });
  expect(apart(ground(raised(cut, () => -0.25)).take, cut, 'pelvis')).toBeLessThan(1);
});

test('a jump keeps its height', () => {
  const jump = raised(standing(3), (time) => Math.max(0.45 - 5 * (time - 1.5) ** 2, 0));
  expect(ground(jump).edits).toEqual([]);
  expect(apart(ground(raised(jump, () => 0.08)).take, jump, 'pelvis')).toBeLessThan(1);
});

test('stairs are kept, unless the ground is said to be flat', () => {
  // The body rises by a step in each flight, from 0.28 s to 0.4 s of every half cycle.
  const climb = (time) => 0.12 * (Math.floor(time / 0.4) + ease(rise(time % 0.4, 0.27, 0.4)));
  const stairs = raised(run, climb);
  expect(ground(stairs)).toMatchObject({
    edits: [],
    report: { status: 'kept', notes: [expect.stringContaining('--terrain flat')] },
  });
  expect(apart(ground(raised(stairs, () => 0.06)).take, stairs, 'pelvis')).toBeLessThan(1);
  expect(Math.abs(path(ground(stairs, { terrain: 'flat' }).take, 'ball_l')[26][1] - 2.5)).toBeLessThan(1);
});

test('folded toes are straightened, and roll as they did', () => {
  const ball = boneNamed('ball_l');
  const broken = fixture(run).rotated(ball, vec3.X, () => 100);
  expect(found(broken, 'toe-sink')[0]).toMatchObject({ repair: 'ground' });
  const { take, report } = ground(broken);
  const [clean, mended] = [run, take].map((each) => Playback.of(each, frameTimes(run.clip)).local(ball));
  expect(report.toes).toContain('ball_l');
  expect(quat.angle(rotationAt(clean, 6), rotationAt(mended, 6))).toBeLessThan(0.1);
  expect(found(take, 'toe-sink')).toEqual([]);
});

test('a body high in the air is left there', () => {
  expect(ground(raised(standing(1), () => 1))).toMatchObject({
    edits: [],
    report: { status: 'no-contacts' },
  });
});

describeWithData('real files', () => {
  test('a clip that no move helps is not called kept, in the summary either', () => {
    const { json } = takeforge(['ground', sharedData('parked/jog.glb'), '--dry-run', '--json']);
    expect(json.files[0].clips[0].status).toBe('off-floor');
    expect(json.summary).toMatchObject({ offFloor: 1, kept: 0 });
  });
});
