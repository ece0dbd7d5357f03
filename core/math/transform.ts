import * as quat from './quat.js';
import type { Quat } from './quat.js';
import * as vec3 from './vec3.js';
import type { Vec3 } from './vec3.js';

/** Scales, then rotates, then translates. */
export interface Transform {
  readonly translation: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
}

export const IDENTITY: Transform = { translation: vec3.ZERO, rotation: quat.IDENTITY, scale: vec3.ONE };

/** A scale this small counts as zero: nothing can be expressed relative to it. */
export const COLLAPSED = 1e-8;

function applyToPoint(transform: Transform, point: Vec3): Vec3 {
  return vec3.add(
    transform.translation,
    quat.rotate(transform.rotation, vec3.multiply(transform.scale, point)),
  );
}

/** `point` in the frame of `transform`. A collapsed axis gives 0. */
export function relativePoint(transform: Transform, point: Vec3): Vec3 {
  const rotated = quat.rotate(quat.invert(transform.rotation), vec3.subtract(point, transform.translation));
  return divide(rotated, transform.scale, vec3.ZERO);
}

/** Scales multiply axis by axis, as in Unreal. This equals the matrix product while the parent's scale is even. */
export function compose(parent: Transform, child: Transform): Transform {
  return {
    translation: applyToPoint(parent, child.translation),
    rotation: quat.multiply(parent.rotation, child.rotation),
    scale: vec3.multiply(parent.scale, child.scale),
  };
}

/** The child that `compose` would place at `target`. */
export function relative(parent: Transform, target: Transform): Transform {
  return {
    translation: relativePoint(parent, target.translation),
    rotation: quat.relative(parent.rotation, target.rotation),
    scale: divide(target.scale, parent.scale, vec3.ONE),
  };
}

/** The quotient axis by axis. An axis whose scale has collapsed is taken from `ifCollapsed`. */
export function divide(v: Vec3, by: Vec3, ifCollapsed: Vec3): Vec3 {
  return [
    Math.abs(by[0]) > COLLAPSED ? v[0] / by[0] : ifCollapsed[0],
    Math.abs(by[1]) > COLLAPSED ? v[1] / by[1] : ifCollapsed[1],
    Math.abs(by[2]) > COLLAPSED ? v[2] / by[2] : ifCollapsed[2],
  ];
}
