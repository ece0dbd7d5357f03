import { readAsset } from '../../../bridge/workspace/read.js';
import { restPose } from '../../../core/animation/playback.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { posed, track } from '../../support/clips.js';
import { refusal } from '../../support/matchers.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { inUnreal } from '../../support/spaces.js';
import { FAMILIES, skeletonOf } from './families.js';

const namesOf = (rig, body) =>
  Object.fromEntries(
    Object.entries<number[]>(body.roles)
      .filter(([, bones]) => bones.length > 0)
      .map(([role, bones]) => [role, bones.map((bone) => rig.skeleton[bone].name)]),
  );
const expectNear = (actual, expected) => expect(vec3.distance(actual, expected)).toBeLessThan(1e-3);
const degrees = (body, from, to, direction) =>
  (vec3.angle(
    vec3.subtract(body.referencePose[to].translation, body.referencePose[from].translation),
    direction,
  ) *
    180) /
  Math.PI;

describe('roles', () => {
  test.each(Object.entries(FAMILIES))('%s', (_, rig) => {
    expect(namesOf(rig, describeBody(rig))).toEqual(rig.roles);
  });

  const oddNames = skeletonOf(
    'G|D',
    `bassin=hips > dos=spine3 > tete@head
    bassin > cuisse%=UpperLeg > mollet%=LowerLeg > pied%=Foot`,
  );
  const legs = {
    ...{ leftUpperLeg: 'cuisseG', leftLowerLeg: 'molletG', leftFoot: 'piedG' },
    ...{ rightUpperLeg: 'cuisseD', rightLowerLeg: 'molletD', rightFoot: 'PIEDD' },
  };

  test('a map names what detection cannot, and the torso follows from it', () => {
    const body = describeBody(oddNames, { version: 1, bones: { ...legs, head: 'tete' } });
    expect(namesOf(oddNames, body)).toEqual({ ...oddNames.roles, head: ['tete'] });
  });

  test.each(['UE5', 'Character Creator', 'SMPL', '3ds Max CAT'])(
    'without its names, a map of the legs finds the limbs of %s',
    (family) => {
      const { space, skeleton } = FAMILIES[family];
      const known = describeBody(FAMILIES[family]);
      const bones = Object.fromEntries(Object.keys(legs).map((role) => [role, `b${known.roles[role][0]}`]));
      const unnamed = skeleton.map((bone, at) => ({ ...bone, name: `b${at}` }));
      const guessed = describeBody({ space, skeleton: unnamed }, { version: 1, bones });
      expect([guessed.arms, guessed.legs]).toEqual([known.arms, known.legs]);
    },
  );

  test("a file's declared roles need no names", () => {
    const declared = { ...legs, rightFoot: 'piedD' };
    const skeleton = oddNames.skeleton.map((bone) => ({
      ...bone,
      name: '',
      declaredRole: Object.keys(declared).find((role) => declared[role] === bone.name),
    }));
    expect(describeBody({ ...oddNames, skeleton }).legs.right).toMatchObject({ hip: 6, knee: 7, ankle: 8 });
  });

  test('a map overrides one role, and null takes one away', () => {
    const rig = FAMILIES.SMPL;
    const names = namesOf(
      rig,
      describeBody(rig, { version: 1, bones: { leftHand: 'left_hand', leftToes: null } }),
    );
    expect(names).toEqual({ ...rig.roles, leftHand: ['left_hand'], leftToes: undefined });
  });

  test("a retarget's map serves a lone rig through the section that fits it", () => {
    const map = { version: 1, source: { leftHand: 'left_hand' }, target: { leftHand: 'hand_l' } } as const;
    expect(namesOf(FAMILIES.SMPL, describeBody(FAMILIES.SMPL, map)).leftHand).toEqual(['left_hand']);
  });

  test.each([
    [{ leftFoot: 'fut_l' }, /"fut_l" for leftFoot/],
    [{ leftFoot: 'hand_l' }, /leftFoot|leftLowerLeg/],
    [{ leftToes: 'ball_r' }, /both leftToes and rightToes/],
    [{ hips: 'spine_01' }, /not below hips/],
    [{ hips: null }, /hips/],
  ])('a mistaken map is refused: %j', (bones, words) => {
    expect(() => describeBody(FAMILIES.UE4, { version: 1, bones })).toThrow(
      expect.objectContaining({ message: expect.stringMatching(words) }),
    );
  });

  test('of two characters in one file, one is taken whole', () => {
    const { skeleton } = FAMILIES.UE4;
    const twin = skeleton.map((bone) => ({
      ...bone,
      skin: 1,
      parent: bone.parent < 0 ? -1 : bone.parent + skeleton.length,
    }));
    const { roles } = describeBody({ ...FAMILIES.UE4, skeleton: [...skeleton, ...twin] });
    expect(roles).toEqual(describeBody(FAMILIES.UE4).roles);
  });

  test('an animal whose front limbs are named as legs is refused', () => {
    const horse = skeletonOf(
      'L|R',
      `Hips@hips > Spine@spine3 > Front_Leg_Upper_%@UpperArm > Front_Leg_Lower_%@LowerArm > Front_Leg_Ankle_%@Hand
      Hips > Back_Leg_Upper_%@UpperLeg > Back_Leg_Lower_%@LowerLeg > Back_Leg_Ankle_%@Foot`,
    );
    expect(() => describeBody(horse)).toThrow(refusal('not-humanoid', /4 legs/));
  });

  test('a rig with no names is refused for that', () => {
    const skeleton = FAMILIES.UE4.skeleton.map((bone) => ({ ...bone, name: '' }));
    expect(() => describeBody({ ...FAMILIES.UE4, skeleton })).toThrow(refusal('not-humanoid', /no names/));
  });

  test('a rig that rests on all fours is refused', () => {
    const [ahead, back] = [1, -1].map((sense) => quat.fromAxisAngle(vec3.X, (sense * Math.PI) / 2));
    const [armLeft, armRight] = [-1, 1].map((sense) => quat.fromAxisAngle(vec3.Y, (sense * Math.PI) / 2));
    const rig = posed(FAMILIES.UE4, {
      pelvis: ahead,
      thigh_l: back,
      thigh_r: back,
      upperarm_l: armLeft,
      upperarm_r: armRight,
    });
    expect(() => describeBody(rig)).toThrow(refusal('not-humanoid', /four legs/));
  });
});

