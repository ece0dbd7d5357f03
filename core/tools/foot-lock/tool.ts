import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import type { Tool } from '../../pipeline/tool.js';
import { RULES_OPTION } from '../../solvers/follow/options.js';

export const OPTIONS = {
  stretch: {
    type: 'boolean',
    default: false,
    label: 'Let the legs stretch',
    help: 'Let a leg stretch by up to 5% before the pelvis is lowered.',
  },
  speed: {
    type: 'number',
    unit: 'cm/s',
    above: 0,
    label: 'Speed',
    help: 'Fit a clip that walks in place to the speed at which the game moves it.',
  },
  ...RULES_OPTION,
  ...ANALYSIS_OPTIONS,
} as const satisfies OptionSpecs;

export const FOOT_LOCK: Tool = {
  id: 'foot-lock',
  label: 'Foot Lock',
  summary: 'Holds planted feet still.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_FootLock', fbxCopy: 'glb' },
  statuses: {
    locked: { text: 'locked', preview: 'would be locked' },
    'partly-locked': { text: 'partly locked', preview: 'would be partly locked' },
    'not-held': { text: 'could not be held' },
    still: { text: 'already still' },
    'no-contacts': { text: 'with no planted foot' },
  },
  repairs: ['foot-slide', 'root-scale'],
  load: () => import('./run.js'),
};
