import { reposed } from '../../../bench/retarget/reposed.js';
import { FIGURE } from '../../../bridge/demo/figure.js';
import { readAsset } from '../../../bridge/workspace/read.js';
import { positionAt, rotationAt } from '../../../core/animation/motion.js';
import { Playback, restPose } from '../../../core/animation/playback.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import * as quat from '../../../core/math/quat.js';
import { toDegrees } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import { boneOf, mapRest, posed, withBone } from '../../support/clips.js';
import { furthest, rotationAbout } from '../../support/geometry.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { GLTF, inUnreal } from '../../support/spaces.js';
import { realTakes, runner } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';
import { bothSides, compare, onto, remake } from '../humanoid/variants.js';

/** A take whose bones hold, or step through, the given values. */
function keyed(rig, keys: Record<string, readonly (readonly number[])[]>, interpolation = 'linear') {
  const tracks = Object.entries(keys).map(([name, values]) => ({
    bone: boneOf(rig, name),
    channel: values[0].length === 4 ? 'rotation' : 'translation',
    interpolation,
    times: Float32Array.from(values, (_, key) => key / 30),
    values: Float32Array.from(values.flat()),
  }));
  return { ...rig, fingerprint: 'keyed', clip: { name: 'keyed', tracks } };
}

/** Joints by name or role, at each key, along the body's own left, up and forward, in centimetres. */
function play(take, times = keyTimes(take.clip.tracks)) {
  const [playback, body] = [Playback.of(take, times), describeBody(take)];
  const motion = (name) =>
    playback.component(typeof name === 'number' ? name : (body.roles[name]?.[0] ?? boneOf(take, name)));
  const own = (v) =>
    [body.left, body.up, body.forward].map((axis) => vec3.dot(v, axis) * take.space.cmPerUnit) as any;
  return {
    path: (name) => Array.from(times, (_, key) => own(positionAt(motion(name), key))),
    turn: (name, key = 0) => rotationAt(motion(name), key),
  };
}

function jointGapCm(source, result) {
  const times = keyTimes(result.clip.tracks);
  const [a, b] = [Playback.of(source, times), Playback.of(result, times)];
  const path = (playback, bone) => Array.from(times, (_, key) => positionAt(playback.component(bone), key));
  return (
    source.space.cmPerUnit *
    Math.max(...source.skeleton.map((_, bone) => furthest(path(a, bone), path(b, bone))))
  );
}

function worstLimbDegrees(source, result) {
  const [a, b] = [play(source), play(result)];
  const limbs = ['left', 'right'].flatMap((side) =>
    ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg', 'LowerLeg Foot'].map((pair) =>
      pair.split(' ').map((part) => side + part),
    ),
  );
  const directions = (take) =>
    limbs.flatMap(([from, to]) => {
      const starts = take.path(from);
      return take.path(to).map((end, key) => vec3.subtract(end, starts[key]));
    });
  const wanted = directions(a);
  return Math.max(...directions(b).map((direction, at) => toDegrees(vec3.angle(direction, wanted[at]))));
}

