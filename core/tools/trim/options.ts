import type { OptionSpecs } from '../../options.js';

export const OPTIONS = {
  frames: {
    type: 'text',
    required: true,
    pattern: '^\\s*\\d+\\s*-\\s*\\d*\\s*$',
    example: '10-40',
    label: 'Frames',
    help: "The first and the last frame to keep. The clip's first frame is 0, and 10- keeps all from 10 on.",
  },
} as const satisfies OptionSpecs;
