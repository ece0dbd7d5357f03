import type { OptionSpecs } from '../options.js';

/** What a user may state in place of what analysis would find. A tool that asks analysis takes these options too. */
export const ANALYSIS_OPTIONS = {
  map: {
    type: 'document',
    format: 'bone-map',
    label: 'Bone map',
    help: 'A bone map that overrides the detected roles.',
    python: 'bone_map',
    advanced: true,
  },
} as const satisfies OptionSpecs;
