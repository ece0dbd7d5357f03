import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import { ALL_CODES } from '../../checks/codes.js';
import type { OptionSpecs } from '../../options.js';
import type { Tool } from '../../pipeline/tool.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  ignore: {
    type: 'choices',
    choices: ALL_CODES,
    default: [],
    label: 'Ignore',
    help: 'Codes to leave out.',
    advanced: true,
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;

export const CHECK: Tool = {
  id: 'check',
  label: 'Check Takes',
  summary:
    'Finds the faults that a preview hides, such as parked IK bones, sliding feet and pops. It changes nothing.',
  options: OPTIONS,
  runOptions: {
    strict: {
      type: 'boolean',
      default: false,
      label: 'Strict',
      help: 'Warnings fail the run, as errors do.',
    },
  },
  output: { mode: 'none' },
  statuses: {
    errors: { text: 'with errors' },
    warnings: { text: 'with warnings' },
    clean: { text: 'clean' },
  },
  load: () => import('./run.js'),
};
