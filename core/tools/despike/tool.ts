import { codesRepairedBy } from '../../checks/codes.js';
import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const DESPIKE: Tool = {
  id: 'despike',
  label: 'Despike',
  summary: 'Removes pops and twist flips, and leaves the other frames as they are.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Despike', onlyIfChanged: true },
  statuses: {
    despiked: { text: 'despiked', preview: 'would be despiked' },
    smooth: { text: 'with no pop to remove' },
  },
  repairs: codesRepairedBy('despike'),
  load: () => import('./run.js'),
};