describe('the transfer', () => {
  test.each(Object.entries(FAMILIES))('limbs point as the source has them, onto and from %s', (_, rig) => {
    const source = runner({ rootMotion: true });
    const there = onto(source, rig);
    expect(worstLimbDegrees(source, there)).toBeLessThan(0.01);
    expect(worstLimbDegrees(source, onto(there, FAMILIES.UE5))).toBeLessThan(0.01);
  });

  test('a clip comes back onto its own rig', () => {
    const source = runner({ rootMotion: true });
    expect(jointGapCm(source, onto(source, source))).toBeLessThan(0.001);
  });

  test.each([1, 2, 3, 4, 5, 6])('another rest pose and random bone axes move no joint (seed %i)', (seed) => {
    const source = onto(runner({ rootMotion: true }), FAMILIES.UE5);
    expect(jointGapCm(source, onto(source, reposed(source, describeBody(source), seed)))).toBeLessThan(0.01);
  });

  test('nor do they on a rig whose feet and hands hang from the root', () => {
    const parents = Object.fromEntries(bothSides('foot', 'hand').map((name) => [name, 'root']));
    const source = remake(runner({ rootMotion: true }), { parents });
    const result = onto(source, reposed(source, describeBody(source), 1));
    // The IK bones are parked, and are Sync IK Bones' to place.
    const joints = source.skeleton.map(({ name }) => name).filter((name) => !name.startsWith('ik_'));
    expect(compare(source, result, joints).cm).toBeLessThan(0.01);
  });

  test('on the same body, an unkeyed bone without a role keeps a rest that is not its bind pose', () => {
    const tailed = withBone(
      withBone(runner({ rootMotion: true }), 'tail_01', 'pelvis'),
      'tail_02',
      'tail_01',
    );
    const tail = boneOf(tailed, 'tail_01');
    const standing = tailed.skeleton.map((bone, at) =>
      at >= tail ? { ...bone, rest: { ...bone.rest, translation: [0, 0, -0.2] } } : bone,
    );
    const bind = restPose({ ...tailed, skeleton: standing });
    // A rest pose that does not stand, so that the bind pose is the reference.
    const bent = [tail, boneOf(tailed, 'thigh_l'), boneOf(tailed, 'calf_l')];
    const skeleton = standing.map((bone, at) => ({
      ...bone,
      bind: bind[at],
      rest: bent.includes(at) ? { ...bone.rest, rotation: rotationAbout([1, 0, 0], 70) } : bone.rest,
    }));
    const source = { ...tailed, skeleton };
    const body = describeBody(source);
    expect(body.referencePoseFrom).toBe('bind');
    expect(jointGapCm(source, onto(source, reposed(source, body, 1)))).toBeLessThan(0.01);
  });

  test.each([
    ['into Unreal', false, true],
    ['out of Unreal', true, false],
    ['within Unreal', true, true],
  ])('left stays left %s', (_, fromUnreal, toUnreal) => {
    const wave = keyed(FAMILIES.UE4, {
      upperarm_l: [rotationAbout(vec3.Z, 70)],
      head: [rotationAbout(vec3.Y, 40)],
      root: [[0.5, 0, 2]],
    });
    const [plain, other] = [
      onto(wave, FAMILIES.Mixamo),
      onto(fromUnreal ? inUnreal(wave) : wave, toUnreal ? inUnreal(FAMILIES.Mixamo) : FAMILIES.Mixamo),
    ];
    const [[left], [right], [hips]] = ['leftHand', 'rightHand', 'hips'].map(play(other).path);
    expect(left[1] - right[1]).toBeGreaterThan(40);
    expect(vec3.distance(hips, [50, 97, 200])).toBeLessThan(0.01);
    const expected = toUnreal ? inUnreal(plain) : plain;
    expect(jointGapCm(expected, other)).toBeLessThan(0.01);
    expect(quat.angle(play(other).turn('head'), play(expected).turn('head'))).toBeLessThan(1e-4);
  });

  test('a target that faces the other way runs its own way forward', () => {
    const source = runner({ rootMotion: true });
    const turned = onto(source, posed(FAMILIES.VRoid, { Root: rotationAbout(vec3.Y, 180) }));
    expect(
      furthest(play(turned).path('leftFoot'), play(onto(source, FAMILIES.VRoid)).path('leftFoot')),
    ).toBeLessThan(0.01);
  });

  test('an A pose onto a T pose twists no forearm and turns no foot', () => {
    const aPose = posed(FAMILIES.UE4, {
      upperarm_l: rotationAbout(vec3.Z, -50),
      thigh_l: rotationAbout(vec3.Z, 8),
      foot_l: rotationAbout(vec3.Z, -8),
      upperarm_r: rotationAbout(vec3.Z, 50),
      thigh_r: rotationAbout(vec3.Z, -8),
      foot_r: rotationAbout(vec3.Z, 8),
    });
    const transaction = retarget(keyed(aPose, { pelvis: [quat.IDENTITY] }), FAMILIES.Biovision, { then: [] });
    const result = play({ ...FAMILIES.Biovision, clip: transaction.edits[0].clip });
    for (const bone of ['leftUpperArm', 'leftLowerArm', 'leftHand'])
      expect(quat.angle(result.turn(bone), rotationAbout(vec3.Z, -50))).toBeLessThan(1e-3);
    expect(quat.angle(result.turn('leftFoot'), quat.IDENTITY)).toBeLessThan(1e-3);
    expect(transaction.report.restDifference).toContainEqual({ role: 'leftUpperArm', degrees: 50 });
  });

  test('a longer spine shares the bend, and its chest agrees', () => {
    const bent = keyed(FAMILIES.UE4, {
      spine_01: [rotationAbout(vec3.X, 20)],
      spine_02: [rotationAbout(vec3.X, 20)],
      spine_03: [rotationAbout(vec3.X, 20)],
    });
    const result = play(onto(bent, FAMILIES.UE5));
    const bends = [1, 2, 3, 4, 5].map((n) =>
      toDegrees(quat.angle(result.turn(`spine_0${n}`), quat.IDENTITY)),
    );
    expect(bends[4]).toBeCloseTo(60, 2);
    bends.forEach((bend, at) => expect(bend - (bends[at - 1] ?? 0)).toBeGreaterThan(4));
  });

  test.each([
    ['UE4', 'lowerarm_twist_01_l'],
    ['Daz Genesis 8', 'lForearmTwist'],
    ['Character Creator', 'CC_Base_L_ForearmTwist02'],
  ])("%s's forearm takes half of the hand's twist halfway along, past 180° too", (family, twistBone) => {
    const angles = [0, 80, 160, 200];
    const result = play(
      onto(
        keyed(FAMILIES.Biovision, { LeftWrist: angles.map((angle) => rotationAbout(vec3.X, angle)) }),
        FAMILIES[family],
      ),
    );
    angles.forEach((angle, key) => {
      expect(quat.angle(result.turn(twistBone, key), rotationAbout(vec3.X, angle / 2))).toBeLessThan(1e-3);
      expect(quat.angle(result.turn('leftHand', key), rotationAbout(vec3.X, angle))).toBeLessThan(1e-3);
    });
  });

  test("a forearm with no twist bone takes half of a hand's twist that was made for one", () => {
    const result = play(
      onto(keyed(FAMILIES.UE4, { hand_l: [rotationAbout(vec3.X, 140)] }), FAMILIES.Biovision),
    );
    expect(quat.angle(result.turn('leftLowerArm'), rotationAbout(vec3.X, 70))).toBeLessThan(1e-3);
    expect(quat.angle(result.turn('leftHand'), rotationAbout(vec3.X, 140))).toBeLessThan(1e-3);
  });

  test("a twist bone at the shoulder undoes the upper arm's twist", () => {
    const source = keyed(FAMILIES.Biovision, {
      LeftShoulder: [rotationAbout(vec3.X, 60)],
      LeftCollar: [rotationAbout(vec3.Z, 0.5)],
    });
    expect(
      toDegrees(quat.angle(play(onto(source, FAMILIES.UE4)).turn('upperarm_twist_01_l'), quat.IDENTITY)),
    ).toBeLessThan(1);
  });

  test('a shrug and the travel are scaled, and the key times kept', () => {
    const giant = mapRest(FAMILIES.Mixamo, ({ rest }) => ({ translation: vec3.scale(rest.translation, 2) }));
    const source = keyed(FAMILIES.UE4, {
      clavicle_l: [
        [0.04, 0.08, 0.01],
        [0.04, 0.11, 0.01],
      ],
      root: [
        [0, 0, 0],
        [0, 0, 1],
      ],
    });
    const result = onto(source, giant);
    const [before, after] = play(result).path('leftClavicle');
    expect(vec3.distance(vec3.subtract(after, before), [0, 6, 200])).toBeLessThan(0.01);
    expect(keyTimes(result.clip.tracks)).toEqual(keyTimes(source.clip.tracks));
  });

  test('a stepped clip stays stepped', () => {
    const source = keyed(FAMILIES.UE4, { thigh_l: [quat.IDENTITY, rotationAbout(vec3.X, -60)] }, 'step');
    const [start, between] = play(onto(source, FAMILIES.Mixamo), Float32Array.of(0, 0.03)).path('leftFoot');
    expect(between).toEqual(start);
  });

  test('fingers that the source lacks curl with the one that it has, and the report says so', () => {
    const { edits, report } = retarget(
      keyed(FAMILIES.UE4, {
        index_01_l: [rotationAbout(vec3.Z, -80)],
        ik_hand_gun: [quat.IDENTITY, rotationAbout(vec3.Z, 9)],
      }),
      FAMILIES.Mixamo,
    );
    const result = play({ ...FAMILIES.Mixamo, clip: edits[0].clip });
    expect(toDegrees(quat.angle(result.turn('leftLittle'), result.turn('leftHand')))).toBeGreaterThan(75);
    expect(report.missing).toEqual({
      source: expect.arrayContaining(['leftThumb', 'leftLittle']),
      target: ['root'],
    });
    expect(report.unmapped).toEqual({
      source: ['ik_hand_gun'],
      target: expect.arrayContaining(['mixamorig:LeftHandThumb1']),
    });
  });

  test('a take longer than one window of frames is the same all along', () => {
    const result = play(onto(runner({ seconds: 140, frameRate: 60 }), FAMILIES.UE5));
    const [source, toes] = [
      play(runner({ seconds: 140, frameRate: 60 })).path('leftToes'),
      result.path('leftToes'),
    ];
    expect(toes).toHaveLength(8401);
    expect(furthest(source, toes)).toBeLessThan(3);
  });

  test('errors say which rig they are about', () => {
    const legless = { space: GLTF, skeleton: FIGURE.slice(0, 7) };
    expect(() => retarget(runner(), legless)).toThrow(/The target is not a humanoid/);
    expect(() =>
      retarget(runner(), FAMILIES.UE4, { map: { version: 1, source: { head: 'skull' } } }),
    ).toThrow(/the source has no such bone/);
  });
});

