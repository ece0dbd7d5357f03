import type { Rig } from '../animation/take.js';
import * as quat from '../math/quat.js';
import { toRadians } from '../math/scalar.js';
import type { Transform } from '../math/transform.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Axes, BodyBones } from './body.js';
import { aim, between, measureLegLength, moveBranch, nearestAxis, type Pose } from './pose.js';

/** How near a bone's own axis must be to a direction to replace it: one measured between joints, or one that is assumed. */
export const SNAP_DEGREES = { measured: 20, assumed: 45 };

/** A pose on its way to being a reference pose. Each rotation takes along all that hangs from the bone. */
export class PoseEditor {
  readonly pose: Transform[];
  readonly legLength: number;
  isChanged = false;

  constructor(
    readonly rig: Rig,
    start: Pose,
    readonly bones: BodyBones,
    readonly axes: Axes,
  ) {
    this.pose = [...start];
    this.legLength = measureLegLength(start, bones);
  }

  between(from: number, to: number): Vec3 {
    return between(this.pose, from, to);
  }

  /** A direction of the bone's own frame, in component space. */
  fromLocal(bone: number, direction: Vec3): Vec3 {
    return quat.rotate(this.pose[bone].rotation, direction);
  }

  toLocal(bone: number, direction: Vec3): Vec3 {
    return quat.rotate(quat.invert(this.pose[bone].rotation), direction);
  }

  /** Riggers lay a bone's own axes along the body's, so an axis that is near a direction is a truer sign of it. */
  ownAxisNear(bone: number, direction: Vec3, degrees: number): Vec3 {
    const axis = this.fromLocal(bone, nearestAxis(this.toLocal(bone, direction)));
    return vec3.angle(axis, direction) < toRadians(degrees) ? axis : direction;
  }

  aim(bone: number, from: Vec3, to: Vec3, fromSide: Vec3, toSide: Vec3): void {
    this.rotate(bone, aim(from, to, fromSide, toSide));
  }

  swing(bone: number, from: Vec3, to: Vec3): void {
    this.rotate(bone, quat.swing(from, to));
  }

  rotate(bone: number, rotation: quat.Quat): void {
    moveBranch(this.rig.skeleton, this.pose, bone, rotation);
    this.isChanged = true;
  }
}
