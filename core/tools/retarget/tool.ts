import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const RETARGET: Tool = {
  id: 'retarget',
  label: 'Retarget',
  summary:
    'Puts clips on another humanoid, with planted feet and baked IK bones. It needs no bone map or matching pose.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Retarget' },
  statuses: { retargeted: { text: 'retargeted', preview: 'would be retargeted' } },
  saves: {
    flag: 'save-map',
    format: 'bone-map',
    help: 'Write the bone map, to edit and pass back with --map.',
  },
  load: () => import('./run.js'),
};
