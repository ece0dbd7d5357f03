import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const RESAMPLE: Tool = {
  id: 'resample',
  label: 'Resample',
  summary:
    "Gives a clip one key on each frame of a new rate, and ends it on a whole frame, as Unreal's import demands.",
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Resample' },
  statuses: { resampled: { text: 'resampled', preview: 'would be resampled' } },
  load: () => import('./run.js'),
};
