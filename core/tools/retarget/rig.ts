import { lineage } from '../../animation/skeleton.js';
import type { Rig } from '../../animation/take.js';
import type { Body } from '../../humanoid/body.js';
import { findEndBone } from '../../humanoid/find-bones.js';
import { labelBones } from '../../humanoid/names.js';
import { aim, between } from '../../humanoid/pose.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';

/** In leg lengths. A node this near the ground can stand in for a root. */
const ON_FLOOR = 0.1;

/** In leg lengths. A prop this near a wrist may be in that hand. */
export const IN_HAND = 0.3;

/** One side of a retarget: a rig and its body. */
export interface RetargetRig extends Rig {
  readonly body: Body;
}

/** Takes the source's component space to the target's: left to left, up to up and forward to forward. */
export interface Basis {
  readonly rotation: Quat;
  /** -1 between spaces of different handedness. A mirror is a rotation and then a negation, which rotations ignore. */
  readonly sign: number;
  /** The target's leg length over the source's. */
  readonly size: number;
}

export function basisBetween({ body: from }: RetargetRig, { body: to }: RetargetRig): Basis {
  const measureHandedness = ({ left, up, forward }: Body): number =>
    Math.sign(vec3.dot(vec3.cross(left, up), forward));
  const sign = measureHandedness(from) * measureHandedness(to);
  const rotation = aim(vec3.scale(from.up, sign), to.up, vec3.scale(from.left, sign), to.left);
  return { rotation, sign, size: to.legLength / from.legLength };
}

/** A direction of the source's space in the target's. */
export function toTargetSpace({ rotation, sign }: Basis, direction: Vec3): Vec3 {
  return vec3.scale(quat.rotate(rotation, direction), sign);
}

/** From one joint to another in the reference pose. */
export function span({ body }: RetargetRig, from: number, to: number): Vec3 {
  return between(body.referencePose, from, to);
}

export function endBone(rig: RetargetRig, bone: number): number | undefined {
  return findEndBone(rig.skeleton, labelBones(rig.skeleton), bone);
}

/** What the body travels on: its root, or else a node on the floor above the hips, such as the armature. */
export function findTravelRoot({ skeleton, body }: RetargetRig): number | undefined {
  const isOnFloor = (bone: number): boolean =>
    Math.abs(vec3.dot(body.referencePose[bone].translation, body.up) - body.ground) <
    ON_FLOOR * body.legLength;
  return body.root ?? lineage(skeleton, skeleton[body.hips].parent).find(isOnFloor);
}
