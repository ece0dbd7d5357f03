import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';

/** A channel's value on one frame: a position or a rotation. */
export type Value = Vec3 | Quat;

/** Values as things that differ by vectors, so that one repair serves positions and rotations. */
export interface Arithmetic {
  readonly between: (from: Value, to: Value) => Vec3;
  readonly add: (value: Value, change: Vec3) => Value;
}

export const POSITIONS: Arithmetic = {
  between: (from, to) => vec3.subtract(to as Vec3, from as Vec3),
  add: (value, change) => vec3.add(value as Vec3, change),
};

/** Changes are rotation vectors along the bone's own axes. */
export const OWN_ROTATIONS: Arithmetic = {
  between: (from, to) => quat.toVector(quat.relative(from as Quat, to as Quat)),
  add: (value, change) => quat.multiply(value as Quat, quat.fromVector(change)),
};

/** Along its parent's axes. An offset along the bone's own leaves these changes as they were. */
export const PARENT_ROTATIONS: Arithmetic = {
  between: (from, to) => quat.toVector(quat.multiply(to as Quat, quat.invert(from as Quat))),
  add: (value, change) => quat.multiply(quat.fromVector(change), value as Quat),
};
