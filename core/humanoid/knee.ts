import type { Body, Side } from './body.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/** The way that the knee points in the stance, in component space. Turn it with the thigh for a limb's `facing`. */
export function kneeFacing({ legs, referencePose: stance, forward, legLength }: Body, side: Side): Vec3 {
  const { hip, knee, ankle } = legs[side];
  const from = stance[hip].translation;
  const line = vec3.normalize(vec3.subtract(stance[ankle].translation, from));
  const offLine = vec3.reject(vec3.subtract(stance[knee].translation, from), line);
  // Riggers bend a knee a little to show its plane, but a knock knee or a locked one shows nothing.
  const isShown = vec3.length(offLine) > 0.005 * legLength && vec3.angle(offLine, forward) < 0.35;
  return vec3.normalize(isShown ? offLine : vec3.reject(forward, line), forward);
}
