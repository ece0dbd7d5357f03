import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const CURVES: Tool = {
  id: 'curves',
  label: 'Curves and Markers',
  summary:
    'Writes foot contacts, sync markers, distance, speed and yaw, under the names that a locomotion system reads.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Curves', inEditor: 'in-place' },
  statuses: { updated: { text: 'updated', preview: 'would be updated' }, unchanged: { text: 'unchanged' } },
  load: () => import('./run.js'),
};
