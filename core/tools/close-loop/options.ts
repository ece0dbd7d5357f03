import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  find: {
    type: 'boolean',
    default: false,
    label: 'Find the best cycle',
    help: 'Keep only the best cycle of a longer capture, and close that.',
  },
  shortest: {
    type: 'number',
    unit: 'seconds',
    default: 0.4,
    above: 0,
    label: 'Shortest cycle',
    help: 'The least length of a cycle that is found.',
    advanced: true,
  },
  longest: {
    type: 'number',
    unit: 'seconds',
    default: 4,
    above: 0,
    max: 60,
    label: 'Longest cycle',
    help: 'The greatest length of a cycle that is found.',
    advanced: true,
  },
  blend: {
    type: 'number',
    unit: 'seconds',
    above: 0,
    label: 'Blend',
    help: 'How long before the end the pose begins to lean toward that of the first frame. By default 1 s, and less for a large gap.',
  },
  holdFeet: {
    type: 'boolean',
    default: true,
    label: 'Hold planted feet',
    help: 'Keep planted feet from being dragged along as the seam closes.',
    advanced: true,
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
