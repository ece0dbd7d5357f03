// What retarget does with clips from Unreal and from the tools around it, on generated clips.
import { boneNamed } from '../../../bridge/demo/figure.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { positionAt, rotationAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { sampleKeys } from '../../../core/animation/sampling.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import { checkClip } from '../../../core/checks/check.js';
import * as quat from '../../../core/math/quat.js';
import { IDENTITY, relativePoint } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import { describe as describeReport } from '../../../core/tools/retarget/describe.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import {
  boneOf,
  mapKeys,
  mapRest,
  mapTracks,
  posed,
  track,
  withBone,
  withClip,
} from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { transformsOf } from '../../support/poses.js';
import { inUnreal, underArmature } from '../../support/spaces.js';
import { retargeted, runner, standing } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';

/** The largest distance in centimetres and angle in degrees between bones of the same name, the IK bones apart. */
function compare(a, b) {
  const gaps = a.skeleton
    .filter(({ name }) => !name.startsWith('ik_') && boneOf(b, name) >= 0)
    .flatMap(({ name }) => {
      const others = transformsOf(b, name);
      return transformsOf(a, name).map((own, frame) => [
        vec3.distance(own.translation, others[frame].translation) * a.space.cmPerUnit,
        (quat.angle(own.rotation, others[frame].rotation) * 180) / Math.PI,
      ]);
    });
  return Math.max(...gaps.flat());
}

const held = (bone, channel, value) => track(bone, channel, [0], value);
const withMore = (take, tracks) => withClip(take, { tracks: [...take.clip.tracks, ...tracks] });
const lacks = ({ clip }, bone, channel) =>
  !clip.tracks.some((track) => track.bone === bone && track.channel === channel);

/** As Unreal exports it with another preview mesh: every length is keyed, and the rest pose is a taller body's. */
function withTallerRest(take) {
  const keyed = withMore(
    take,
    take.skeleton.flatMap(({ rest }, bone) =>
      lacks(take, bone, 'translation') ? held(bone, 'translation', rest.translation) : [],
    ),
  );
  return mapRest(keyed, ({ rest }) => ({ translation: vec3.scale(rest.translation, 1.1) }));
}

describe("a clip for the target's own skeleton", () => {
  const MANNY = FAMILIES.UE5;
  // It slides, and its twist bone does what no rule would.
  const sliding = mapKeys(runner({ rootMotion: true }), 'root', 'translation', (key) => vec3.scale(key, 1.1));
  const plain = retargeted(sliding, MANNY, { then: [] });
  const twist = boneOf(MANNY, 'lowerarm_twist_01_l');
  const source = mapTracks(plain, ({ bone, values }) =>
    bone === twist ? { values: values.map((_, at) => rotationAbout(vec3.X, 40)[at % 4]) } : {},
  );
  const stride = {
    thigh_l: rotationAbout(vec3.X, -35),
    calf_l: rotationAbout(vec3.X, 30),
    upperarm_r: rotationAbout(vec3.Z, 60),
  };

  test.each([
    ['as it is', source],
    ["with another body's rest pose", withTallerRest(source)],
    ['saved mid-stride', posed(source, stride)],
    ['in Unreal', inUnreal(withTallerRest(source))],
    ['under a scaled armature', underArmature(withTallerRest(source))],
  ])('keeps every key by default, %s', (_, take) => {
    const { edits, report } = retarget(take, MANNY);
    expect(compare({ ...MANNY, clip: edits[0].clip }, source)).toBeLessThan(0.01);
    expect([report.then, report.scale]).toEqual([['sync-ik'], 1]);
  });

  test('has its feet locked on request', () => {
    expect(retarget(source, MANNY, { then: ['foot-lock'] }).report.footLock.status).toBe('locked');
  });

  test('is not told by names and lengths alone, where a bone has another roll', () => {
    const roll = rotationAbout(vec3.X, 90);
    const rolled = mapRest(MANNY, ({ name, parent, rest }) =>
      name === 'upperarm_l'
        ? { rotation: roll }
        : MANNY.skeleton[parent]?.name === 'upperarm_l'
          ? { rotation: quat.multiply(quat.invert(roll), rest.rotation) }
          : {},
    );
    const [own, other] = [source, retargeted(source, rolled, { then: [] })].map(
      (take) => transformsOf(take, 'upperarm_l')[5].rotation,
    );
    expect(quat.angle(quat.multiply(own, roll), other)).toBeLessThan(1e-3);
  });

  test('goes onto another body by the lengths that it keys', () => {
    const [a, b] = [source, withTallerRest(source)].map((take) =>
      retargeted(take, FAMILIES.Mixamo, { then: [] }),
    );
    expect(compare(a, b)).toBeLessThan(0.3);
  });
});

