import { planSteps } from '../../../bridge/operations/steps.js';
import { findTool } from '../../../core/tools/index.js';

const plan = (then) => planSteps(findTool('despike'), {}, [then]).slice(1);

test("the commas in a flag's list do not end its step", () => {
  expect(
    plan('fix --only pop,foot-slide --warnings,close-loop --threshold loopDegrees=3,loopDistance=4, sync-ik'),
  ).toMatchObject([
    { tool: 'fix', args: { only: ['pop', 'foot-slide'], warnings: true } },
    { tool: 'close-loop', args: { thresholds: { loopDegrees: 3, loopDistance: 4 } } },
    { tool: 'sync-ik' },
  ]);
});

test('a misspelt step is refused, after a list too', () => {
  expect(() => plan('resample --fps 30, foot-lok')).toThrow('has no "foot-lok"');
  expect(() => plan('fix --only pop, foot-lok')).toThrow('--only has no such value');
});
