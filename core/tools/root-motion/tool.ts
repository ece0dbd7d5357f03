import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const ROOT_MOTION: Tool = {
  id: 'root-motion',
  label: 'Root Motion',
  summary:
    'Extracts, removes or adds root motion, turning included. The root ends up level, on the floor, and starts at the origin facing forward.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_RootMotion' },
  statuses: {
    changed: { text: 'changed', preview: 'would be changed' },
    unchanged: { text: 'unchanged' },
  },
  // A `root-scale` names it only where Foot Lock cannot reach.
  repairs: [...codesRepairedBy('root-motion'), 'root-scale'],
  load: () => import('./run.js'),
};
