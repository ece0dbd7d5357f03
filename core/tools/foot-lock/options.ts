import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  stretch: {
    type: 'boolean',
    default: false,
    label: 'Let the legs stretch',
    help: 'Let a leg stretch by up to 5% before the pelvis is lowered.',
  },
  speed: {
    type: 'number',
    unit: 'cm/s',
    above: 0,
    label: 'Speed',
    help: 'Fit a clip that walks in place to the speed at which the game moves it.',
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
