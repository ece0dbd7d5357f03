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

/** For a retarget. */
export const CARRY_OPTIONS = {
  ...GRIP_OPTIONS,
  propScale: {
    type: 'number',
    unit: 'factor',
    above: 0,
    max: 100,
    label: 'Prop scale',
    help: 'The size of what the target holds in both hands, over that of what the source holds. Without it they are the same.',
    advanced: true,
  },
} as const satisfies OptionSpecs;
