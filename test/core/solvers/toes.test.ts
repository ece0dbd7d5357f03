import { boneNamed } from '../../../bridge/demo/figure.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { withTracks } from '../../../core/animation/clip.js';
import { positionAt, rotationAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { bendToes } from '../../../core/solvers/toes.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import { FAMILIES } from '../humanoid/families.js';
import { HOSTS, standing } from './takes.js';

/** The left heel rises about the ball, with toes as stiff as a capture's. */
function onStiffToes(radians, floor = 0) {
  const toBall = standing(1).skeleton[boneNamed('ball_l')].rest.translation;
  const pitch = (time) => quat.fromAxisAngle(vec3.X, radians * time);
  const rise = (time) => vec3.subtract(toBall, quat.rotate(pitch(time), toBall));
  const motions = {
    root: (time) => ({ translation: vec3.add(rise(time), [0, floor, 0]) }),
    foot_l: (time) => ({ rotation: pitch(time) }),
  };
  return standing(1, motions, 0);
}

function tipHeightsCm(take) {
  const { paths, legCm } = new Analysis(take);
  return [...paths.left.tip[1]].map((height) => height * legCm);
}

test.each(HOSTS.slice(0, 3))('stiff toes bend until their tips rest on the floor, in %s', (_, host) => {
  const take = host(onStiffToes(1));
  const tracks = bendToes(new Analysis(take));
  expect(Math.min(...tipHeightsCm(take))).toBeLessThan(-4);
  const heights = tipHeightsCm({ ...take, clip: withTracks(take.clip, tracks) });
  expect(Math.max(...heights.map(Math.abs))).toBeLessThan(0.01);
  expect(tracks.map(({ bone, channel }) => [take.skeleton[bone].name, channel])).toEqual([
    ['ball_l', 'rotation'],
  ]);
});

test.each([
  ['stand flat', standing(1)],
  ['hang in the air', onStiffToes(1, 0.3)],
  ['have fallen past the floor', onStiffToes(1, -1)],
])('toes that %s are left alone', (_, take) => {
  expect(bendToes(new Analysis(take))).toEqual([]);
});

test('a retarget keeps the tips of the toes within 1 cm of the floor', () => {
  const target = FAMILIES.Mixamo;
  const [{ clip }] = retarget(onStiffToes(1), target).edits;
  const tip = target.skeleton.findIndex(({ name }) => name.endsWith('LeftToe_End'));
  const [rest, motion] = [
    Playback.atRest(target),
    Playback.of({ ...target, clip }, keyTimes(clip.tracks)),
  ].map((playback) => playback.component(tip));
  expect(Math.abs(positionAt(motion, 30)[1] - positionAt(rest, 0)[1])).toBeLessThan(0.01);
  expect(quat.angle(rotationAt(motion, 30), rotationAt(rest, 0))).toBeLessThan(0.1);
});
