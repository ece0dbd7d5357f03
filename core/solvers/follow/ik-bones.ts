import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { findBones, type Skeleton } from '../../animation/skeleton.js';
import type { Body } from '../../humanoid/body.js';
import type { Role } from '../../humanoid/roles.js';
import { MANNEQUIN_RULES } from './mannequin.js';

/** The roles that the mannequin's drivers play. */
export const DRIVER_ROLES: Readonly<Record<string, Role>> = {
  foot_l: 'leftFoot',
  foot_r: 'rightFoot',
  hand_l: 'leftHand',
  hand_r: 'rightHand',
};

/**
 * Follow rules for a body that has the mannequin's IK bones under other names for its own feet and hands.
 * Undefined where the mannequin's own rules serve.
 */
export function findIkRules({
  skeleton,
  body,
}: {
  skeleton: Skeleton;
  body: Body;
}): FollowRule[] | undefined {
  const has = (name: string): boolean => findBones(skeleton, name).length > 0;
  const rules = MANNEQUIN_RULES.filter(({ bone }) => has(bone));
  if (rules.every(({ driver }) => has(driver))) return undefined;
  return rules.map(({ bone, driver }) => ({
    bone,
    driver: skeleton[body.roles[DRIVER_ROLES[driver]]?.[0] ?? -1]?.name ?? driver,
  }));
}
