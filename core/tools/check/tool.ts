import { BASELINE_OPTION, CHECK_OPTIONS } from '../../checks/options.js';
import type { Tool } from '../../pipeline/tool.js';

export const CHECK: Tool = {
  id: 'check',
  label: 'Check Takes',
  summary:
    'Finds the faults that a preview hides, such as parked IK bones, sliding feet and pops. It changes nothing.',
  options: CHECK_OPTIONS,
  runOptions: {
    ...BASELINE_OPTION,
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
