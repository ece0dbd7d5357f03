import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const GROUND: Tool = {
  id: 'ground',
  label: 'Ground',
  summary:
    'Puts feet that float or sink on the floor, and bends toes that go through it. Jumps and stairs are kept.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Ground', onlyIfChanged: true },
  statuses: {
    grounded: { text: 'grounded', preview: 'would be grounded' },
    'partly-grounded': { text: 'partly grounded', preview: 'would be partly grounded' },
    'on-floor': { text: 'already on the floor' },
    'off-floor': { text: 'could not be grounded' },
    kept: { text: 'kept as authored' },
    'no-contacts': { text: 'with no planted foot' },
  },
  repairs: codesRepairedBy('ground'),
  load: () => import('./run.js'),
};
