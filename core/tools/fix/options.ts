import { ALL_CODES } from '../../checks/codes.js';
import { CHECK_OPTIONS } from '../../checks/options.js';
import type { OptionSpecs } from '../../options.js';

export const OPTIONS = {
  warnings: {
    type: 'boolean',
    default: false,
    label: 'Warnings too',
    help: 'Repair warnings as well as errors.',
  },
  only: {
    type: 'choices',
    choices: ALL_CODES,
    default: [],
    advanced: true,
    label: 'Only these codes',
    help: 'Repair only these codes, whether they are errors or warnings.',
  },
  ...CHECK_OPTIONS,
} as const satisfies OptionSpecs;
