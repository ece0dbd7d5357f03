import { check } from '../../../core/checks/check.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import { offsetKeys } from '../../support/clips.js';
import { aboutZ, keys, SMALL_RIG, SWAY, takeOf } from '../../support/rigs.js';
import { runner, synced } from '../../support/takes.js';

const reportOn = (take, name, options?) =>
  syncIk(take, options).report.bones.find(({ bone }) => bone === name);

/** The running figure in sync, but for an amount that is added to the first number of one channel. */
const offBy = (name, channel, amount) => offsetKeys(synced(runner()), name, amount, channel);

describe('drifting', () => {
  test.each([
    ['ik_foot_l', 'translation', 0.0006, []],
    ['ik_foot_l', 'translation', 0.008, []],
    ['ik_foot_l', 'translation', 0.01, ['ik_foot_l']],
    ['ik_foot_l', 'scale', 0.5, ['ik_foot_l']],
    ['ik_hand_gun', 'translation', 0.0006, []],
    ['ik_hand_gun', 'translation', 0.1, ['ik_hand_gun', 'ik_hand_l', 'ik_hand_r']],
  ])('means the same to sync-ik and check: %s, %s off by %d', (name, channel, amount, drifting) => {
    const take = offBy(name, channel, amount);
    const { bones, notes } = syncIk(take).report;
    const named = (list) => list.map(({ bone }) => bone).sort();
    expect(named(bones.filter(({ state }) => state !== 'in-sync'))).toEqual(drifting);
    expect(named(bones.filter(({ replacedMotion }) => replacedMotion))).toEqual(drifting);
    expect(named(check(take).findings.filter(({ code }) => code === 'ik-drift'))).toEqual(drifting);
    expect(notes).toHaveLength(Math.min(drifting.length, 1));
  });

  test('a small gap is still closed, unless only parked bones are asked for', () => {
    const take = offBy('ik_foot_l', 'translation', 0.0006);
    expect(reportOn(take, 'ik_foot_l')).toMatchObject({ action: 'baked', gapCm: { before: 0.06, after: 0 } });
    expect(syncIk(take, { onlyParked: true })).toMatchObject({
      edits: [],
      report: { status: 'in-sync', notes: [] },
    });
  });
});

describe('the gap between keys', () => {
  const swing = (interpolation) =>
    takeOf(SMALL_RIG, [
      keys('pelvis', 'rotation', [0, 1 / 30, 2 / 30], [0, 10, 70].map(aboutZ), interpolation),
    ]);

  test("is the height of the driver's widest arc over its chord, on a second run too", () => {
    const sagitta = Math.hypot(10, 90) * (1 - Math.cos(Math.PI / 6));
    for (const take of [swing('linear'), synced(swing('linear'))]) {
      expect(reportOn(take, 'ik_foot_l')).toMatchObject({
        gapCm: { after: 0 },
        gapBetweenKeysCm: expect.closeTo(sagitta, 3),
      });
    }
  });

  test('is nothing with stepped keys', () => {
    expect(reportOn(swing('step'), 'ik_foot_l')!.gapBetweenKeysCm).toBe(0);
  });
});

describe('a constraint', () => {
  const constrain = (name) => {
    const take = synced(takeOf(SMALL_RIG, SWAY));
    return {
      ...take,
      skeleton: take.skeleton.map((bone) => ({ ...bone, isConstrained: bone.name === name })),
    };
  };
  const said = (take) =>
    [syncIk(take).report.notes, check(take).notes ?? []].map((sentences) =>
      sentences.filter((sentence) => sentence.includes('Constraints are not evaluated')),
    );

  test.each([
    ['hand_l', /on hand_l\. In a player, ik_hand_l may/],
    ['pelvis', /on pelvis\. In a player, ik_foot_l, ik_foot_r, ik_hand_gun/],
  ])('on %s gets a note from sync-ik and from check', (name, note) => {
    expect(said(constrain(name))).toEqual([[expect.stringMatching(note)], [expect.stringMatching(note)]]);
  });

  test('that moves no IK bone or driver gets none', () => {
    const take = constrain('');
    const skeleton = [...take.skeleton, { ...take.skeleton[2], name: 'twist', isConstrained: true }];
    expect(said({ ...take, skeleton })).toEqual([[], []]);
  });
});
