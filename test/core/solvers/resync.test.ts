import { withTracks } from '../../../core/animation/clip.js';
import { applyEdits, replacing } from '../../../core/animation/transaction.js';
import { resyncIk } from '../../../core/solvers/follow/resync.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import { offsetKeys } from '../../support/clips.js';
import { degreesBetween, loadOracle } from '../../support/oracle.js';
import { aboutZ, expectOnDrivers, keys, SMALL_RIG, SWAY, takeOf, writeTake } from '../../support/rigs.js';
import { synced } from '../../support/takes.js';

const PARKED = takeOf(SMALL_RIG, SWAY);
const edit = (take, ...tracks) => ({
  ...take,
  clip: withTracks(take.clip, takeOf(SMALL_RIG, tracks).clip.tracks),
});
const resync = (before, after, options?) =>
  applyEdits(after, replacing(resyncIk(before, after, options).tracks));
const hold = (bone, translation) => keys(bone, 'translation', [0], [translation]);
const LIFT_LEFT_FOOT = hold('foot_l', [0.1, -0.7, 0]);
const CROUCH = [hold('pelvis', [0, 0.8, 0]), keys('hand_r', 'rotation', [0, 1], [aboutZ(0), aboutZ(70)])];

/** By three.js: the bone as its driver sees it, on each frame. */
async function playOffsets(take, bone, driver) {
  const clip = (await loadOracle(await writeTake(take))).clip(0);
  return Array.from({ length: 31 }, (_, frame) => {
    const [own, its] = [bone, driver].map(clip.pose(frame / 30));
    const inverse = its.rotation.clone().invert();
    return {
      position: own.position.clone().sub(its.position).applyQuaternion(inverse),
      rotation: inverse.clone().multiply(own.rotation),
    };
  });
}

test('only the bone whose driver moved is written', async () => {
  const before = synced(PARKED);
  const after = edit(before, LIFT_LEFT_FOOT);
  expect(resyncIk(before, after)).toMatchObject({ bones: ['ik_foot_l'], notes: [] });
  await expectOnDrivers(await writeTake(resync(before, after)));
  expect(resyncIk(before, before).tracks).toEqual([]);
});

test('a lowered pelvis takes the hands along', async () => {
  const before = synced(PARKED);
  await expectOnDrivers(await writeTake(resync(before, edit(before, ...CROUCH))));
});

test.each([
  ['moving', PARKED],
  ['still', edit(PARKED, keys('pelvis', 'rotation', [0, 1], [aboutZ(20), aboutZ(20)]))],
])('a gun that is offset from a %s hand keeps its offset, and so do the bones below it', async (_, take) => {
  const before = offsetKeys(synced(take), 'ik_hand_gun', 0.1);
  expect(resyncIk(before, edit(before, LIFT_LEFT_FOOT), { bakeParked: true }).bones).toEqual(['ik_foot_l']);

  const after = edit(before, ...CROUCH);
  expect(resyncIk(before, after).notes).toEqual([expect.stringMatching(/keeping the offset.*ik_hand_gun/)]);
  const resynced = resync(before, after, { bakeParked: true });
  for (const [bone, driver] of [
    ['ik_hand_gun', 'hand_r'],
    ['ik_hand_l', 'hand_l'],
    ['ik_hand_r', 'hand_r'],
  ]) {
    const [was, is] = await Promise.all([before, resynced].map((each) => playOffsets(each, bone, driver)));
    was.forEach(({ position, rotation }, frame) => {
      expect(position.length()).toBeCloseTo(0.1, 4);
      expect(is[frame].position.distanceTo(position)).toBeLessThan(1e-5);
      expect(degreesBetween(is[frame].rotation, rotation)).toBeLessThan(0.01);
    });
  }
});

test('a parked bone is baked only on request and if its driver moved, and the others are named', () => {
  const after = edit(PARKED, LIFT_LEFT_FOOT);
  expect(resyncIk(PARKED, after).tracks).toEqual([]);
  expect(resyncIk(PARKED, after, { bakeParked: true })).toMatchObject({
    bones: ['ik_foot_l'],
    notes: [expect.stringContaining('Left parked: ik_foot_r, ik_hand_gun, ik_hand_l, ik_hand_r.')],
  });
});

test("the user's rules replace the mannequin's", async () => {
  const rules = [{ bone: 'ik_hand_gun', driver: 'hand_l' }];
  const before = synced(PARKED, { rules });
  const after = edit(before, ...CROUCH);
  expect(resyncIk(before, after, { rules, bakeParked: true }).bones).toEqual(['ik_hand_gun']);
  await expectOnDrivers(await writeTake(resync(before, after, { rules })), [['ik_hand_gun', 'hand_l']]);
});

test('after a retime, bones that were in sync are in sync on the new keys, and parked ones stay parked', async () => {
  const before = synced(PARKED, { includeHands: false });
  const tracks = before.clip.tracks.map((track) => ({
    ...track,
    times: track.times.map((time) => 2 * time),
  }));
  const after = { ...before, clip: { ...before.clip, frameRate: 24, tracks } };
  expect(syncIk(after, { includeHands: false }).edits).not.toEqual([]);
  expect(resyncIk(before, after, { isRetimed: true }).bones).toEqual(['ik_foot_l', 'ik_foot_r']);
  await expectOnDrivers(await writeTake(resync(before, after, { isRetimed: true })), [
    ['ik_foot_l', 'foot_l'],
    ['ik_foot_r', 'foot_r'],
  ]);
});

test("an edit of an offset bone's own keys is not taken back", () => {
  const before = offsetKeys(synced(PARKED), 'ik_foot_l', 0.1);
  expect(resyncIk(before, offsetKeys(edit(before, LIFT_LEFT_FOOT), 'ik_foot_l', 0.1)).tracks).toEqual([]);
});

test('a missing driver gives a note', () => {
  expect(resyncIk(PARKED, PARKED, { rules: [{ bone: 'ik_foot_l', driver: 'paw' }] })).toMatchObject({
    tracks: [],
    notes: [expect.stringMatching(/not synced.*ik_foot_l needs paw/)],
  });
});
