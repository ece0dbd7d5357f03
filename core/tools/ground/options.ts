import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  terrain: {
    type: 'choice',
    choices: ['auto', 'flat'],
    default: 'auto',
    label: 'Terrain',
    help: 'With auto, feet that step onto other levels are on stairs or a slope, and stay there. With flat, every plant goes on the floor.',
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