test("uneven scale leaves a result that is right under Unreal's rule and under glTF's", () => {
  const source = inUnreal(standing(1, { thigh_l: () => ({ scale: [1.2, 1, 1.2] }) }, 0.8));
  const result = retargeted(source, runner(), { then: [] });
  const wanted = transformsOf(source, 'ball_l')[0].translation;
  for (const scaling of ['matrix', 'per-axis']) {
    const [x, y, z] = transformsOf({ ...result, space: { ...result.space, scaling } }, 'ball_l')[0]
      .translation;
    expect(vec3.distance(vec3.scale([x, z, y], 100), wanted)).toBeLessThan(0.01);
  }
});

describe('keys between the frames of a clip that states its rate', () => {
  const resampled = (take, times, isChosen) =>
    mapTracks(take, (track) =>
      isChosen(track) && track.channel === 'rotation'
        ? { times, values: Float32Array.from(sampleKeys(track, 'rotation', times)) }
        : {},
    );
  const run = withClip(runner({ rootMotion: true }), { frameRate: 30 });
  const frames = keyTimes(run.clip.tracks);
  const uneven = Float32Array.from([...frames, 1.1 / 30, 1.2 / 30, 1.3 / 30]).sort();
  const source = resampled(run, uneven, ({ bone }) => bone === boneNamed('calf_l'));

  test('do not reach the result, or make its first frame a reference pose', () => {
    expect(new Analysis(source).referenceFrame.isPresent).toBe(false);
    expect(keyTimes(retargeted(source, FAMILIES.UE5, { dropReferencePose: true }).clip.tracks)).toEqual(
      frames,
    );
  });

  test('are kept where the whole clip is keyed at a higher rate', () => {
    const doubled = Float32Array.from({ length: 49 }, (_, key) => key / 60);
    expect(
      retarget(
        resampled(run, doubled, () => true),
        FAMILIES.UE5,
      ).report.keys,
    ).toBe(49);
  });
});

test.each([
  ['a crouch that snaps away', (time) => (time === 0 ? -1 : -0.3), 0.6],
  ['a cycle that snaps out of a straight stand and back', (time) => (time % 1 === 0 ? 0 : -0.6), 0],
])('%s keeps its first frame', (_, pitch, bend) => {
  const take = standing(
    1,
    { thigh_l: (time) => ({ rotation: quat.fromAxisAngle(vec3.X, pitch(time)) }) },
    bend,
  );
  expect(retarget(take, FAMILIES.UE5, { dropReferencePose: true }).report.keys).toBe(31);
});

