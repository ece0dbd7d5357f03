import * as quat from './quat.js';
import type { Quat } from './quat.js';
import { COLLAPSED, relative, type Transform } from './transform.js';
import * as vec3 from './vec3.js';
import type { Vec3 } from './vec3.js';

/** A matrix as its three axes and its origin. Unlike a Transform it can hold the shear that uneven scale leaves. */
export type Affine = readonly [x: Vec3, y: Vec3, z: Vec3, origin: Vec3];

export const IDENTITY: Affine = [vec3.X, vec3.Y, vec3.Z, vec3.ZERO];

export function fromTransform({ translation, rotation, scale }: Transform): Affine {
  return [
    quat.rotate(rotation, [scale[0], 0, 0]),
    quat.rotate(rotation, [0, scale[1], 0]),
    quat.rotate(rotation, [0, 0, scale[2]]),
    translation,
  ];
}

/** Reads a column-major 4×4 matrix that starts at `offset`. */
export function fromMatrix(m: ArrayLike<number>, offset = 0): Affine {
  const column = (at: number): Vec3 => [m[offset + at], m[offset + at + 1], m[offset + at + 2]];
  return [column(0), column(4), column(8), column(12)];
}

export function toMatrix([x, y, z, origin]: Affine): number[] {
  return [...x, 0, ...y, 0, ...z, 0, ...origin, 1];
}

function applyToVector(m: Affine, v: Vec3): Vec3 {
  return [
    m[0][0] * v[0] + m[1][0] * v[1] + m[2][0] * v[2],
    m[0][1] * v[0] + m[1][1] * v[1] + m[2][1] * v[2],
    m[0][2] * v[0] + m[1][2] * v[1] + m[2][2] * v[2],
  ];
}

function applyToPoint(m: Affine, point: Vec3): Vec3 {
  return vec3.add(applyToVector(m, point), m[3]);
}

export function multiply(parent: Affine, child: Affine): Affine {
  return [
    applyToVector(parent, child[0]),
    applyToVector(parent, child[1]),
    applyToVector(parent, child[2]),
    applyToPoint(parent, child[3]),
  ];
}

/** Undefined when the matrix has collapsed onto a plane, a line or a point. */
export function invert(m: Affine): Affine | undefined {
  if (isCollapsed(m)) return undefined;
  const [a, b, c] = inverseRows(m);
  const linear: Affine = [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]], vec3.ZERO];
  return [linear[0], linear[1], linear[2], applyToVector(linear, vec3.scale(m[3], -1))];
}

/** The same origin and the nearest rotation. A mirror shows as a negative X scale. */
export function toTransform(m: Affine): Transform {
  const rotation = nearestRotation(m);
  const along = (column: Vec3, axis: Vec3): number => vec3.dot(column, quat.rotate(rotation, axis));
  return {
    translation: m[3],
    rotation,
    scale: [along(m[0], vec3.X), along(m[1], vec3.Y), along(m[2], vec3.Z)],
  };
}

/**
 * The child transform that comes closest to `target` under `parent`. A child cannot cancel shear, so it
 * matches the position, and is then rotated until its nearest rotation is the target's.
 */
export function fitChild(parent: Affine, target: Affine): Transform {
  const inverse = invert(parent);
  if (!inverse) return relative(toTransform(parent), toTransform(target));
  const wanted = nearestRotation(target);
  let child = toTransform(multiply(inverse, target));
  const remainingRotation = (candidate: Transform): Quat =>
    quat.relative(nearestRotation(multiply(parent, fromTransform(candidate))), wanted);
  const measureAngle = (error: Quat): number => quat.angle(error, quat.IDENTITY);
  // A mirror that only one side carries reverses the sense of a rotation about Y or Z.
  const sense = child.scale[0] < 0 !== determinant(target) < 0 ? -1 : 1;

  let error = remainingRotation(child);
  for (let round = 0, share = 1; round < 100 && measureAngle(error) > 1e-8; round++) {
    const [x, y, z, w] = quat.slerp(quat.IDENTITY, error, share);
    const next = { ...child, rotation: quat.multiply(child.rotation, [x, y * sense, z * sense, w]) };
    const left = remainingRotation(next);
    // Strong shear amplifies a rotation, so a full step can overshoot.
    share = measureAngle(left) < (1 - share / 4) * measureAngle(error) ? Math.min(1, 1.5 * share) : share / 2;
    if (measureAngle(left) < measureAngle(error)) [child, error] = [next, left];
  }
  return child;
}

