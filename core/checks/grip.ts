import { findGripDrift } from '../analysis/grip-drift.js';
import { findGrips } from '../analysis/grips.js';
import { OTHER_SIDE } from '../analysis/hands.js';
import type { ClipContext, Humanoid } from './context.js';
import { inCm, spoken, type Fault } from './fault.js';

export function findGripFaults(context: Humanoid<ClipContext>): Fault[] {
  const { analysis, body, skeleton, limits, sizeCm } = context;
  const found = findGrips(analysis);
  const { times } = found;
  return findGripDrift(analysis, found).map(({ lead, first, end, worst, cm }) => {
    const [holder, bone] = [lead, OTHER_SIDE[lead]].map((side) => body.arms[side]!.wrist!);
    const measured = inCm(cm);
    return {
      code: 'grip-drift',
      bone,
      seconds: { first: times[first], last: times[end - 1], worst: times[worst] },
      measured,
      says: `wanders ${spoken(measured)} on what it holds with ${skeleton[holder].name}.`,
      isMinor: cm < limits.gripDrift * sizeCm,
    };
  });
}
