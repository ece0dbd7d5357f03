import { boneNamed } from '../../../bridge/demo/figure.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { withTracks } from '../../../core/animation/clip.js';
import { restPose } from '../../../core/animation/playback.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { bendToes } from '../../../core/solvers/toes.js';
import { boneOf } from '../../support/clips.js';
import { transformsOf } from '../../support/poses.js';
import { HOSTS } from '../../support/spaces.js';
import { retargeted, standing } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';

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
  const [target, tip] = [FAMILIES.Mixamo, 'mixamorig:LeftToe_End'];
  const [rest, end] = [
    restPose(target)[boneOf(target, tip)],
    transformsOf(retargeted(onStiffToes(1), target), tip)[30],
  ];
  expect(Math.abs(end.translation[1] - rest.translation[1])).toBeLessThan(0.01);
  expect(quat.angle(end.rotation, rest.rotation)).toBeLessThan(0.1);
});
