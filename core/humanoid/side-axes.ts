import type { Body, Side } from './body.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { toDegrees, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/**
 * Three directions of component space, named for one side of the body. Whatever is stated in them means the same
 * on either side, mirrored, and in either handedness, whatever the bones' own axes are.
 */
export interface SideAxes {
  readonly outward: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
}

/** Degrees, applied in the order pitch, lean, yaw. Positive tips the toes down, turns them out, leans the top out. */
export type EulerAngles = readonly [pitch: number, yaw: number, lean: number];

export function sideAxes({ left, up, forward }: Body, side: Side): SideAxes {
  return { outward: side === 'left' ? left : vec3.scale(left, -1), up, forward };
}

/** The vector that goes so far outward, up and forward. */
export function alongAxes({ outward, up, forward }: SideAxes, [x, y, z]: Vec3): Vec3 {
  return vec3.addScaled(vec3.addScaled(vec3.scale(outward, x), up, y), forward, z);
}

/** 1 where outward, up and forward lie as X, Y and Z do, and -1 where they are their mirror image. */
export function handedness({ outward, up, forward }: SideAxes): number {
  return Math.sign(vec3.dot(outward, vec3.cross(up, forward)));
}

export function pitchRotation({ up, forward }: SideAxes, degrees: number): Quat {
  return quat.fromAxisAngle(vec3.cross(up, forward), toRadians(degrees));
}

export function yawRotation({ forward, outward }: SideAxes, degrees: number): Quat {
  return quat.fromAxisAngle(vec3.cross(forward, outward), toRadians(degrees));
}

export function leanRotation({ up, outward }: SideAxes, degrees: number): Quat {
  return quat.fromAxisAngle(vec3.cross(up, outward), toRadians(degrees));
}

export function fromEuler(axes: SideAxes, [pitch, yaw, lean]: EulerAngles): Quat {
  return quat.multiply(
    quat.multiply(yawRotation(axes, yaw), leanRotation(axes, lean)),
    pitchRotation(axes, pitch),
  );
}

/** Lean is the middle angle, the one that locks at 90°, because it is the one that a leg uses least. */
export function toEuler(axes: SideAxes, rotation: Quat): EulerAngles {
  const rotated = quat.rotate(rotation, axes.outward);
  const [out, back] = [vec3.dot(rotated, axes.outward), -vec3.dot(rotated, axes.forward)];
  const yaw = toDegrees(Math.atan2(back, out));
  const lean = toDegrees(Math.atan2(-vec3.dot(rotated, axes.up), Math.hypot(out, back)));
  const pitch = quat.relative(fromEuler(axes, [0, yaw, lean]), rotation);
  return [toDegrees(quat.twistAngle(pitch, vec3.cross(axes.up, axes.forward))), yaw, lean];
}
