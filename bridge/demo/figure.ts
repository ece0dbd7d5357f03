import type { Skeleton } from '../../core/animation/skeleton.js';
import { IDENTITY } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';

/** A joint of the standing figure, in metres: Y up, facing +Z. A name that ends in `_l` has a mirrored twin. */
type Joint = readonly [name: string, parent: string, position: Vec3];

const [FOOT, HAND]: Vec3[] = [
  [0.1, 0.08, 0],
  [0.57, 1.06, 0],
];

const JOINTS: readonly Joint[] = [
  ['root', '', [0, 0, 0]],
  ['pelvis', 'root', [0, 0.97, 0]],
  ['spine_01', 'pelvis', [0, 1.07, 0]],
  ['spine_02', 'spine_01', [0, 1.2, 0]],
  ['spine_03', 'spine_02', [0, 1.33, 0]],
  ['neck_01', 'spine_03', [0, 1.51, 0]],
  ['head', 'neck_01', [0, 1.6, 0]],
  ['clavicle_l', 'spine_03', [0.04, 1.45, 0]],
  ['upperarm_l', 'clavicle_l', [0.19, 1.44, 0]],
  ['lowerarm_l', 'upperarm_l', [0.39, 1.24, 0]],
  ['hand_l', 'lowerarm_l', HAND],
  ['thigh_l', 'pelvis', [0.1, 0.93, 0]],
  ['calf_l', 'thigh_l', [0.1, 0.5, 0]],
  ['foot_l', 'calf_l', FOOT],
  ['ball_l', 'foot_l', [0.1, 0.025, 0.14]],
  ['ik_foot_root', 'root', [0, 0, 0]],
  ['ik_foot_l', 'ik_foot_root', FOOT],
  ['ik_hand_root', 'root', [0, 0, 0]],
  ['ik_hand_gun', 'ik_hand_root', mirrored(HAND)],
  ['ik_hand_l', 'ik_hand_gun', HAND],
];

/** The figure's flesh: rounded cones, each carried by one bone. */
export type Limb = readonly [bone: string, from: Vec3, fromRadius: number, to: Vec3, toRadius: number];

const HALF_LIMBS: readonly Limb[] = [
  ['pelvis', [-0.05, 0.97, 0], 0.11, [0.05, 0.97, 0], 0.11],
  ['spine_01', [0, 1.07, 0], 0.1, [0, 1.2, 0], 0.11],
  ['spine_03', [-0.05, 1.35, 0], 0.125, [0.05, 1.35, 0], 0.125],
  ['neck_01', [0, 1.47, 0], 0.045, [0, 1.6, 0], 0.04],
  ['head', [0, 1.65, 0.015], 0.08, [0, 1.7, 0], 0.095],
  ['upperarm_l', [0.19, 1.44, 0], 0.055, [0.39, 1.24, 0], 0.04],
  ['lowerarm_l', [0.39, 1.24, 0], 0.042, HAND, 0.03],
  ['hand_l', [0.59, 1.04, 0], 0.035, [0.63, 1, 0], 0.04],
  ['thigh_l', [0.1, 0.9, 0], 0.085, [0.1, 0.5, 0], 0.055],
  ['calf_l', [0.1, 0.5, 0], 0.058, [0.1, 0.1, 0], 0.036],
  ['foot_l', [0.1, 0.048, -0.01], 0.048, [0.1, 0.034, 0.13], 0.034],
  ['ball_l', [0.1, 0.032, 0.14], 0.032, [0.1, 0.027, 0.19], 0.027],
];

export const LIMBS = HALF_LIMBS.flatMap((limb): Limb[] => {
  const [bone, from, fromRadius, to, toRadius] = limb;
  return isLeft(bone)
    ? [limb, [mirrorName(bone), mirrored(from), fromRadius, mirrored(to), toRadius]]
    : [limb];
});

const ALL_JOINTS = JOINTS.flatMap((joint): Joint[] =>
  isLeft(joint[0]) ? [joint, [mirrorName(joint[0]), mirrorName(joint[1]), mirrored(joint[2])]] : [joint],
);

export function boneNamed(name: string): number {
  return ALL_JOINTS.findIndex(([each]) => each === name);
}

export function standingPosition(name: string): Vec3 {
  return ALL_JOINTS[boneNamed(name)]?.[2] ?? vec3.ZERO;
}

/** The mannequin's bone names on a figure of our own. No bone is rotated at rest. */
export const FIGURE: Skeleton = ALL_JOINTS.map(([name, parent, position]) => ({
  name,
  parent: boneNamed(parent),
  rest: { ...IDENTITY, translation: vec3.subtract(position, standingPosition(parent)) },
}));

function isLeft(name: string): boolean {
  return name.endsWith('_l');
}

function mirrorName(name: string): string {
  return name.replace(/_l$/, '_r');
}

function mirrored([x, y, z]: Vec3): Vec3 {
  return [-x, y, z];
}
