import { runChain } from '../../../core/pipeline/chain.js';
import { findTool } from '../../../core/tools/index.js';
import { runner } from '../../support/takes.js';

const step = async (id, options = {}) => ({ tool: findTool(id), code: await findTool(id).load(), options });
const sceneOf = (take, more = {}) => ({ ...take, clips: [take.clip], ...more });

/** A last step that reports what it was given. */
const spy = (id): any => ({
  tool: findTool(id),
  code: { runFile: (file, options) => ({ result: { clips: [], file, options }, changes: [] }) },
  options: {},
});

test('a later step still knows the clips that lie beside the file', async () => {
  const neighbours = () => [{ name: 'Walk' }];
  const steps = [await step('sync-ik'), spy('check')];
  const { results }: any = runChain(sceneOf(runner(), { neighbours }), { name: 'run' } as any, steps);
  expect(results[0].clips[0].status).toBe('repaired');
  expect(results[1].file.scene.neighbours).toBe(neighbours);
});

test("what a project states of the source's axis and floor does not reach the steps after a retarget", async () => {
  const settings = { isExcluded: () => false, optionsFor: () => ({ up: 'y', floor: 1, loop: 'yes' }) };
  const host: any = { name: 'run', settings, origin: () => ({ name: 'run' }) };
  const target = { ...runner(), clips: [], origin: { name: 'target' } };
  const steps = [await step('retarget', { target }), spy('foot-lock')];
  const { options } = runChain(sceneOf(runner()), host, steps).results[1] as any;
  expect(options.loop).toBe('yes');
  expect(options.up).not.toBe('y');
  expect(options.floor).toBeUndefined();
});
