import type { Tool } from '../../pipeline/tool.js';
import { OPTIONS } from './options.js';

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
