import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';

const PAIR = '^(none|[^,\\s]+[,\\s]+[^,\\s]+)$';

export const OPTIONS = {
  preset: {
    type: 'choice',
    choices: ['template', 'lyra', 'gasp', 'als', 'als-refactored', 'none'],
    default: 'template',
    label: 'Preset',
    help: "Whose names and conventions to use: Epic's template, Lyra, the Game Animation Sample or either ALS.",
  },
  markers: {
    type: 'text',
    pattern: PAIR,
    example: 'L,R',
    label: 'Marker names',
    help: 'Your own names for the left and right sync markers, or none.',
    advanced: true,
  },
  contacts: {
    type: 'text',
    pattern: PAIR,
    example: 'contact_l,contact_r',
    label: 'Contact curves',
    help: 'Your own names for the curves that are 1 while the left and the right foot is down, or none.',
    advanced: true,
  },
  distance: {
    type: 'text',
    label: 'Distance curve',
    help: 'Your own name for the travel in centimetres, or none.',
    advanced: true,
  },
  speed: {
    type: 'text',
    label: 'Speed curve',
    help: 'Your own name for the speed in centimetres a second, or none.',
    advanced: true,
  },
  yaw: {
    type: 'text',
    label: 'Yaw curve',
    help: "Your own name for the root's yaw in degrees, or none.",
    advanced: true,
  },
  markerAt: {
    type: 'choice',
    choices: ['preset', 'touchdown', 'passing'],
    default: 'preset',
    label: 'Markers at',
    help: 'Whether a marker is where its foot touches down, or where the planted foot passes under the pelvis.',
    advanced: true,
  },
  distanceZero: {
    type: 'choice',
    choices: ['auto', 'start', 'end', 'slowest'],
    default: 'auto',
    label: 'Distance is 0 at',
    help: 'The first frame for a start, the last for a stop, the slowest for a pivot. With auto, the speed decides.',
    advanced: true,
  },
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;
