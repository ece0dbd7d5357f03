import { measureTake } from '../../../bridge/review/page/analysis/metrics.js';
import { Placement } from '../../../bridge/review/page/viewport/placement.js';
import { standing } from '../../support/takes.js';
import { reviewed } from './folders.js';

/** A figure that sinks steadily to the floor in two seconds. */
function falling(metres) {
  const take = standing(2, { root: (time) => ({ translation: [0, metres * (1 - time / 2), 0] }) });
  return new Placement({ take, ...measureTake(reviewed(take)) });
}

test('the camera follows a long fall, and so frames a body and not the fall', () => {
  const placement = falling(10);
  expect(placement.anchorAt(1).y).toBeCloseTo(5, 0);
  expect(placement.bounds.max.y - placement.bounds.min.y).toBeLessThan(2.2);
});

test('it stays on the floor under a jump', () => {
  const placement = falling(1);
  expect(placement.anchorAt(0).y).toBe(0);
  expect(placement.bounds.max.y).toBeGreaterThan(2.4);
});
