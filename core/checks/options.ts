import { ANALYSIS_OPTIONS } from '../analysis/options.js';
import type { OptionSpecs } from '../options.js';
import { RULES_OPTION } from '../solvers/follow/options.js';
import { ALL_CODES } from './codes.js';
import { CHECK_THRESHOLDS } from './thresholds.js';

const CODE_LIST = { type: 'choices', choices: ALL_CODES, default: [], advanced: true } as const;

/** For each tool that runs the checks. */
export const CHECK_OPTIONS = {
  ignore: { ...CODE_LIST, label: 'Ignore', help: 'Codes to leave out.' },
  asError: {
    ...CODE_LIST,
    label: 'As errors',
    help: 'Codes to report as errors. Their small cases stay notes.',
  },
  asWarning: {
    ...CODE_LIST,
    label: 'As warnings',
    help: 'Codes to report as warnings. Their small cases stay notes.',
  },
  asNote: { ...CODE_LIST, label: 'As notes', help: 'Codes to report as notes.' },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
  thresholds: {
    ...ANALYSIS_OPTIONS.thresholds,
    defaults: { ...ANALYSIS_OPTIONS.thresholds.defaults, ...CHECK_THRESHOLDS },
    help: 'Limits of analysis, and the sizes at which findings become warnings.',
  },
} as const satisfies OptionSpecs;

/** For a run over files. The other doors use the project's own. */
export const BASELINE_OPTION = {
  baseline: {
    type: 'text',
    label: 'Baseline',
    help: "A file of accepted findings, in place of the project's own or takeforge-baseline.json.",
  },
} as const satisfies OptionSpecs;
