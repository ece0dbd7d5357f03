import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import { between } from '../../humanoid/pose.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { pointAt, setPoint } from '../../analysis/contacts/paths.js';
import { repeatCycle } from '../../analysis/contacts/timeline.js';
import { easeKnee, type KneePlan } from './knees.js';
import { planFootOffsets, type FootOffsets } from './offsets.js';
import { addNeededDrop, limitStretch, MAX_STRETCH, smoothDrop } from './reach.js';

type LegPlan = Pick<FootOffsets, 'offset'> & KneePlan;

/** What to do to a clip, in leg lengths, on each of its own frames along its gait's timeline. Every target is within reach. */
export interface LockPlan extends Readonly<Record<Side, LegPlan>> {
  /** How far the pelvis is lowered. */
  readonly drop: Float64Array;
}

/** How far to raise each foot on each frame of the legs, in leg lengths. */
export type Rises = Readonly<Record<Side, Float64Array>>;

/** How each foot must be moved to hold it, whether or not its leg can reach that far. */
export type FeetPlan = Readonly<Record<Side, FootOffsets>>;

export interface PlanOptions {
  readonly mayStretch: boolean;
  /** The clip was just locked. Its feet are not levelled again, and its knees get no further allowance. */
  readonly isTouchUp: boolean;
  readonly rises?: Rises;
}

export function planFeet(gait: Gait, { isTouchUp, rises }: PlanOptions): FeetPlan {
  const [left, right] = SIDES.map((side) => planFootOffsets(gait, side, isTouchUp, rises?.[side]));
  return { left, right };
}

/** It brings the offsets of `feet` within reach, in place. */
export function planLock(
  gait: Gait,
  body: Body,
  feet: FeetPlan,
  { mayStretch, isTouchUp }: PlanOptions,
): LockPlan {
  const { paths, period, rotation } = gait;
  const needed = new Float64Array(paths.times.length);
  const legs = SIDES.map((side) => {
    const foot = feet[side];
    const maxStretch = limitStretch(foot.spans, mayStretch ? MAX_STRETCH * measureLeg(body, side) : 0);
    addNeededDrop(needed, paths[side], foot, maxStretch);
    return { side, foot, maxStretch };
  });
  const drop = smoothDrop(paths.times, repeatCycle(needed, gait));
  const [left, right] = legs.map(({ side, foot, maxStretch }) => {
    const { stretch, unlocked } = easeKnee(gait, side, foot, drop, { maxStretch, isTouchUp });
    if (period && rotation)
      setPoint(foot.offset, 2 * period, quat.rotate(rotation, pointAt(foot.offset, period)));
    return {
      offset: foot.offset,
      stretch: repeatCycle(stretch, gait),
      unlocked: repeatCycle(unlocked, gait),
    };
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
