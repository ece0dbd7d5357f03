import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const HAND_LOCK: Tool = {
  id: 'hand-lock',
  label: 'Hand Lock',
  summary: 'Holds an off hand that wanders still on what both hands hold.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_HandLock', onlyIfChanged: true },
  statuses: {
    locked: { text: 'locked', preview: 'would be locked' },
    'partly-locked': { text: 'partly locked', preview: 'would be partly locked' },
    held: { text: 'already held' },
    'no-grips': { text: 'with no grip' },
  },
  repairs: codesRepairedBy('hand-lock'),
  load: () => import('./run.js'),
};
