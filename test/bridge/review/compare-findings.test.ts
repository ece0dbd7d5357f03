import { previewTool } from '../../../bridge/review/page/analysis/preview.js';
import { runner } from '../../support/takes.js';
import { reviewed } from './folders.js';

const original = reviewed(runner());
/** The runner's feet do not slide, so no check of a preview will find these again. */
const SLIDES: any = ['foot_l', 'foot_r'].map((bone) => ({
  code: 'foot-slide',
  bone,
  seconds: { first: 0.1, last: 0.2, worst: 0.1 },
}));

const repairedBy = async (tool, options) =>
  (await previewTool({ original, findings: SLIDES, call: { tool, options } })).result.repaired.map(
    (at) => SLIDES[at].bone,
  );

test('a finding that vanishes counts as repaired only if its own bone moved, or its frames were cut', async () => {
  expect(await repairedBy('leg-bake', { controls: { version: 1, left: { offset: [0, 5, 0] } } })).toEqual([
    'foot_l',
  ]);
  expect(await repairedBy('sync-ik', {})).toEqual([]);
  expect(await repairedBy('trim', { frames: '10-20' })).toEqual(['foot_l', 'foot_r']);
});
