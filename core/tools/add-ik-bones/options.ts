import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';

export const OPTIONS = { map: ANALYSIS_OPTIONS.map } as const satisfies OptionSpecs;
