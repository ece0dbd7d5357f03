import { lineage, type Skeleton } from '../animation/skeleton.js';
import type { Body } from './body.js';
import { labelBones, says } from './names.js';
import type { Roles } from './roles.js';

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

const knownChains = new WeakMap<Roles, ReadonlySet<number>>();

/** The bones that play a role in the body, and all that those hang from. */
export function findBodyChain(skeleton: Skeleton, { roles }: Body): ReadonlySet<number> {
  if (!knownChains.has(roles)) {
    const bones = Object.values(roles).flat();
    knownChains.set(roles, new Set(bones.flatMap((bone) => lineage(skeleton, bone))));
  }
  return knownChains.get(roles)!;
}

/** Bones and nodes that are named as controls and carry no part of the body. The game's own IK bones are among them. */
export function findControls({ skeleton, body }: { skeleton: Skeleton; body?: Body }): number[] {
  const chain = body && findBodyChain(skeleton, body);
  return labelBones(skeleton).flatMap((label, bone) =>
    says(label, ...CONTROL_WORDS) && !label.isEnd && !chain?.has(bone) ? [bone] : [],
  );
}

/** Some rigs put a bone named for the wrist before the hand, and bend either. */
export function findHand(skeleton: Skeleton, wrist: number): number {
  const labels = labelBones(skeleton);
  const hand = skeleton.findIndex(
    ({ parent }, bone) => parent === wrist && labels[bone].words.at(-1) === 'hand' && !labels[bone].isHelper,
  );
  return hand >= 0 && says(labels[wrist], 'wrist') ? hand : wrist;
}
