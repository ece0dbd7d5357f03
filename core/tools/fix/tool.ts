import { BASELINE_OPTION } from '../../checks/options.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const FIX: Tool = {
  id: 'fix',
  label: 'Fix Takes',
  summary:
    'Repairs the errors that check finds, and on request its warnings. A repair stays only if it works and brings no new warning.',
  options: OPTIONS,
  runOptions: BASELINE_OPTION,
  output: { mode: 'in-place', suffix: '_Fixed' },
  statuses: {
    repaired: { text: 'repaired', preview: 'would be repaired' },
    'partly-repaired': { text: 'partly repaired', preview: 'would be partly repaired' },
    unrepaired: { text: 'could not be repaired' },
    clean: { text: 'with nothing to repair' },
  },
  load: () => import('./run.js'),
};
