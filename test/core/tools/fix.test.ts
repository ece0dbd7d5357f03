import { boneNamed, FIGURE } from '../../../bridge/demo/figure.js';
import { toAccepted } from '../../../core/checks/accepted.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { applyEdits, replacing } from '../../../core/animation/transaction.js';
import { check } from '../../../core/checks/check.js';
import { CODES } from '../../../core/checks/codes.js';
import { runTool } from '../../../core/pipeline/pipeline.js';
import { attempt } from '../../../core/tools/fix/attempt.js';
import { measureChange } from '../../../core/tools/fix/change.js';
import { examine } from '../../../core/tools/fix/examine.js';
import { REPAIR_TOOLS } from '../../../core/tools/fix/repairs.js';
import * as code from '../../../core/tools/fix/run.js';
import { SYNC_IK } from '../../../core/tools/sync-ik/tool.js';
import { endOffFrame } from '../../../bench/check/motion-faults.js';
import { tiltRoot } from '../../../bench/check/root-faults.js';
import { fixture } from '../../support/checks.js';
import { track } from '../../support/clips.js';
import { rise } from '../../support/geometry.js';
import { underArmature } from '../../support/spaces.js';
import { runner, synced } from '../../support/takes.js';

const parked = runner({ rootMotion: true, seconds: 1.6 });
const clean = synced(parked);

const fix = (take, options = {}) => {
  const { report, edits }: any = runTool(code, take, options);
  return { ...report, edits, take: applyEdits(take, edits) };
};
const faults = (take) => check(take).findings.filter(({ severity }) => severity !== 'note');
const codesOf = (take) => [...new Set(faults(take).map(({ code }) => code))].sort();
const tracksOf = ({ clip }, name) => clip.tracks.filter(({ bone }) => bone === boneNamed(name));
const drift = (take, name, metres) =>
  fixture(take).shifted(boneNamed(name), (frame) => [metres * Math.sin((frame * Math.PI) / 48) ** 2, 0, 0]);
const openSeam = (take) => fixture(take).rotated(boneNamed('head'), [0, 1, 0], (frame) => frame / 3);

test('it can run every repair that a finding names', () => {
  const ids = REPAIR_TOOLS.map(([{ id }]) => id);
  expect(ids).toEqual(expect.arrayContaining(Object.values(CODES).flatMap(({ repair }) => repair ?? [])));
});

test('a clean clip gets no edit', () => {
  expect(fix(clean, { warnings: true })).toMatchObject({ status: 'clean', edits: [], repairs: [], left: [] });
});

describe('with several faults', () => {
  const broken = endOffFrame(fixture(openSeam(tiltRoot(fixture(parked)).take))).take;

  test('errors alone are repaired unless more is asked for', () => {
    const result = fix(broken);
    expect([result.status, result.largestBodyChange]).toEqual(['repaired', undefined]);
    expect(codesOf(result.take)).toEqual(codesOf(broken).filter((code) => code !== 'ik-parked'));
    expect(new Set(result.left.map(({ why }) => why))).toEqual(new Set(['not-asked']));
    expect(fix(broken, { only: ['root-tilt'] }).repairs.map(({ tool }) => tool)).toEqual(['root-motion']);
  });

  test('warnings too are repaired, and a second run changes nothing', () => {
    const result = fix(broken, { warnings: true });
    expect(result.repairs.map(({ tool }) => tool).sort()).toEqual([
      'close-loop',
      'resample',
      'root-motion',
      'sync-ik',
    ]);
    expect([result.status, result.left, codesOf(result.take)]).toEqual(['repaired', [], []]);
    expect(fix(result.take, { warnings: true }).edits).toEqual([]);
  });

  test('a repair that the host cannot store is left, and the others stay', () => {
    const { status, edits, left } = fix(broken, { warnings: true, stores: ['replace-tracks'] });
    expect([status, edits.every(({ kind }) => kind === 'replace-tracks')]).toEqual(['partly-repaired', true]);
    expect(left).toContainEqual(
      expect.objectContaining({
        why: 'refused',
        finding: expect.objectContaining({ code: 'partial-frame' }),
      }),
    );
  });
});

test.each([0.01, 2.54, 100])('travel that is %d times too long gets its length back', (factor) => {
  const [view, root] = [fixture(clean), boneNamed('root')];
  const take = view.shifted(
    root,
    (frame) => view.position(root, frame).map((at) => at * (factor - 1)) as any,
  );
  const result = fix(take, { warnings: true });
  expect([result.repairs[0].tool, codesOf(result.take)]).toEqual(['root-motion', []]);
  expect(fixture(result.take).position(root, view.last)[2] / view.position(root, view.last)[2]).toBeCloseTo(
    1,
    1,
  );
});

test('the largest change is that of the joint that was put back', () => {
  const { largestChange } = fix(drift(clean, 'ik_foot_l', 0.2), { warnings: true });
  expect(largestChange).toMatchObject({ bone: 'ik_foot_l', cm: expect.closeTo(20, 1) });
});

