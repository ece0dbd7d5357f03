import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { lineage, splitName, type Skeleton } from '../animation/skeleton.js';
import type { Body } from '../humanoid/body.js';
import { labelBones, says } from '../humanoid/names.js';
import type { Roles } from '../humanoid/roles.js';
import * as quat from '../math/quat.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { MANNEQUIN_RULES } from '../solvers/follow/mannequin.js';
import type { RigContext } from './context.js';

/** What animators call the bones that they pose a rig with, and that no game needs. */
const CONTROL_WORDS = [
  'ctrl',
  'ctl',
  'control',
  'controller',
  'ik',
  'fk',
  'pole',
  'poletarget',
  'pv',
  'effector',
  'mch',
  'org',
  'tweak',
];

const knownFrames = new WeakMap<Roles, ReadonlySet<number>>();

/** The bones that play a role in the body, and all that those hang from. */
export function frameOf(skeleton: Skeleton, { roles }: Body): ReadonlySet<number> {
  if (!knownFrames.has(roles)) {
    const bones = Object.values(roles).flat();
    knownFrames.set(roles, new Set(bones.flatMap((bone) => lineage(skeleton, bone))));
  }
  return knownFrames.get(roles)!;
}

/** Bones and nodes that are named as controls and carry no part of the body. The game's own IK bones are among them. */
export function controlsOf({ skeleton, body }: RigContext): number[] {
  const frame = body && frameOf(skeleton, body);
  return labelBones(skeleton).flatMap((label, bone) =>
    says(label, ...CONTROL_WORDS) && !label.isEnd && !frame?.has(bone) ? [bone] : [],
  );
}

/** Whether the game reads this bone: a rule drives it, or it is in one of the mannequin's IK branches. */
export function isGameIkBone({ skeleton, rules = [] }: RigContext, bone: number): boolean {
  const [base, ...above] = lineage(skeleton, bone).map((each) => splitName(skeleton[each].name).base);
  return (
    [...MANNEQUIN_RULES, ...rules].some((rule) => splitName(rule.bone).base === base) ||
    [base, ...above].some((name) => /^ik_\w+_root$|^vb /.test(name))
  );
}

/** Some rigs put a bone named for the wrist before the hand, and bend either. */
export function handOf(skeleton: Skeleton, wrist: number): number {
  const labels = labelBones(skeleton);
  const hand = skeleton.findIndex(
    ({ parent }, bone) => parent === wrist && labels[bone].words.at(-1) === 'hand' && !labels[bone].isHelper,
  );
  return hand >= 0 && says(labels[wrist], 'wrist') ? hand : wrist;
}

/** Where a bone is on each frame, from another and along that one's axes, in component-space units. */
export function offsetsOf(playback: Playback, bone: number, from: number): (frame: number) => Vec3 {
  const [own, other] = [playback.component(bone), playback.component(from)];
  return (frame) =>
    quat.rotate(
      quat.invert(rotationAt(other, frame)),
      vec3.subtract(positionAt(own, frame), positionAt(other, frame)),
    );
}
