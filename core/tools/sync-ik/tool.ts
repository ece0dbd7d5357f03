import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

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
  repairs: codesRepairedBy('sync-ik'),
  load: () => import('./run.js'),
};
