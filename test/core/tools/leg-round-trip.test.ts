import { withTracks } from '../../../core/animation/clip.js';
import { applyEdits } from '../../../core/animation/transaction.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import { extractControls } from '../../../core/solvers/leg/extract.js';
import { bakeControls } from '../../../core/tools/leg-bake/bake.js';
import { boneOf, track } from '../../support/clips.js';
import { degreesBetween, loadOracle } from '../../support/oracle.js';
import { writeTake } from '../../support/rigs.js';
import { describeWithData } from '../../support/shared.js';
import { HOSTS } from '../../support/spaces.js';
import { realTakes, runner, synced } from '../../support/takes.js';

const LEFT = ['thigh_l', 'calf_l', 'foot_l', 'ball_l'];
const RIGHT = ['thigh_r', 'calf_r', 'foot_r', 'ball_r'];
const KICK = {
  keys: [
    [0.2, [0, 0, 0]],
    [0.3, [0, 10, 5]],
    [0.4, [0, 0, 0]],
  ],
};

const extract = (take) => JSON.parse(JSON.stringify(extractControls(take, describeBody(take))));
const bake = (take, controls, options?) => bakeControls(take, describeBody(take), controls, options);

/** The running figure, with position keys that push each knee, ankle and ball off the line of the bone above. */
function looseJointedRunner() {
  const take = runner();
  const [{ times }] = take.clip.tracks;
  const tracks = [...LEFT.slice(1), ...RIGHT.slice(1)].map((name) => {
    const bone = boneOf(take, name);
    const [x, y, z] = take.skeleton[bone].rest.translation;
    const keys = Array.from(times, (time: number) => [
      x + 0.02 * Math.cos(9 * time),
      y + 0.05 * Math.sin(5 * time),
      z,
    ]);
    return track(bone, 'translation', times, keys);
  });
  return { ...take, clip: withTracks(take.clip, tracks) };
}

/** By three.js: the largest differences between two takes, on these bones and at the times that `isJudged` picks. */
async function compare(a, b, bones, isJudged: (time) => boolean = () => true) {
  const [was, is] = await Promise.all(
    [a, b].map(async (take) => (await loadOracle(await writeTake(take))).clip(0)),
  );
  const worst = { cm: 0, degrees: 0 };
  for (const time of was.times().filter(isJudged)) {
    const [first, second] = [was, is].map((clip) => bones.map(clip.pose(time)));
    first.forEach(({ position, rotation }, i) => {
      worst.cm = Math.max(worst.cm, 100 * position.distanceTo(second[i].position));
      worst.degrees = Math.max(worst.degrees, degreesBetween(rotation, second[i].rotation));
    });
  }
  return worst;
}

const SAME = { cm: expect.closeTo(0, 2), degrees: expect.closeTo(0, 2) };

describe.each(HOSTS)('in %s', (_, convert) => {
  test.each([runner, looseJointedRunner])('extract and bake with no edit write nothing: %p', (make) => {
    const take = convert(make());
    expect(bake(take, extract(take)).edits).toEqual([]);
  });
});

test.each([0, 1])('the controls alone hold the rotations and the positions, at blend %d', async (blend) => {
  const take = looseJointedRunner();
  const { left, right, ...rest } = extract(take);
  const bare = { ...take, clip: { ...take.clip, tracks: take.clip.tracks.filter(({ bone }) => bone < 2) } };
  const { edits } = bake(bare, { ...rest, left: { ...left, blend }, right: { ...right, blend } });
  expect(await compare(take, applyEdits(bare, edits), [...LEFT, ...RIGHT])).toEqual(SAME);
});

test('a file is version 2 only where it needs an aim control, and version 1 takes the aims from the clip', () => {
  expect(extract(runner()).version).toBe(1);
  const take = looseJointedRunner();
  const controls = extract(take);
  expect(controls.version).toBe(2);
  for (const leg of [controls.left, controls.right])
    for (const bone of ['thigh', 'shin', 'foot']) delete leg[`${bone}Aim`];
  expect(bake(take, { ...controls, version: 1 }).edits).toEqual([]);
});

test.each([
  ['an extracted file', extract],
  ['an empty file', () => ({ version: 1 })],
])('an edit in %s changes nothing on the other leg or outside its keys', async (_, start) => {
  const take = looseJointedRunner();
  const controls = start(take);
  const { edits, report } = bake(take, { ...controls, left: { ...controls.left, offset: KICK } });
  expect(LEFT).toEqual(expect.arrayContaining(report.bones));
  expect(report.ikBones).toEqual(['ik_foot_l']);
  const kicked = applyEdits(take, edits);
  expect(await compare(take, kicked, LEFT, (time) => time < 0.201 || time > 0.399)).toEqual(SAME);
  expect(await compare(take, kicked, ['foot_l'])).toEqual({
    ...SAME,
    cm: expect.closeTo(Math.hypot(10, 5), 2),
  });
});

test("a bake follows the user's rules", () => {
  const rules = [{ bone: 'ik_hand_gun', driver: 'hand_l' }];
  const take = synced(runner(), { rules });
  const { edits, report } = bake(take, { version: 1, pelvis: { offset: [0, -5, 0] } }, { rules });
  expect(report).toMatchObject({ ikBones: ['ik_hand_gun'], notes: [] });
  expect(syncIk(applyEdits(take, edits), { rules }).edits).toEqual([]);
});

describeWithData('a real clip that keys the position of the ball', () => {
  test('comes back untouched', async () => {
    const [take] = await realTakes('rigs/mannequiny.glb', 'run');
    expect(bake(take, extract(take)).edits).toEqual([]);
  });
});