describe("the target's root", () => {
  const rocking = (time) => ({
    translation: [0, 0.1 + 0.1 * time, 2 * time],
    rotation: rotationAbout(vec3.normalize([1, 1, 0]), 50 * time),
  });
  const onRoot = standing(1, { root: rocking });
  const tilts = (take, bone = 'root') =>
    transformsOf(take, bone).map(({ rotation }) => quat.angle(rotation, quat.IDENTITY));
  const aboveRoot = mapTracks(underArmature(onRoot, [1, 1, 1]), ({ bone }) => ({
    bone: bone === boneNamed('root') + 1 ? 0 : bone,
  }));
  const inCm = { ...aboveRoot, space: { ...aboveRoot.space, cmPerUnit: 1 } };

  test.each(['keep', 'extract', 'remove'])(
    "is level and on the floor with %s, if the hips' motion is above the source's",
    (rootMotion) => {
      const result = retargeted(inCm, FAMILIES.UE5, { rootMotion, then: [] });
      const root = transformsOf(result, 'root').map(({ translation }) => translation);
      expect(
        Math.max(...tilts(result), ...tilts(result, 'ik_foot_root'), ...root.map(([, y]) => Math.abs(y))),
      ).toBeLessThan(1e-4);
      expect(root.at(-1)[2] > 1.5).toBe(rootMotion !== 'remove');
      expect(quat.angle(transformsOf(result, 'pelvis').at(-1).rotation, rocking(1).rotation)).toBeLessThan(
        1e-3,
      );
    },
  );

  test('is under the feet, where such a source floats', () => {
    const swaying = (time) => ({
      translation: [0, 0.15, 0],
      rotation: rotationAbout(vec3.Z, 1.5 * Math.sin(3 * time)),
    });
    const heightCm = (options) =>
      100 *
      transformsOf(retargeted(standing(1, { root: swaying }), FAMILIES.UE5, options), 'ball_r')[0]
        .translation[1];
    expect([heightCm({}) < 4, heightCm({ floor: 0 }) > 15]).toEqual([true, true]);
  });

  test("is upright if the source's lies on its side", () => {
    const source = standing(1, {
      root: () => ({ rotation: rotationAbout(vec3.X, 90) }),
      pelvis: () => ({ rotation: rotationAbout(vec3.X, -90), translation: [0, 0, -0.93] }),
    });
    const result = retargeted(source, FAMILIES.UE5);
    expect(Math.max(...tilts(result), ...tilts(result, 'pelvis'))).toBeLessThan(1e-4);
  });

  test('keeps the climb and the lean that an animator keyed', () => {
    const climb = (time) => ({
      translation: [0, 2 * time, time],
      rotation: rotationAbout(vec3.X, 10 * time),
    });
    const source = standing(1, {
      root: climb,
      pelvis: (time) => ({ rotation: rotationAbout(vec3.Y, 20 * time) }),
    });
    const { translation, rotation } = transformsOf(
      retargeted(source, FAMILIES.UE5, { rootMotion: 'extract' }),
      'root',
    ).at(-1);
    expect(
      vec3.distance(translation, climb(1).translation) + quat.angle(rotation, climb(1).rotation),
    ).toBeLessThan(0.03);
  });
});

test('extract finds no travel in a lunge that comes back', () => {
  const lunge = standing(2, {
    pelvis: (time) => ({ translation: [0, 0.93, 0.3 * Math.sin((Math.PI * time) / 2)] }),
  });
  expect(retarget(lunge, FAMILIES.UE5, { rootMotion: 'extract' }).report.travelCm).toBe(0);
});

test('extract leaves an authored turn in place, and says that nothing travels', () => {
  const turn = standing(1, {
    root: (time) => ({ rotation: rotationAbout(vec3.Y, 180 * time) }),
    pelvis: () => ({ translation: [0, 0.93, 0.05] }),
  });
  const { edits, report } = retarget(turn, FAMILIES.UE5, { rootMotion: 'extract' });
  const root = transformsOf({ ...FAMILIES.UE5, clip: edits[0].clip }, 'root');
  expect(Math.max(...root.map(({ translation }) => vec3.length(translation)))).toBeLessThan(1e-5);
  expect(quat.angle(root.at(-1).rotation, rotationAbout(vec3.Y, 180))).toBeLessThan(1e-3);
  expect(JSON.stringify(describeReport(report))).toContain('no travel to extract');
});

