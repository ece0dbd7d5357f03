import * as vec3 from './vec3.js';
import type { Vec3 } from './vec3.js';

/** x, y, z, w, at unit length. */
export type Quat = readonly [number, number, number, number];

export const IDENTITY: Quat = [0, 0, 0, 1];

/** The Hamilton product: `b` rotates first, then `a`. */
export function multiply(a: Quat, b: Quat): Quat {
  return [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
    a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ];
}

export function invert(q: Quat): Quat {
  return [-q[0], -q[1], -q[2], q[3]];
}

/** `rotation` as seen from `above`: what follows `above` to give it. */
export function relative(above: Quat, rotation: Quat): Quat {
  return multiply(invert(above), rotation);
}

export function dot(a: Quat, b: Quat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

export function normalize(q: Quat): Quat {
  const size = Math.sqrt(dot(q, q));
  return size > 1e-12 ? [q[0] / size, q[1] / size, q[2] / size, q[3] / size] : IDENTITY;
}

export function rotate(q: Quat, v: Vec3): Vec3 {
  const x = 2 * (q[1] * v[2] - q[2] * v[1]);
  const y = 2 * (q[2] * v[0] - q[0] * v[2]);
  const z = 2 * (q[0] * v[1] - q[1] * v[0]);
  return [
    v[0] + q[3] * x + q[1] * z - q[2] * y,
    v[1] + q[3] * y + q[2] * x - q[0] * z,
    v[2] + q[3] * z + q[0] * y - q[1] * x,
  ];
}

export function fromAxisAngle(unitAxis: Vec3, radians: number): Quat {
  const sine = Math.sin(radians / 2);
  return [unitAxis[0] * sine, unitAxis[1] * sine, unitAxis[2] * sine, Math.cos(radians / 2)];
}

/** The rotation that takes X, Y and Z to three orthonormal axes with `x × y = z`. */
export function fromAxes(x: Vec3, y: Vec3, z: Vec3): Quat {
  // Each line is the result scaled by one of its components. The largest keeps the most precision.
  const trace = x[0] + y[1] + z[2];
  if (trace > 0) return normalize([y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + trace]);
  if (x[0] >= y[1] && x[0] >= z[2])
    return normalize([1 + 2 * x[0] - trace, x[1] + y[0], x[2] + z[0], y[2] - z[1]]);
  if (y[1] >= z[2]) return normalize([x[1] + y[0], 1 + 2 * y[1] - trace, y[2] + z[1], z[0] - x[2]]);
  return normalize([x[2] + z[0], y[2] + z[1], 1 + 2 * z[2] - trace, x[1] - y[0]]);
}

/** The shortest rotation that points `from` along `to`. Identity if either has no length. */
export function swing(from: Vec3, to: Vec3): Quat {
  const sizes = Math.sqrt(vec3.dot(from, from) * vec3.dot(to, to));
  if (sizes === 0) return IDENTITY;
  const w = 1 + vec3.dot(from, to) / sizes;
  if (w < 1e-14) return fromAxisAngle(vec3.perpendicular(from), Math.PI);
  const axis = vec3.cross(from, to);
  return normalize([axis[0] / sizes, axis[1] / sizes, axis[2] / sizes, w]);
}

/** The angle between two orientations in radians, 0 to π. It stays precise for tiny angles, unlike `acos`. */
export function angle(a: Quat, b: Quat): number {
  const delta = relative(a, b);
  return 2 * Math.atan2(Math.sqrt(delta[0] ** 2 + delta[1] ** 2 + delta[2] ** 2), Math.abs(delta[3]));
}

/** How far `q` rotates about the unit `axis`, leaving its swing aside, in radians, -π to π. */
export function twistAngle(q: Quat, axis: Vec3): number {
  const along = q[0] * axis[0] + q[1] * axis[1] + q[2] * axis[2];
  return q[3] < 0 ? 2 * Math.atan2(-along, -q[3]) : 2 * Math.atan2(along, q[3]);
}

/** Interpolates at a steady speed along the shorter arc. */
export function slerp(from: Quat, to: Quat, weight: number): Quat {
  const cosine = dot(from, to);
  let a = 1 - weight;
  let b = weight;
  if (Math.abs(cosine) < 1 - 1e-9) {
    const arc = Math.acos(Math.abs(cosine));
    a = Math.sin(a * arc);
    b = Math.sin(b * arc);
  }
  if (cosine < 0) b = -b;
  return normalize([
    a * from[0] + b * to[0],
    a * from[1] + b * to[1],
    a * from[2] + b * to[2],
    a * from[3] + b * to[3],
  ]);
}

/** The rotation at index `at` of a flat list. */
export function keyAt(keys: Float64Array, at: number): Quat {
  return [keys[at], keys[at + 1], keys[at + 2], keys[at + 3]];
}

/**
 * Writes a rotation key at index `at` of a flat list, with the sign that is nearer to the key before it, so that no
 * player takes the long way round. A first key gets a positive w.
 */
export function storeKey(
  keys: Float32Array | Float64Array,
  at: number,
  x: number,
  y: number,
  z: number,
  w: number,
): void {
  const alongLast = at === 0 ? w : x * keys[at - 4] + y * keys[at - 3] + z * keys[at - 2] + w * keys[at - 1];
  const sign = alongLast < 0 ? -1 : 1;
  keys[at] = x * sign;
  keys[at + 1] = y * sign;
  keys[at + 2] = z * sign;
  keys[at + 3] = w * sign;
}

/** The shortest way to make the rotation, as its axis scaled by its angle in radians. */
export function toVector(q: Quat): Vec3 {
  const sine = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
  const factor = sine > 0 ? ((q[3] < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(q[3]))) / sine : 0;
  return [q[0] * factor, q[1] * factor, q[2] * factor];
}

export function fromVector(v: Vec3): Quat {
  const radians = vec3.length(v);
  return radians > 0 ? fromAxisAngle(vec3.scale(v, 1 / radians), radians) : IDENTITY;
}
