import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import { between } from '../../humanoid/pose.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { pointAt, setPoint } from '../../analysis/contacts/paths.js';
import { repeatCycle } from '../../analysis/contacts/timeline.js';
import { easeKnee, type KneePlan } from './knees.js';
import { planFootOffsets, type FootOffsets } from './offsets.js';
import { addNeededDrop, limitStretch, MAX_STRETCH, smoothDrop, measureSpans } from './reach.js';

export type LegPlan = FootOffsets & KneePlan;

/** What to do to a clip, in leg lengths, on each of its own frames along its gait's timeline. Every target is within reach. */
export interface LockPlan extends Readonly<Record<Side, LegPlan>> {
  /** How far the pelvis is lowered. */
  readonly drop: Float64Array;
}

/** How far to raise each foot on each frame of the legs, in leg lengths. */
export type Rises = Readonly<Record<Side, Float64Array>>;

interface PlanOptions {
  readonly mayStretch: boolean;
  /** The clip was just locked. Its feet are not levelled again, and its knees get no further allowance. */
  readonly isTouchUp: boolean;
  readonly rises?: Rises;
}

export function planLock(gait: Gait, body: Body, { mayStretch, isTouchUp, rises }: PlanOptions): LockPlan {
  const { paths, period, rotation } = gait;
  const needed = new Float64Array(paths.times.length);
  const legs = SIDES.map((side) => {
    const spans = measureSpans(paths[side]);
    const foot = planFootOffsets(gait, side, spans, isTouchUp, rises?.[side]);
    const maxStretch = limitStretch(spans, mayStretch ? MAX_STRETCH * measureLeg(body, side) : 0);
    addNeededDrop(needed, paths, side, spans, foot, maxStretch);
    return { side, foot, spans, maxStretch };
  });
  const drop = smoothDrop(paths.times, repeatCycle(needed, gait));
  const [left, right] = legs.map(({ side, foot, spans, maxStretch }) => {
    const { stretch, unlocked } = easeKnee(gait, side, spans, foot, drop, { maxStretch, isTouchUp });
    if (period && rotation)
      setPoint(foot.offset, 2 * period, quat.rotate(rotation, pointAt(foot.offset, period)));
    return { ...foot, stretch: repeatCycle(stretch, gait), unlocked: repeatCycle(unlocked, gait) };
  });
  return { left, right, drop: repeatCycle(drop, gait) };
}

/** One leg in the reference pose, in leg lengths. The two sides may differ. */
function measureLeg({ legs, referencePose, legLength }: Body, side: Side): number {
  const { hip, knee, ankle } = legs[side];
  return (
    (vec3.length(between(referencePose, hip, knee)) + vec3.length(between(referencePose, knee, ankle))) /
    legLength
  );
}
