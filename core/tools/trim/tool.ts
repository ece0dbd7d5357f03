import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

export const TRIM: Tool = {
  id: 'trim',
  label: 'Trim',
  summary: 'Keeps a range of frames, which then starts at 0.',
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_Trim' },
  statuses: { trimmed: { text: 'trimmed', preview: 'would be trimmed' } },
  load: () => import('./run.js'),
};
