import { boneNamed } from '../../../bridge/demo/figure.js';
import { describeRig } from '../../../bridge/review/page/analysis/rig-info.js';
import { solveInGame } from '../../../bridge/review/page/analysis/in-game.js';
import { toControlsFile, NO_EDITS, withControl } from '../../../bridge/review/page/analysis/leg-edits.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { positionAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { applyEdits } from '../../../core/animation/transaction.js';
import * as vec3 from '../../../core/math/vec3.js';
import { bakeControls } from '../../../core/tools/leg-bake/bake.js';
import { runner, synced } from '../../support/takes.js';

const parked = runner({ rootMotion: true });
const rig = describeRig(new Analysis(parked));
const frames = (take) =>
  Array.from(parked.clip.tracks[0].times, (time) => Playback.of(take, Float64Array.of(time)));
const at = (pose, name) => positionAt(pose.component(boneNamed(name)), 0);
const cm = (a, b) => 100 * vec3.distance(a, b);

test('in game, a parked clip has its feet on the IK bones and not where they were animated', () => {
  const dragged = frames(parked).map((pose) => {
    const solved = solveInGame(pose, rig, true);
    const length = (from, to) => cm(at(pose, from), at(pose, to));
    const shortfall =
      length('thigh_l', 'ik_foot_l') - length('thigh_l', 'calf_l') - length('calf_l', 'foot_l');
    expect(cm(at(solved, 'foot_l'), at(pose, 'ik_foot_l'))).toBeCloseTo(Math.max(0, shortfall), 2);
    expect(at(solved, 'calf_l')[2]).toBeGreaterThan(
      (at(solved, 'thigh_l')[2] + at(solved, 'foot_l')[2]) / 2 - 0.005,
    );
    return cm(at(solved, 'foot_l'), at(pose, 'foot_l'));
  });
  expect(Math.max(...dragged)).toBeGreaterThan(30);
});

test('in game, parked hands are pulled toward their IK bones, unless the arms are left alone', () => {
  const pulled = frames(parked).map((pose) => {
    const [solved, legsOnly] = [true, false].map((withArms) => solveInGame(pose, rig, withArms));
    const length = (from, to) => cm(at(pose, from), at(pose, to));
    const shortfall =
      length('upperarm_r', 'ik_hand_r') - length('upperarm_r', 'lowerarm_r') - length('lowerarm_r', 'hand_r');
    expect(cm(at(solved, 'hand_r'), at(pose, 'ik_hand_r'))).toBeCloseTo(Math.max(0, shortfall), 2);
    expect(cm(at(legsOnly, 'hand_r'), at(pose, 'hand_r'))).toBeLessThan(0.01);
    return cm(at(solved, 'hand_r'), at(pose, 'hand_r'));
  });
  expect(Math.max(...pulled)).toBeGreaterThan(10);
});

test('in game, a synced clip is as it was animated', () => {
  for (const pose of frames(synced(parked))) {
    const solved = solveInGame(pose, rig, true);
    for (const name of ['calf_l', 'foot_l', 'calf_r', 'foot_r', 'lowerarm_l', 'hand_l', 'hand_r'])
      expect(cm(at(solved, name), at(pose, name))).toBeLessThan(0.01);
  }
});

test('a moved pole travels with the body: the knee turns out on every frame, and the foot stays', () => {
  const edits = withControl(NO_EDITS, 'left', 'poleOffset', [20, 0, 0]);
  const baked = frames(
    applyEdits(parked, bakeControls(parked, rig.body, toControlsFile(edits, parked, rig.body)).edits),
  );
  frames(parked).forEach((pose, frame) => {
    expect(cm(at(baked[frame], 'foot_l'), at(pose, 'foot_l'))).toBeLessThan(0.01);
    expect(at(baked[frame], 'calf_l')[0]).toBeGreaterThan(at(pose, 'calf_l')[0]);
    expect(cm(at(baked[frame], 'calf_l'), at(pose, 'calf_l'))).toBeLessThan(20);
  });
  expect(withControl(edits, 'left', 'poleOffset', [0, 0, 0])).toBe(NO_EDITS);
});
