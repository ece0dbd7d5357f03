import type { Body, Side } from './body.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/** A knee shows its plane if it is this many leg lengths off the leg's line, and within this angle of forward. */
const VISIBLE_BEND = { offset: 0.005, radians: 0.35 };

/** The way that the knee points in the reference pose, in component space. Rotate it with the thigh for a limb's `facing`. */
export function kneeFacing({ legs, referencePose, forward, legLength }: Body, side: Side): Vec3 {
  const { hip, knee, ankle } = legs[side];
  const from = referencePose[hip].translation;
  const line = vec3.normalize(vec3.subtract(referencePose[ankle].translation, from));
  const offLine = vec3.reject(vec3.subtract(referencePose[knee].translation, from), line);
  // Riggers bend a knee a little to show its plane, but a knock knee or a locked one shows nothing.
  const isShown =
    vec3.length(offLine) > VISIBLE_BEND.offset * legLength &&
    vec3.angle(offLine, forward) < VISIBLE_BEND.radians;
  return vec3.normalize(isShown ? offLine : vec3.reject(forward, line), forward);
}