describe('root motion', () => {
  const onHips = onto(runner({ rootMotion: true, seconds: 2 }), FAMILIES.Mixamo);
  const travelCm = (take, bone) => {
    const path = play(take).path(bone);
    return path.at(-1)[2] - path[0][2];
  };
  const whole = travelCm(onHips, 'hips');

  test('keep leaves it on the bone that has it', () => {
    expect(whole).toBeGreaterThan(300);
    expect(travelCm(onto(onHips, FAMILIES.UE4), 'root')).toBe(0);
    expect(travelCm(onto(runner({ rootMotion: true, seconds: 2 }), FAMILIES.UE4), 'root')).toBeCloseTo(
      whole,
      1,
    );
  });

  test('extract moves it to the root, on the floor, and no joint moves', () => {
    const [kept, extracted] = ['keep', 'extract'].map((rootMotion) =>
      onto(onHips, FAMILIES.UE4, { rootMotion }),
    );
    expect(travelCm(extracted, 'root')).toBeCloseTo(whole, 1);
    expect(
      Math.max(
        ...play(extracted)
          .path('root')
          .map(([, height]) => Math.abs(height)),
      ),
    ).toBeLessThan(0.001);
    expect(furthest(play(kept).path('leftFoot'), play(extracted).path('leftFoot'))).toBeLessThan(0.001);
  });

  test.each([
    ['the hips', onHips, FAMILIES.Mixamo],
    ['the root', runner({ rootMotion: true, seconds: 2 }), FAMILIES.UE4],
  ])('remove takes it off %s', (_, source, target) => {
    const hips = play(onto(source, target, { rootMotion: 'remove' })).path('hips');
    expect(Math.max(...hips.map(([left, , forward]) => Math.hypot(left, forward)))).toBeLessThan(5);
  });

  test('extract needs a root', () => {
    expect(() => onto(onHips, FAMILIES.Mixamo, { rootMotion: 'extract' })).toThrow(/add-ik-bones/);
  });

  test('a single pose survives every mode', () => {
    for (const rootMotion of ['keep', 'extract', 'remove'] as const) {
      const { edits } = retarget(keyed(FAMILIES.Mixamo, { 'mixamorig:Hips': [[0, 0.9, 0]] }), FAMILIES.UE4, {
        rootMotion,
      });
      expect(play({ ...FAMILIES.UE4, clip: edits[0].clip }).path('hips')[0][1]).toBeCloseTo(90, 1);
    }
  });
});

