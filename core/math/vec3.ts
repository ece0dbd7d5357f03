export type Vec3 = readonly [number, number, number];

export const ZERO: Vec3 = [0, 0, 0];
export const ONE: Vec3 = [1, 1, 1];
export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(v: Vec3, factor: number): Vec3 {
  return [v[0] * factor, v[1] * factor, v[2] * factor];
}

/** `a + b * factor` */
export function addScaled(a: Vec3, b: Vec3, factor: number): Vec3 {
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

/** The product axis by axis. */
export function multiply(a: Vec3, b: Vec3): Vec3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(v: Vec3): number {
  return Math.sqrt(dot(v, v));
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** `v` at unit length, or `fallback` when it has no direction. */
export function normalize(v: Vec3, fallback: Vec3 = ZERO): Vec3 {
  const size = length(v);
  return size > 1e-12 ? scale(v, 1 / size) : fallback;
}

export function lerp(from: Vec3, to: Vec3, weight: number): Vec3 {
  return addScaled(from, subtract(to, from), weight);
}

/** What is left of `v` without its part along the unit `axis`. */
export function reject(v: Vec3, axis: Vec3): Vec3 {
  return addScaled(v, axis, -dot(v, axis));
}

/** In radians, 0 to π. */
export function angle(a: Vec3, b: Vec3): number {
  return Math.atan2(length(cross(a, b)), dot(a, b));
}

/** The rotation from `a` to `b` about the unit `axis`, in radians, -π to π. */
export function signedAngle(a: Vec3, b: Vec3, axis: Vec3): number {
  return Math.atan2(dot(cross(a, b), axis), dot(a, b) - dot(a, axis) * dot(b, axis));
}

/** Some unit vector at a right angle to `v`. */
export function perpendicular(v: Vec3): Vec3 {
  return normalize(cross(v, Math.abs(v[0]) < Math.abs(v[1]) ? X : Y), X);
}
