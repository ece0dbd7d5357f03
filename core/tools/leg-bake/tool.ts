import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const LEG_BAKE: Tool = {
  id: 'leg-bake',
  command: 'leg bake',
  label: 'Bake Legs',
  summary: 'Bakes leg controls to plain bone keys.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Legs', fbxCopy: 'glb' },
  statuses: { baked: { text: 'baked', preview: 'would be baked' }, unchanged: { text: 'unchanged' } },
  load: () => import('./run.js'),
};