test('a pelvis under the hip turns the hips of a rig that has one bone for both', () => {
  const sway = (time) => ({ rotation: rotationAbout(vec3.Y, 25 * time) });
  const daz = FAMILIES['Daz Genesis 8'];
  const still = retargeted(standing(1), daz, { then: [] });
  const times = keyTimes(still.clip.tracks);
  const pelvis = track(
    boneOf(daz, 'pelvis'),
    'rotation',
    times,
    Array.from(times, (time) => sway(time).rotation),
  );
  const source = withClip(still, {
    tracks: [...still.clip.tracks.filter(({ bone }) => bone !== pelvis.bone), pelvis],
  });
  for (const [target, hips, chest] of [
    [FAMILIES.UE5, 'pelvis', 'spine_05'],
    [FAMILIES['Character Creator'], 'CC_Base_Pelvis', 'CC_Base_Spine02'],
  ]) {
    const result = retargeted(source, target, { then: [] });
    expect(quat.angle(transformsOf(result, hips).at(-1).rotation, sway(1).rotation)).toBeLessThan(1e-3);
    expect(quat.angle(transformsOf(result, chest).at(-1).rotation, quat.IDENTITY)).toBeLessThan(1e-3);
  }
});

describe('a prop under the root', () => {
  const GRIP = [0.02, -0.06, 0.03] as const;
  const armed = (rig) => withBone(rig, 'sword', 'root');
  const target = armed(
    mapRest(FAMILIES.UE5, ({ name, rest }) =>
      /^(lowerarm|hand)_r/.test(name) ? { translation: vec3.scale(rest.translation, 1.4) } : {},
    ),
  );
  const run = runner({ seconds: 1.6 });
  const times = keyTimes(run.clip.tracks);
  const hand = Playback.of(run, times).component(boneNamed('hand_r'));
  // It is held for 0.8 s, and then flies off.
  const flight = (frame) =>
    vec3.add(
      vec3.add(
        positionAt(hand, Math.min(frame, 24)),
        quat.rotate(rotationAt(hand, Math.min(frame, 24)), GRIP),
      ),
      [0, 0, 0.2 * Math.max(0, frame - 24)],
    );
  const sword = track(
    run.skeleton.length,
    'translation',
    times,
    Array.from(times, (_, frame) => flight(frame)),
  );
  const source = armed(withMore(run, [sword]));

  test('is not carried off by an extracted root', () => {
    const drifting = mapKeys(source, 'pelvis', 'translation', ([x, y, z], time) => [x, y, z + time]);
    const [kept, extracted] = ['keep', 'extract'].map(
      (rootMotion) => transformsOf(retargeted(drifting, target, { rootMotion }), 'sword').at(-1).translation,
    );
    expect(vec3.distance(kept, extracted)).toBeLessThan(1e-4);
  });

  test('stays in the hand that it rides in, and leaves it when thrown', () => {
    const result = retargeted(source, target);
    const hands = transformsOf(result, 'hand_r');
    const offsets = transformsOf(result, 'sword').map(({ translation }, frame) =>
      relativePoint(hands[frame], translation),
    );
    expect(Math.max(...offsets.slice(0, 24).map((offset) => vec3.distance(offset, offsets[0])))).toBeLessThan(
      1e-4,
    );
    expect(vec3.length(offsets[0])).toBeCloseTo(vec3.length(GRIP), 2);
    expect(vec3.length(offsets.at(-1))).toBeGreaterThan(4);
  });
});

test.each([
  ['no neck or head', /^(neck|head)/],
  ['no spine', /^(spine|neck|head|clavicle|upperarm|lowerarm|hand|ik_hand)/],
])('a source with %s moves the legs as ever, and keeps the trunk straight', (_, missing) => {
  const whole = runner();
  const kept = whole.skeleton.flatMap(({ name }, bone) =>
    missing.test(name) || name.startsWith('ik_') ? [] : bone,
  );
  const source = {
    ...whole,
    skeleton: kept.map((bone) => ({
      ...whole.skeleton[bone],
      parent: kept.indexOf(whole.skeleton[bone].parent),
    })),
    clip: {
      ...whole.clip,
      tracks: whole.clip.tracks
        .filter(({ bone }) => kept.includes(bone))
        .map((track) => ({ ...track, bone: kept.indexOf(track.bone) })),
    },
  };
  const [result, wanted] = [source, whole].map((take) => retargeted(take, FAMILIES.UE5));
  expect(
    vec3.distance(
      transformsOf(result, 'foot_l')[7].translation,
      transformsOf(wanted, 'foot_l')[7].translation,
    ),
  ).toBeLessThan(1e-3);
  expect(
    quat.angle(transformsOf(result, 'head')[7].rotation, transformsOf(result, 'spine_05')[7].rotation),
  ).toBeLessThan(1e-3);
  expect(retargeted(whole, source).clip.tracks.every(({ values }) => values.every(Number.isFinite))).toBe(
    true,
  );
});

