import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  fps: {
    type: 'number',
    unit: 'fps',
    default: 30,
    above: 0,
    max: 1000,
    label: 'Frame rate',
    help: 'The new number of frames a second.',
  },
  filter: {
    type: 'boolean',
    default: true,
    label: 'Filter out jitter',
    help: 'Filter out what is too fast for a lower rate, which would show as a slow wobble.',
  },
  ...RULES_OPTION,
  map: ANALYSIS_OPTIONS.map,
  referenceFrame: ANALYSIS_OPTIONS.referenceFrame,
} as const satisfies OptionSpecs;
