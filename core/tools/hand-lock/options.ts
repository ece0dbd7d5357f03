import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';
import { GRIP_OPTIONS } from '../../solvers/hand-lock/options.js';

export const OPTIONS = {
  ...GRIP_OPTIONS,
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
