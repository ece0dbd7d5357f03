import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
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
