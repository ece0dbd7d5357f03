import type { Tool } from '../../core/pipeline/tool.js';

/** A tool that makes no edit, so that its copy differs in format alone. */
export const CONVERT: Tool = {
  id: 'convert',
  label: 'Convert',
  summary: 'Writes the skeleton, clips and curves as FBX or glTF, and says what it leaves out.',
  options: {},
  output: { mode: 'copy', suffix: '' },
  statuses: { converted: { text: 'converted', preview: 'would be converted' } },
  load: async () => ({
    run: ({ clip, fingerprint }) => ({
      label: 'Convert',
      fingerprint,
      report: { clip: clip.name },
      edits: [],
    }),
    describe: () => [],
  }),
};
