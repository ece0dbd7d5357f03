import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  includeHands: {
    type: 'boolean',
    default: true,
    flag: 'hands',
    label: 'Include hands',
    help: 'Also sync ik_hand_gun, ik_hand_l and ik_hand_r.',
  },
  onlyParked: {
    type: 'boolean',
    default: false,
    label: 'Only parked bones',
    help: 'Keep IK bones that move but are off their drivers.',
  },
  ...RULES_OPTION,
} as const satisfies OptionSpecs;