test('a foot that is higher in a crouch on other proportions is set down, and the hips do not jerk', () => {
  const longFooted = mapRest(
    FAMILIES.UE5,
    ({
      name,
      rest: {
        translation: [x, y, z],
      },
    }) =>
      name.startsWith('calf_') && !name.includes('twist')
        ? { translation: [x, y + 0.15, z] }
        : /^foot_/.test(name)
          ? { translation: [x, y - 0.15, z] }
          : /^ball_/.test(name)
            ? { translation: [x, y, 2 * z] }
            : {},
  );
  const source = runner({ rootMotion: true, seconds: 1.6 });
  const [from, to] = [source, retargeted(source, longFooted)].map((take) => new Analysis(take));
  const jerk = ({ paths: { hips } }) =>
    Math.max(
      ...hips[1].subarray(2).map((height, at) => Math.abs(height - 2 * hips[1][at + 1] + hips[1][at])),
    );
  expect(jerk(to)).toBeLessThan(2 * jerk(from));

  const split = standing(1, {
    thigh_l: () => ({ rotation: rotationAbout(vec3.X, -60) }),
    calf_l: () => ({ rotation: rotationAbout(vec3.X, 60) }),
    foot_l: () => ({ rotation: quat.IDENTITY }),
    thigh_r: () => ({ rotation: quat.IDENTITY }),
    calf_r: () => ({ rotation: rotationAbout(vec3.X, 60) }),
    foot_r: () => ({ rotation: rotationAbout(vec3.X, -60) }),
    pelvis: () => ({ translation: [0, 0.76, 0] }),
  });
  const [wanted, loose, locked] = [
    split,
    retargeted(split, longFooted, { then: [] }),
    retargeted(split, longFooted),
  ].map((take) => {
    const { paths, legCm } = new Analysis(take);
    return (paths.left.ball[1][9] - paths.right.ball[1][9]) * legCm;
  });
  expect(Math.abs(loose - wanted)).toBeGreaterThan(10);
  expect(Math.abs(locked - wanted)).toBeLessThan(0.5);
});

test("a leaf that Blender's exporter put across the toes does not fold them", () => {
  const walking = posed(runner(), { thigh_l: rotationAbout(vec3.X, -35), calf_l: rotationAbout(vec3.X, 30) });
  const leaves = ['ball_l', 'ball_r'].map((name) => ({
    name: `${name}_end`,
    parent: boneNamed(name),
    rest: {
      ...IDENTITY,
      translation: [0, vec3.length(walking.skeleton[boneNamed(name)].rest.translation), 0],
    },
  }));
  const exported = { ...walking, skeleton: [...walking.skeleton, ...leaves] };
  expect(compare(retargeted(exported, FAMILIES.Mixamo), retargeted(walking, FAMILIES.Mixamo))).toBeLessThan(
    0.01,
  );
});

test("a climb that goes to the hips of a rig with no root is no fault, and a floating foot's height still is", () => {
  const codes = (height) => {
    const source = standing(3, {
      root: (time) => ({ translation: [0, height(Math.min(Math.max(time - 1, 0), 1)), 0] }),
    });
    return checkClip(retargeted(source, FAMILIES.Mixamo)).findings.map(({ code }) => code);
  };
  expect(codes((share) => 1.5 * share)).toEqual([]);
  expect(codes((share) => 0.15 * share)).toContain('foot-float');
});

test('a pose whose limbs are pulled off the body is not taken for its lengths', () => {
  const source = standing(1, { thigh_l: () => ({ translation: [0.5, 0.3, 0.4] }) });
  expect(retarget(source, FAMILIES.Mixamo).report.stance.source).toBe('rest');
});
