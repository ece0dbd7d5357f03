import type { FollowRule } from '../../../schemas/generated/follow-rules.js';

const FOOT_RULES: readonly FollowRule[] = [
  { bone: 'ik_foot_l', driver: 'foot_l' },
  { bone: 'ik_foot_r', driver: 'foot_r' },
];

export const HAND_RULES: readonly FollowRule[] = [
  { bone: 'ik_hand_gun', driver: 'hand_r' },
  { bone: 'ik_hand_l', driver: 'hand_l' },
  { bone: 'ik_hand_r', driver: 'hand_r' },
];

/** The Unreal mannequin's IK bones, and what each follows. */
export const MANNEQUIN_RULES: readonly FollowRule[] = [...FOOT_RULES, ...HAND_RULES];