describe('measures', () => {
  test('a standing rest pose is the reference pose', () => {
    const body = describeBody(FAMILIES.UE5);
    expect(body).toMatchObject({
      referencePoseFrom: 'rest',
      ground: 0,
      isGrounded: true,
      referencePose: restPose(FAMILIES.UE5),
    });
    expect(body.legLength).toBeCloseTo(0.84, 3);
    [body.left, body.up, body.forward].forEach((axis, at) => expectNear(axis, [vec3.X, vec3.Y, vec3.Z][at]));
  });

  test("in Unreal's space the mannequin faces +Y with its left at +X", () => {
    const body = describeBody(inUnreal(FAMILIES.UE5));
    [body.left, body.up, body.forward].forEach((axis, at) => expectNear(axis, [vec3.X, vec3.Z, vec3.Y][at]));
    expect(body.legLength).toBeCloseTo(84, 1);
  });

  test('up and forward come from the bones, not from the format', () => {
    const body = describeBody(posed(FAMILIES.UE4, { root: quat.fromAxisAngle(vec3.X, Math.PI / 2) }));
    expectNear(body.up, vec3.Z);
    expectNear(body.forward, [0, -1, 0]);
  });

  test('a mirrored rig still faces the way that its toes point', () => {
    const [root, ...rest] = FAMILIES.UE4.skeleton;
    const body = describeBody({
      space: FAMILIES.UE4.space,
      skeleton: [{ ...root, rest: { ...root.rest, scale: [-1, 1, 1] } }, ...rest],
    });
    expectNear(body.forward, vec3.Z);
    expectNear(body.left, [-1, 0, 0]);
  });

  test('a capture that rests Y-up on the origin, and moves Z-up, stands Z-up on the floor', () => {
    const [hips, ...rest] = FAMILIES.SMPL.skeleton;
    const body = describeBody({
      space: FAMILIES.SMPL.space,
      skeleton: [{ ...hips, rest: { ...hips.rest, translation: vec3.ZERO } }, ...rest],
      clip: {
        name: '',
        tracks: [
          track(0, 'rotation', [0], quat.fromAxisAngle(vec3.X, Math.PI / 2)),
          track(0, 'translation', [0], [2, 3, 0.97]),
        ],
      },
    });
    expectNear(body.up, vec3.Z);
    expectNear(body.forward, [0, -1, 0]);
    expect(body.referencePose[body.hips].translation[2]).toBeCloseTo(0.97, 1);
  });

  const stride = {
    thigh_l: quat.fromAxisAngle(vec3.X, -0.7),
    calf_l: quat.fromAxisAngle(vec3.X, 1),
    foot_l: quat.fromAxisAngle(vec3.X, 0.4),
    thigh_r: quat.fromAxisAngle(vec3.X, 0.3),
    spine_02: quat.fromAxisAngle(vec3.Z, 0.3),
    upperarm_l: quat.fromAxisAngle(vec3.Z, -1.2),
  };

  test('a bind pose stands in for an action pose, whatever space the mesh is in', () => {
    const standing = restPose(FAMILIES.UE4);
    const turn = quat.fromAxisAngle(vec3.X, Math.PI / 2);
    const rig = posed(FAMILIES.UE4, stride);
    const skeleton = rig.skeleton.map((bone, at) => ({
      ...bone,
      bind: {
        translation: vec3.scale(quat.rotate(turn, standing[at].translation), 100),
        rotation: turn,
        scale: [100, 100, 100],
      },
    }));
    const body = describeBody({ ...rig, skeleton });
    expect(body.referencePoseFrom).toBe('bind');
    body.referencePose.forEach(({ translation }, bone) =>
      expectNear(translation, standing[bone].translation),
    );
  });

  test("an action pose's heading is not taken for the rig's", () => {
    expectNear(
      describeBody(posed(FAMILIES.UE4, { ...stride, pelvis: quat.fromAxisAngle(vec3.Y, 1.2) })).forward,
      vec3.Z,
    );
  });

  test('with no bind pose, an action pose is stood up', () => {
    const body = describeBody(posed(FAMILIES.UE4, stride));
    expect(body.referencePoseFrom).toBe('rebuilt');
    const { hip, ankle, ball } = body.legs.left;
    expect(degrees(body, ankle, hip, body.up)).toBeLessThan(0.1);
    expect(degrees(body, body.hips, body.head, body.up)).toBeLessThan(2);
    expect(degrees(body, ankle, ball, [0, -0.07, 0.14])).toBeLessThan(3);
    expect(body.referencePose[ball].translation[1]).toBeCloseTo(0.02, 1);
  });
});

