import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const FOOT_LOCK: Tool = {
  id: 'foot-lock',
  label: 'Foot Lock',
  summary: 'Holds planted feet still.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_FootLock', fbxCopy: 'glb' },
  statuses: {
    locked: { text: 'locked', preview: 'would be locked' },
    'partly-locked': { text: 'partly locked', preview: 'would be partly locked' },
    'not-held': { text: 'could not be held' },
    still: { text: 'already still' },
    'no-contacts': { text: 'with no planted foot' },
  },
  repairs: codesRepairedBy('foot-lock'),
  load: () => import('./run.js'),
};
