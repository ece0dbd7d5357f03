import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import type { Tool } from '../../pipeline/tool.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  controls: {
    type: 'document',
    format: 'leg-controls',
    required: true,
    label: 'Leg controls',
    help: 'The controls to bake, as `takeforge leg extract` writes them.',
  },
  ...RULES_OPTION,
  map: ANALYSIS_OPTIONS.map,
} as const satisfies OptionSpecs;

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
