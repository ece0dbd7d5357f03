import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';

export const rotationAbout = (axis, degrees): any => quat.fromAxisAngle(axis, toRadians(degrees));

/** The largest distance between two paths, frame by frame. */
export const furthest = (a, b) => Math.max(...a.map((point, frame) => vec3.distance(point, b[frame])));

export const evenTimes = (count, rate = 30, start = 0) =>
  Array.from({ length: count }, (_, frame) => start + frame / rate);

/** 0 until `start`, and 1 from `end` on. */
export const rise = (time, start, end) => Math.min(Math.max((time - start) / (end - start), 0), 1);
