// What retarget does about unusual rigs and keys, on generated clips.
import { boneNamed } from '../../../bridge/demo/figure.js';
import { positionAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { describeRigs } from '../../../core/tools/retarget/describe-rigs.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import { furthest, rotationAbout } from '../../support/geometry.js';
import { boneOf } from '../../support/rigs.js';
import { mapKeys, mapTracks, withClip } from '../analysis/clips.js';
import { FAMILIES } from '../humanoid/families.js';
import { posed } from '../humanoid/rigs.js';
import { onto } from '../humanoid/variants.js';
import { runner, standing, underArmature } from '../solvers/takes.js';

function path(take, name, times = keyTimes(take.clip.tracks)) {
  const motion = Playback.of(take, times).component(boneOf(take, name));
  return Array.from(times, (_, frame) => positionAt(motion, frame));
}

test('an extracted root follows a curved path, without the sway of the hips', () => {
  const curve = (time) => [Math.sin((Math.PI * time) / 4), 0, time];
  const swaying = standing(4, {
    pelvis: (time) => ({
      translation: vec3.add(curve(time) as any, [0.1 * Math.sin(4 * Math.PI * time), 0.93, 0]),
    }),
  });
  const root = path(onto(swaying, FAMILIES.UE4, { rootMotion: 'extract' }), 'root');
  const middle = root.slice(15, -15);
  expect(
    furthest(
      middle,
      middle.map((_, frame) => curve((frame + 15) / 30)),
    ),
  ).toBeLessThan(0.05);
});

test("joints under an uneven scale land where the source has them, whatever the bones' axes", () => {
  const squashed = standing(1, { thigh_l: (time) => ({ scale: [1, 1 - 0.3 * time, 1 + 0.3 * time] }) });
  // The same body, with the thigh's own axes rolled by 45°.
  const [roll, thigh] = [rotationAbout(vec3.X, 45), boneNamed('thigh_l')];
  const skeleton = squashed.skeleton.map((bone, at) => {
    if (at === thigh) return { ...bone, rest: { ...bone.rest, rotation: roll } };
    if (bone.parent !== thigh) return bone;
    const back = quat.invert(roll);
    return {
      ...bone,
      rest: { ...bone.rest, rotation: back, translation: quat.rotate(back, bone.rest.translation) },
    };
  });
  const result = onto(squashed, { ...squashed, skeleton });
  for (const bone of ['calf_l', 'foot_l'])
    expect(furthest(path(result, bone), path(squashed, bone))).toBeLessThan(1e-4);
});

test('one stepped track of a smooth clip stays stepped on the same body', () => {
  const source = mapTracks(runner(), ({ bone }) =>
    bone === boneNamed('upperarm_l') ? { interpolation: 'step' } : {},
  );
  const stepped = onto(source, source).clip.tracks.filter(({ interpolation }) => interpolation === 'step');
  expect(stepped.map(({ bone }) => bone)).toEqual([boneNamed('upperarm_l')]);
});

test('a cubic clip gains its frames, so that its curves keep their shape', () => {
  const flat = [0, 0, 0, 0];
  const track = {
    bone: boneNamed('thigh_l'),
    channel: 'rotation',
    interpolation: 'cubic',
    times: Float32Array.of(0, 1),
    values: Float32Array.from([flat, quat.IDENTITY, flat, flat, rotationAbout(vec3.X, -80), flat].flat()),
  };
  const source = withClip(runner(), { tracks: [track] });
  const times = Float32Array.of(0.2, 0.8);
  expect(furthest(path(onto(source, source), 'foot_l', times), path(source, 'foot_l', times))).toBeLessThan(
    1e-3,
  );
});

test('a rig that was saved mid-stride gets its own clip back', () => {
  const stride = {
    thigh_l: rotationAbout(vec3.X, -35),
    calf_l: rotationAbout(vec3.X, 30),
    thigh_r: rotationAbout(vec3.X, 25),
  };
  const tiptoe = mapKeys(runner(), 'foot_l', 'rotation', (key) =>
    quat.multiply(key, rotationAbout(vec3.X, 15)),
  );
  const source = { ...tiptoe, ...posed(tiptoe, stride) };
  const { report, edits } = retarget(source, { ...source, skeleton: [...source.skeleton] }, { then: [] });
  const [from, to] = describeRigs(source, source, undefined);
  expect(to.body.referencePose).toEqual(from.body.referencePose);
  expect(report.stance).toEqual({ source: 'rebuilt', target: 'rebuilt' });
  expect(furthest(path({ ...source, clip: edits[0].clip }, 'ball_l'), path(source, 'ball_l'))).toBeLessThan(
    1e-4,
  );
});

test('a mirrored rig and a clip without keys are refused', () => {
  expect(() => retarget(underArmature(runner(), [-0.01, 0.01, 0.01]), FAMILIES.UE4)).toThrow(
    /mirrored by a negative scale/,
  );
  expect(() => retarget(withClip(runner(), { tracks: [] }), FAMILIES.UE4)).toThrow(/moves no bone/);
});