describeWithData('real rigs', () => {
  const read = async (path) => {
    const asset = await readAsset(sharedData(path));
    return { ...asset, clip: asset.clips[0] };
  };

  test.each([
    ['rigs/mannequiny.glb', 'bind', 'y', 'calf.l', 'ball.l', 'hand.l'],
    ['rigs/mannequiny-meshopt.glb', 'bind', 'y', 'calf.l', 'ball.l', 'hand.l'],
    ['rigs/kaykit-knight.glb', 'rest', 'y', 'lowerleg.l', 'toes.l', 'wrist.l'],
    ['rigs/CesiumMan-named.glb', 'rest', 'y', 'leg_joint_L_2', 'leg_joint_L_5', 'Skeleton_arm_joint_L__2_'],
    ['rigs/test.vrma', 'rest', 'y', 'leftLowerLeg', 'leftToes', 'leftHand'],
    ['parked/mocap-walk.glb', 'rebuilt', 'z', 'calf_l', 'ball_l', 'hand_l'],
    ['mocap/bvh/rokoko_jesse_dance.bvh', 'rebuilt', 'y', 'LeftLeg', 'LeftToeBase', 'LeftHand'],
    ['mocap/bvh/fair_zombie.bvh', 'rest', 'z', 'LeftLeg', 'LeftToeBase', 'LeftHand'],
    ['mocap/fbx/pab_run.fbx', 'rebuilt', 'y', 'LeftLeg', 'LeftFootThumb1', 'Lefthand'],
    ['mocap/fbx/maya_kenney_character_7700_binary.fbx', 'bind', 'y', 'LeftLeg', 'LeftToes', 'LeftHand'],
    [
      'mocap/fbx/maya_human_ik_7400_ascii.fbx',
      'rest',
      'y',
      'Character1_LeftLeg',
      'Character1_LeftToeBase',
      'Character1_LeftHand',
    ],
  ])('%s stands on its floor', async (path, referencePoseFrom, up, knee, toes, hand) => {
    const rig = await read(path);
    const body = describeBody(rig);
    expect(body.referencePoseFrom).toBe(referencePoseFrom);
    expectNear(body.up, up === 'y' ? vec3.Y : vec3.Z);
    expect(namesOf(rig, body)).toMatchObject({ leftLowerLeg: [knee], leftToes: [toes], leftHand: [hand] });
    for (const { hip, ankle, ball } of Object.values(body.legs)) {
      expect(degrees(body, ankle, hip, body.up)).toBeLessThan(15);
      expect(degrees(body, ankle, ball, body.forward)).toBeLessThan(70);
      expect(Math.abs(vec3.dot(body.referencePose[ball].translation, body.up)) / body.legLength).toBeLessThan(
        0.08,
      );
    }
  });

  test("a mid-stride rig's feet are rebuilt as its skinned twin has them", async () => {
    const pitches = await Promise.all(
      ['arnaud', 'walk', 'run'].map(async (name) => {
        const body = describeBody(await read(`mocap/fbx/pab_${name}.fbx`));
        return degrees(body, body.legs.left.ankle, body.legs.left.ball, body.up);
      }),
    );
    for (const pitch of pitches.slice(1)) expect(Math.abs(pitch - pitches[0])).toBeLessThan(3);
  });

  test.each([
    ['rigs/CesiumMan.glb', /no names/],
    ['rigs/Fox.glb', /quadruped/],
    ['rigs/kenney-platformer/character.glb', /no knees.*leftLowerLeg/],
    [
      'mocap/fbx/maya_game_sausage_7500_binary_combined.fbx',
      /missing roles: leftUpperLeg, leftLowerLeg, leftFoot, right/,
    ],
  ])('%s is refused with the cause', async (path, words) => {
    const rig = await read(path);
    expect(() => describeBody(rig)).toThrow(refusal('not-humanoid', words));
  });
});
