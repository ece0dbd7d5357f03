import type { OptionSpecs } from '../../options.js';

/** The values are `GripOverrides`. */
export const GRIP_OPTIONS = {
  grip: {
    type: 'choice',
    choices: ['auto', 'whole-clip'],
    default: 'auto',
    label: 'Grip',
    help: 'Where both hands hold one thing: where their motion shows it, or on every frame.',
    advanced: true,
  },
  leadHand: {
    type: 'choice',
    choices: ['auto', 'left', 'right'],
    default: 'auto',
    label: 'Lead hand',
    help: 'The hand that carries the thing, and that the other follows.',
    advanced: true,
  },
} as const satisfies OptionSpecs;
