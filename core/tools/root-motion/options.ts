import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  mode: {
    type: 'choice',
    choices: ['extract', 'remove', 'add', 'level'],
    default: 'extract',
    label: 'Mode',
    help: 'Extract moves travel and heading from the hips to the root. Remove makes the clip in place. Add makes an in-place cycle travel. Level only sets the root straight.',
  },
  turn: {
    type: 'boolean',
    default: true,
    label: 'Turning too',
    help: 'Extract or remove the turning as well as the travel.',
  },
  height: {
    type: 'boolean',
    default: false,
    label: 'Height too',
    help: 'Extract or remove the height of a jump or a climb as well.',
  },
  speed: {
    type: 'number',
    unit: 'cm/s',
    above: 0,
    max: 100_000,
    label: 'Speed',
    help: "The speed to add, in place of that of the clip's feet.",
  },
  scale: {
    type: 'number',
    unit: 'times',
    above: 0,
    label: 'Scale the travel',
    help: "Multiply the root's travel over the ground, where a wrong unit or a retarget has left it too long or too short.",
    advanced: true,
  },
  facing: {
    type: 'choice',
    choices: ['auto', 'keep', 'body'],
    default: 'auto',
    label: 'Forward is',
    help: "Whether forward stays the clip's own, or becomes the way that the body first faces. With auto, it stays if the body faces about that way.",
    advanced: true,
  },
  refit: {
    type: 'boolean',
    default: false,
    label: 'Replace an animated root',
    help: 'Derive the root from the body even where it is animated already.',
    advanced: true,
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
