import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { CARRY_OPTIONS } from '../../solvers/hand-lock/options.js';

export const OPTIONS = {
  target: {
    type: 'rig',
    required: true,
    flag: 'to',
    python: 'target_skeleton',
    label: 'Target skeleton',
    help: 'The character that the new clips are for.',
  },
  name: {
    type: 'text',
    label: 'Name',
    help: 'What to call the new clip. With several, a prefix.',
    advanced: true,
  },
  then: {
    type: 'choices',
    choices: ['foot-lock', 'hand-lock', 'sync-ik'],
    default: ['foot-lock', 'hand-lock', 'sync-ik'],
    label: 'Then run',
    help: 'The steps that follow the transfer.',
  },
  rootMotion: {
    type: 'choice',
    choices: ['keep', 'extract', 'remove'],
    default: 'keep',
    label: 'Root motion',
    help: 'Leave the travel where the source has it, move it to the root bone, or take it out.',
  },
  dropReferencePose: {
    type: 'boolean',
    default: false,
    label: 'Drop the reference pose',
    help: 'Leave out a T pose that was put in before the first frame.',
  },
  ...CARRY_OPTIONS,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
