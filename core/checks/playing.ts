import { isMoving } from '../animation/clip.js';
import { positionAt } from '../animation/motion.js';
import { SIDES } from '../humanoid/body.js';
import { OUTWARD } from '../humanoid/side.js';
import { toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { ClipContext } from './context.js';

/** Degrees from straight out to the side, within which an arm is held in a T. */
const T_POSE_DEGREES = 15;

/** How a game uses a clip that it does not play as it stands. */
export type Use = 'additive' | 'poses';

export function findUse(context: ClipContext): { use: Use; reason: string } | undefined {
  const { settings } = context.take.clip;
  if (settings?.poseSource)
    return { use: 'poses', reason: 'It is the source of a pose asset, and is not played.' };
  if (settings?.additive)
    return { use: 'additive', reason: 'It is additive, so only its difference from another pose is played.' };
  return isTPose(context) ? { use: 'poses', reason: 'It is a T pose, and is not played.' } : undefined;
}

function isTPose({ body, playback, take }: ClipContext): boolean {
  if (!body) return false;
  const first = playback.window(0, 1);
  const armsAreOut = SIDES.every((side) => {
    const { shoulder, wrist } = body.arms[side] ?? {};
    if (shoulder === undefined || wrist === undefined) return false;
    const arm = vec3.subtract(
      positionAt(first.component(wrist), 0),
      positionAt(first.component(shoulder), 0),
    );
    return vec3.angle(arm, vec3.scale(body.left, OUTWARD[side])) < toRadians(T_POSE_DEGREES);
  });
  return armsAreOut && !take.clip.tracks.some(isMoving);
}