describe('Then run', () => {
  test('the IK bones are synced last, whatever the order asked for', () => {
    const { edits, report } = retarget(runner({ rootMotion: true }), FAMILIES.UE5, {
      then: ['sync-ik', 'foot-lock'],
      rootMotion: 'remove',
    });
    const result = play({ ...FAMILIES.UE5, clip: edits[0].clip });
    expect(report.then).toEqual(['foot-lock', 'sync-ik']);
    expect(report.footLock.contacts.length).toBeGreaterThan(0);
    expect(furthest(result.path('ik_foot_l'), result.path('foot_l'))).toBeLessThan(0.01);
  });

  test('with no steps the IK bones stay parked', () => {
    const result = play(onto(runner(), FAMILIES.UE5));
    expect(furthest(result.path('ik_foot_l'), result.path('foot_l'))).toBeGreaterThan(20);
  });
});

describeWithData('real clips', () => {
  const rigOf = (path) => readAsset(sharedData(path));
  const takeOf = async (path, name?) => (await realTakes(path, name))[0];

  test.each([
    ['rigs/mannequiny.glb', 'air_jump_anticipation'],
    ['rigs/kaykit-knight.glb', '2H_Ranged_Reload'],
    ['rigs/RobotExpressive.glb', 'Wave'],
    ['parked/library.glb', 'Roll_RM'],
    ['mocap/fbx/pab_run.fbx', 'run'],
  ])('%s %s lands on its own body, however that rests', async (path, name) => {
    const source = await takeOf(path, name);
    expect(jointGapCm(source, onto(source, source))).toBeLessThan(0.01);
    for (const seed of [3, 4])
      expect(jointGapCm(source, onto(source, reposed(source, describeBody(source), seed)))).toBeLessThan(0.5);
  });

  test.each(['cmu/02_01_walk.bvh', 'bvh/fair_zombie.bvh', 'fbx/pab_walk.fbx'])(
    '%s walks on the ground of a tall and a stubby target',
    async (path) => {
      const source = await takeOf(`mocap/${path}`);
      for (const target of [
        await rigOf('rigs/makehuman-mixamorig.glb'),
        await rigOf('rigs/kaykit-knight.glb'),
      ]) {
        const result = onto(source, target);
        expect(worstLimbDegrees(source, result)).toBeLessThan(0.1);
        const { referencePose, legs } = describeBody(target);
        const [left, right] = ['leftToes', 'rightToes'].map(play(result).path);
        const lower = left.map((point, key) => Math.min(point[1], right[key][1])).sort((a, b) => a - b);
        expect(
          Math.abs(lower[lower.length >> 1] - 100 * referencePose[legs.left.ball].translation[1]),
        ).toBeLessThan(1.5);
      }
    },
  );

  test("a capture's leaning floor is levelled", async () => {
    const [source, target] = [await takeOf('mocap/cmu/02_01_walk.bvh'), await rigOf('parked/mannequin.glb')];
    const lowestIn = (path, from, to?) => Math.min(...path.slice(from, to).map(([, height]) => height));
    const rise = (take) =>
      ((path) => lowestIn(path, -100) - lowestIn(path, 1, 100))(play(take).path('leftToes'));
    expect(rise(source)).toBeGreaterThan(3);
    expect(Math.abs(rise(onto(source, target)))).toBeLessThan(1);
  });

  test('a T pose that shows only in the arms can be dropped', async () => {
    const [source, target] = [await takeOf('mocap/cmu/02_04_jump.bvh'), await rigOf('parked/mannequin.glb')];
    expect(keyTimes(onto(source, target, { dropReferencePose: true }).clip.tracks)).toHaveLength(483);
  });

  test("CMU's T-pose frame has no say in the root's trajectory, and can be dropped", async () => {
    const [source, target] = [await takeOf('mocap/cmu/09_01_run.bvh'), await rigOf('parked/mannequin.glb')];
    const [kept, dropped] = [false, true].map((dropReferencePose) =>
      play(onto(source, target, { rootMotion: 'extract', dropReferencePose })),
    );
    expect(kept.path('root')).toHaveLength(149);
    expect(dropped.path('root')).toHaveLength(148);
    for (const bone of ['root', 'leftHand'])
      expect(furthest(dropped.path(bone), kept.path(bone).slice(1))).toBeLessThan(0.01);
  });
});
