import type { OptionSpecs } from '../../options.js';
import type { Tool } from '../../pipeline/tool.js';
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

export const SYNC_IK: Tool = {
  id: 'sync-ik',
  label: 'Sync IK Bones',
  summary: 'Bakes IK bones to follow the feet and hands.',
  options: OPTIONS,
  output: { mode: 'in-place', suffix: '_Synced', fbxCopy: 'glb' },
  statuses: {
    repaired: { text: 'repaired', preview: 'would be repaired' },
    'in-sync': { text: 'already in sync' },
    kept: { text: 'kept as authored' },
    'no-ik-bones': { text: 'with no IK bones' },
  },
  repairs: ['ik-parked', 'ik-drift'],
  load: () => import('./run.js'),
};
