import type { OptionSpecs } from '../../options.js';

/** For each tool that bakes or judges IK bones. */
export const RULES_OPTION = {
  rules: {
    type: 'document',
    format: 'follow-rules',
    label: 'Follow rules',
    help: "Follow rules to use in place of the mannequin's.",
    advanced: true,
  },
} as const satisfies OptionSpecs;
