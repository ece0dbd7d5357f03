// What retarget does about unusual rigs and keys, on generated clips.
import { boneNamed } from '../../../bridge/demo/figure.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { describeRigs } from '../../../core/tools/retarget/describe-rigs.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import { mapKeys, mapTracks, posed, track, withClip } from '../../support/clips.js';
import { furthest, rotationAbout } from '../../support/geometry.js';
import { positionsOf } from '../../support/poses.js';
import { underArmature } from '../../support/spaces.js';
import { runner, standing } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';
import { onto } from '../humanoid/variants.js';

test('an extracted root follows a curved path, without the sway of the hips', () => {
  const curve = (time) => [Math.sin((Math.PI * time) / 4), 0, time];
  const swaying = standing(4, {
    pelvis: (time) => ({
      translation: vec3.add(curve(time) as any, [0.1 * Math.sin(4 * Math.PI * time), 0.93, 0]),
    }),
  });
  const root = positionsOf(onto(swaying, FAMILIES.UE4, { rootMotion: 'extract' }), 'root');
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
    expect(furthest(positionsOf(result, bone), positionsOf(squashed, bone))).toBeLessThan(1e-4);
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
  const values = [flat, quat.IDENTITY, flat, flat, rotationAbout(vec3.X, -80), flat];
  const source = withClip(runner(), {
    tracks: [track(boneNamed('thigh_l'), 'rotation', [0, 1], values, 'cubic')],
  });
  const times = Float32Array.of(0.2, 0.8);
  expect(
    furthest(positionsOf(onto(source, source), 'foot_l', times), positionsOf(source, 'foot_l', times)),
  ).toBeLessThan(1e-3);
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
  const source = posed(tiptoe, stride);
  const { report, edits } = retarget(source, { ...source, skeleton: [...source.skeleton] }, { then: [] });
  const [from, to] = describeRigs(source, source, undefined);
  expect(to.body.referencePose).toEqual(from.body.referencePose);
  expect(report.stance).toEqual({ source: 'rebuilt', target: 'rebuilt' });
  expect(
    furthest(positionsOf({ ...source, clip: edits[0].clip }, 'ball_l'), positionsOf(source, 'ball_l')),
  ).toBeLessThan(1e-4);
});

test('a mirrored rig and a clip without keys are refused', () => {
  expect(() => retarget(underArmature(runner(), [-0.01, 0.01, 0.01]), FAMILIES.UE4)).toThrow(
    /mirrored by a negative scale/,
  );
  expect(() => retarget(withClip(runner(), { tracks: [] }), FAMILIES.UE4)).toThrow(/moves no bone/);
});
