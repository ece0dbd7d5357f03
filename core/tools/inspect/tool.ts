import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { Tool } from '../../pipeline/tool.js';

export const INSPECT: Tool = {
  id: 'inspect',
  label: 'Inspect',
  summary: 'Lists the bones, clips, rates, curves and markers, and what analysis finds. It changes nothing.',
  options: ANALYSIS_OPTIONS,
  output: { mode: 'none' },
  statuses: { inspected: { text: 'inspected' } },
  load: () => import('./run.js'),
};
