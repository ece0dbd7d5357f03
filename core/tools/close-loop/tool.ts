import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const CLOSE_LOOP: Tool = {
  id: 'close-loop',
  label: 'Close Loop',
  summary:
    'Makes a cycle end in the pose and at the velocity that it begins with, keeping its travel. It can first find the best cycle in a longer capture.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Loop' },
  statuses: {
    closed: { text: 'closed', preview: 'would be closed' },
    unchanged: { text: 'already closed' },
    skipped: { text: 'skipped' },
  },
  repairs: codesRepairedBy('close-loop'),
  load: () => import('./run.js'),
};
