import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { isWithin, lineage, splitName } from '../animation/skeleton.js';
import { SIDES } from '../humanoid/body.js';
import { findHand } from '../humanoid/parts.js';
import * as quat from '../math/quat.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { MANNEQUIN_RULES } from '../solvers/follow/mannequin.js';
import type { RigContext } from './context.js';

/** Whether the game reads this bone: a rule drives it, or it is in one of the mannequin's IK branches. */
export function isGameIkBone(
  { skeleton, rules = [] }: Pick<RigContext, 'skeleton' | 'rules'>,
  bone: number,
): boolean {
  const [base, ...above] = lineage(skeleton, bone).map((each) => splitName(skeleton[each].name).base);
  return (
    [...MANNEQUIN_RULES, ...rules].some((rule) => splitName(rule.bone).base === base) ||
    [base, ...above].some((name) => /^ik_\w+_root$|^vb /.test(name))
  );
}

/** Where a bone is on each frame, from another and along that one's axes, in component-space units. */
export function trackOffset(playback: Playback, bone: number, from: number): (frame: number) => Vec3 {
  const [own, other] = [playback.component(bone), playback.component(from)];
  return (frame) =>
    quat.rotate(
      quat.invert(rotationAt(other, frame)),
      vec3.subtract(positionAt(own, frame), positionAt(other, frame)),
    );
}

/** Whether the bone carries the trunk, the head or a limb. A finger, a toe, a twist bone or a prop is seldom watched. */
export function isLimb({ skeleton, body }: Pick<RigContext, 'skeleton' | 'body'>, bone: number): boolean {
  if (!body) return true;
  const ends = SIDES.flatMap((side) => {
    const { shoulder, wrist = shoulder } = body.arms[side] ?? {};
    return [body.legs[side].ankle, ...(wrist === undefined ? [] : [findHand(skeleton, wrist)])];
  });
  return [...ends, body.head ?? body.hips, ...body.spine].some((end) => isWithin(skeleton, end, bone));
}
