import { FRAME_RANGE } from '../../frame-range.js';
import type { OptionSpecs } from '../../options.js';

export const OPTIONS = {
  frames: {
    ...FRAME_RANGE,
    required: true,
    label: 'Frames',
    help: "The first and the last frame to keep. The clip's first frame is 0, and 10- keeps all from 10 on.",
  },
} as const satisfies OptionSpecs;