test('a group above the root, or a node beside it, is not the joint that changed most', () => {
  const grouped = underArmature(clean);
  const take = {
    ...grouped,
    skeleton: [...grouped.skeleton, { ...grouped.skeleton[0], name: 'Mesh', parent: 0 }],
  };
  const moved = (bone, x) => track(bone, 'translation', [0], [x, 0, 0]);
  // The group goes a metre one way, and the root under it comes 90 cm back.
  const still = applyEdits(take, replacing([moved(1, 0)]));
  const edits = replacing([moved(0, 1), moved(1, -90)]);
  const { largestChange } = measureChange(new Analysis(still), applyEdits(still, edits), edits);
  expect(largestChange).toMatchObject({ bone: 'root', cm: expect.closeTo(10, 1) });
});

test('IK bones with an accepted fault, or an offset too small to be one, keep their keys', () => {
  const take = drift(drift(drift(clean, 'ik_foot_l', 0.2), 'ik_foot_r', 0.2), 'ik_hand_l', 0.03);
  const accepted = faults(take)
    .filter(({ bone }) => bone === 'ik_foot_r')
    .map(toAccepted);
  const result = fix(take, { warnings: true, accepted });
  expect(faults(result.take).map(({ bone }) => bone)).toEqual(['ik_foot_r']);
  for (const name of ['ik_foot_r', 'ik_hand_l'])
    expect(tracksOf(result.take, name)).toEqual(tracksOf(take, name));
  expect(result.left).toMatchObject([{ why: 'accepted' }]);
  for (const silenced of ['ignore', 'asNote'])
    expect(fix(take, { warnings: true, [silenced]: ['ik-drift'] }).edits).toEqual([]);
});

test('a foot that is dragged too fast to seem planted is locked with wider thresholds', () => {
  const standing = fixture({
    ...clean,
    clip: { name: 'Stand', tracks: [], frameRate: 30, range: { start: 0, end: 2 } },
  });
  const keyed = fixture(standing.rotated(boneNamed('head'), [0, 1, 0], (frame) => frame / 6));
  const take = synced(keyed.shifted(boneNamed('thigh_l'), (frame) => [0, 0, 0.2 * rise(frame, 20, 34)]));
  const { repairs, take: fixed } = fix(take, { warnings: true });
  expect([codesOf(take), codesOf(fixed)]).toEqual([['foot-slide'], []]);
  expect(repairs).toMatchObject([{ tool: 'foot-lock', options: { thresholds: { contactSpeed: 1 } } }]);
});

test('a leading reference pose is cut off', () => {
  const tracks = clean.clip.tracks.map((track) => {
    const values = track.values.slice();
    values.set(FIGURE[track.bone].rest[track.channel]);
    return { ...track, values };
  });
  const { repairs, take } = fix(
    { ...clean, clip: { ...clean.clip, tracks } },
    { only: ['pop'], referenceFrame: 'yes', loop: 'no' },
  );
  expect([repairs[0].tool, check(take).frames, codesOf(take)]).toEqual([
    'trim',
    check(clean).frames - 1,
    expect.not.arrayContaining(['pop']),
  ]);
});

test("the project's thresholds reach the repair", () => {
  const take = fixture(clean).rotated(boneNamed('head'), [0, 1, 0], (frame) => (frame >= 10 ? 22 : 0));
  const statuses = [{}, { popDegrees: 10 }].map(
    (thresholds) => fix(take, { only: ['pop'], thresholds }).status,
  );
  expect(statuses).toEqual(['clean', 'repaired']);
});

test('a new pop goes, and an accepted one on the same bone stays', () => {
  const take = fixture(clean).rotated(
    boneNamed('head'),
    [0, 1, 0],
    (frame) => ({ 10: 40, 30: 70 })[frame] ?? 0,
  );
  const [meant] = faults(take).filter(({ frames }) => frames.worst === 10);
  const result = fix(take, { warnings: true, accepted: [toAccepted(meant)] });
  expect([faults(take).length, faults(result.take)]).toEqual([2, [meant]]);
});

test('a repair is not made if it would take an accepted finding with it', () => {
  const take = openSeam(fixture(clean).rotated(boneNamed('hand_l'), [0, 1, 0], (frame) => frame / 3));
  const seams = faults(take).filter(({ code }) => code === 'loop-seam');
  const result = fix(take, { warnings: true, accepted: [toAccepted(seams[0])] });
  expect([seams.length > 1, result.status, result.edits]).toEqual([true, 'unrepaired', []]);
  expect(result.left[0].reason).toContain(`also change what is accepted: loop-seam of ${seams[0].bone}`);
});

test.each([
  ['harmful', (take) => openSeam(synced(take)), 'would bring loop-seam of head'],
  [
    'ineffective',
    (take) => fixture(take).rotated(boneNamed('head'), [0, 1, 0], () => 1),
    'does not clear it',
  ],
])('a repair that is %s does not stay', (why, edit, reason) => {
  const start = examine(parked, {});
  const run: any = (take) => ({ edits: [{ kind: 'replace-tracks', tracks: edit(take).clip.tracks }] });
  expect(
    attempt({ tool: SYNC_IK, code: { ...code, run } as any, all: {}, targets: start.outstanding }, start, {}),
  ).toEqual({
    why,
    reason: expect.stringContaining(reason),
  });
});