/**
 * Polar decomposition: averaging a matrix with its inverse transpose converges on its rotation. It is written out in
 * scalars because it runs several times for every key of a bone under an uneven scale.
 */
function nearestRotation(m: Affine): Quat {
  if (isCollapsed(m)) return rotationOfCollapsed(m);
  const mirror = determinant(m) < 0 ? -1 : 1;
  let xx = m[0][0] * mirror,
    xy = m[0][1] * mirror,
    xz = m[0][2] * mirror;
  let yx = m[1][0],
    yy = m[1][1],
    yz = m[1][2];
  let zx = m[2][0],
    zy = m[2][1],
    zz = m[2][2];
  // Each round squares the error, so a change of 1e-6 leaves 1e-12.
  for (let round = 0, squaredChange = 1; round < 40 && squaredChange > 1e-12; round++) {
    // The cofactors, which are the inverse transpose times the determinant.
    const ax = yy * zz - yz * zy,
      ay = yz * zx - yx * zz,
      az = yx * zy - yy * zx;
    const bx = zy * xz - zz * xy,
      by = zz * xx - zx * xz,
      bz = zx * xy - zy * xx;
    const cx = xy * yz - xz * yy,
      cy = xz * yx - xx * yz,
      cz = xx * yy - xy * yx;
    const volume = xx * ax + xy * ay + xz * az;
    const size = Math.cbrt(volume);
    const own = 0.5 / size,
      other = (0.5 * size) / volume;
    squaredChange =
      (own * xx - other * ax) ** 2 +
      (own * xy - other * ay) ** 2 +
      (own * xz - other * az) ** 2 +
      (own * yx - other * bx) ** 2 +
      (own * yy - other * by) ** 2 +
      (own * yz - other * bz) ** 2;
    xx = own * xx + other * ax;
    xy = own * xy + other * ay;
    xz = own * xz + other * az;
    yx = own * yx + other * bx;
    yy = own * yy + other * by;
    yz = own * yz + other * bz;
    zx = own * zx + other * cx;
    zy = own * zy + other * cy;
    zz = own * zz + other * cz;
  }
  return quat.fromAxes([xx, xy, xz], [yx, yy, yz], [zx, zy, zz]);
}

/** Keeps the directions of the axes that are left. */
function rotationOfCollapsed(m: Affine): Quat {
  const [first, second] = [0, 1, 2].sort((a, b) => vec3.length(m[b]) - vec3.length(m[a]));
  const aimed = quat.swing(IDENTITY[first], m[first]);
  const axis = quat.rotate(aimed, IDENTITY[first]);
  const roll = vec3.signedAngle(quat.rotate(aimed, IDENTITY[second]), m[second], axis);
  return vec3.length(m[second]) > COLLAPSED ? quat.multiply(quat.fromAxisAngle(axis, roll), aimed) : aimed;
}

function determinant(m: Affine): number {
  return vec3.dot(m[0], vec3.cross(m[1], m[2]));
}

function isCollapsed(m: Affine): boolean {
  const longest = Math.max(vec3.length(m[0]), vec3.length(m[1]), vec3.length(m[2]));
  return longest < COLLAPSED || Math.abs(determinant(m)) < 1e-12 * longest ** 3;
}

function inverseRows(m: Affine): [Vec3, Vec3, Vec3] {
  const factor = 1 / determinant(m);
  const row = (a: Vec3, b: Vec3): Vec3 => vec3.scale(vec3.cross(a, b), factor);
  return [row(m[1], m[2]), row(m[2], m[0]), row(m[0], m[1])];
}
