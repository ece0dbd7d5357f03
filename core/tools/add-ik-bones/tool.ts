import { ANALYSIS_OPTIONS } from '../../analysis/options.js';
import type { OptionSpecs } from '../../options.js';
import type { Tool } from '../../pipeline/tool.js';

export const OPTIONS = { map: ANALYSIS_OPTIONS.map } as const satisfies OptionSpecs;

export const ADD_IK_BONES: Tool = {
  id: 'add-ik-bones',
  label: 'Add IK Bones',
  summary: "Gives a humanoid the mannequin's IK bones, baked in every clip.",
  options: OPTIONS,
  output: { mode: 'copy', suffix: '_IkBones', fbxCopy: 'glb', onlyIfChanged: true },
  statuses: {
    added: { text: 'given IK bones', preview: 'would be given IK bones' },
    complete: { text: 'with IK bones already' },
  },
  load: () => import('./run.js'),
};
