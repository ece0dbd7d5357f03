import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import { FRAME_RANGE } from '../../frame-range.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  notes: {
    type: 'boolean',
    default: false,
    label: 'Include notes',
    help: 'Also remove the jumps that Check only notes, which are small or may be meant: a finger that snaps shut, a recoil.',
  },
  frames: {
    ...FRAME_RANGE,
    label: 'Frames',
    help: 'Remove only the pops that begin on these frames.',
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
