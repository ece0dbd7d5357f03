import { SIDES, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { pointAt, setPoint } from '../../analysis/contacts/paths.js';
import { zeros } from '../../analysis/contacts/series.js';
import { repeatCycle } from '../../analysis/contacts/timeline.js';
import { easeKnee, type KneePlan } from './knees.js';
import { footOffsets, type FootOffsets } from './offsets.js';
import { addNeededDrop, smoothDrop, spansOf } from './reach.js';

export type LegPlan = FootOffsets & KneePlan;

/** What to do to a clip, in leg lengths, on each of its own frames along its gait's timeline. Every target is within reach. */
export interface LockPlan extends Readonly<Record<Side, LegPlan>> {
  /** How far the pelvis is lowered. */
  readonly drop: Float64Array;
}

const MOST_GROWTH = 1.05;

export function planLock(gait: Gait, stretch: boolean): LockPlan {
  const { paths, period, rotation } = gait;
  const mostGrowth = stretch ? MOST_GROWTH : 1;
  const needed = zeros(paths.times.length);
  const legs = SIDES.map((side) => {
    const spans = spansOf(paths[side]);
    const foot = footOffsets(gait, side, spans);
    addNeededDrop(needed, paths, side, spans, foot, mostGrowth);
    return { side, foot, spans };
  });
  const drop = smoothDrop(paths.times, repeatCycle(needed, gait));
  const [left, right] = legs.map(({ side, foot, spans }) => {
    const { growth, unlocked } = easeKnee(gait, side, spans, foot, drop, mostGrowth);
    if (period && rotation)
      setPoint(foot.offset, 2 * period, quat.rotate(rotation, pointAt(foot.offset, period)));
    return { ...foot, growth: repeatCycle(growth, gait), unlocked: repeatCycle(unlocked, gait) };
  });
  return { left, right, drop: repeatCycle(drop, gait) };
}
