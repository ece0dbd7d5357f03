import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { UpChoice } from '../humanoid/up-axis.js';
import type { OptionSpecs } from '../options.js';
import { THRESHOLDS, type Thresholds } from './thresholds.js';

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
  floor: {
    type: 'number',
    unit: 'cm',
    label: 'Floor height',
    help: "The height of the clip's floor above the origin, in place of the one that is found.",
    advanced: true,
  },
  loop: {
    type: 'choice',
    choices: ['auto', 'yes', 'no'],
    default: 'auto',
    label: 'Loops',
    help: "Whether the clip is a loop. With auto, the clip's own setting decides, or else its motion and its name.",
    advanced: true,
  },
  referenceFrame: {
    type: 'choice',
    choices: ['auto', 'yes', 'no'],
    default: 'auto',
    label: 'Starts with a reference pose',
    help: 'Whether the first frame is a reference pose, such as a T pose, and no part of the motion.',
    advanced: true,
  },
  thresholds: {
    type: 'numbers',
    defaults: THRESHOLDS,
    flag: 'threshold',
    label: 'Thresholds',
    help: 'Limits by which contacts, the floor, loops and reference poses are found.',
    advanced: true,
  },
  up: {
    type: 'choice',
    choices: ['auto', 'x', 'y', 'z'],
    default: 'auto',
    label: 'Up axis',
    help: "The clip's up axis. With auto it is the file's, unless the body stands along another.",
    advanced: true,
  },
} as const satisfies OptionSpecs;

/** The values of `ANALYSIS_OPTIONS`. */
export interface AnalysisOverrides {
  readonly map?: BoneMap;
  /** In centimetres along the body's up axis, from the origin. */
  readonly floor?: number;
  readonly loop?: Stated;
  readonly referenceFrame?: Stated;
  readonly thresholds?: Partial<Thresholds>;
  readonly up?: UpChoice;
}

export type Stated = 'auto' | 'yes' | 'no';

/** Undefined where the user leaves it to analysis. */
export function readStated(choice: Stated = 'auto'): boolean | undefined {
  return choice === 'auto' ? undefined : choice === 'yes';
}
