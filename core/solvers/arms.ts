import { OTHER_SIDE, traceArms, type ArmPose, type ArmPoses, type Arms } from '../analysis/hands.js';
import type { Track } from '../animation/clip.js';
import { rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { place, placeBones } from './place-bones.js';
import { soften, solveTwoBone } from './two-bone.js';

/**
 * Shares of an arm's length. Near straight, an elbow swings far for a small move of the hand, so a reach is eased from
 * `easy` and never passes `longest`. Nor does an arm fold past `shortest`. A clip's own poses may do all three.
 */
const REACH = { shortest: 0.3, easy: 0.93, longest: 0.985 };
/** Hands are pulled toward the body by at most this share of an arm. Further would make it another pose. */
const MOST_PULL = 0.5;
/** Each pass puts one hand and then the other within reach. They agree after a few, if they ever do. */
const PULL_PASSES = 12;

/** What is asked of the hands on one frame, in component space. */
export interface HandsGoal {
  readonly lead: Side;
  /** How far the off hand should move from the lead one. */
  readonly shift: Vec3;
  /** The off hand's new rotation is this times its old one. */
  readonly rotation: Quat;
  /** 0 to 1: how much of the shift the lead hand makes, by moving the other way. */
  readonly leadShare: number;
  /** 0 to 1: how far the lead hand goes along where the off hand cannot reach. */
  readonly firmness: number;
}

/** Where the wrists go. */
export interface HandsPlan extends Readonly<Record<Side, Vec3>> {
  /** How far both were pulled in, to be within reach. */
  readonly pull: number;
}

/** The wrists' places that meet the goal, or come as near to it as the arms allow. */
export function planHands(pose: ArmPoses, { lead, shift, leadShare, firmness }: HandsGoal): HandsPlan {
  const [leadArm, offArm] = [pose[lead], pose[OTHER_SIDE[lead]]];
  const leadWanted = vec3.addScaled(leadArm.wrist, shift, -leadShare);
  const offWanted = vec3.addScaled(offArm.wrist, shift, 1 - leadShare);
  const offEased = bringInReach(offArm, offWanted, REACH.easy);

  let pull = vec3.subtract(offEased, offWanted);
  for (let pass = 0; pass < PULL_PASSES; pass++) {
    pull = vec3.subtract(bringInReach(offArm, vec3.add(offWanted, pull)), offWanted);
    pull = vec3.subtract(bringInReach(leadArm, vec3.add(leadWanted, pull)), leadWanted);
  }
  const most = MOST_PULL * measureArm(leadArm);
  pull = vec3.scale(pull, (firmness * most) / Math.max(vec3.length(pull), most));

  const leadWrist = bringInReach(leadArm, vec3.add(leadWanted, pull));
  const offWrist = bringInReach(offArm, vec3.lerp(offEased, vec3.add(offWanted, pull), firmness));
  const [left, right] = lead === 'right' ? [offWrist, leadWrist] : [leadWrist, offWrist];
  return { left, right, pull: vec3.length(pull) };
}

function measureArm({ shoulder, elbow, wrist }: ArmPose): number {
  return vec3.distance(shoulder, elbow) + vec3.distance(elbow, wrist);
}

function bringInReach(arm: ArmPose, target: Vec3, easedFrom = REACH.longest): Vec3 {
  const [length, own] = [measureArm(arm), vec3.distance(arm.shoulder, arm.wrist)];
  const [start, longest] = [easedFrom, REACH.longest].map((share) => Math.max(share * length, own));
  const wanted = vec3.distance(arm.shoulder, target);
  const span = Math.max(soften(wanted, start, longest - start), Math.min(REACH.shortest * length, own));
  return wanted > 0 && span !== wanted ? vec3.lerp(arm.shoulder, target, span / wanted) : target;
}

/** Rotation tracks that meet a goal on each frame that has one. Each elbow keeps its plane, and no bone stretches. */
export function solveArms(
  playback: Playback,
  body: Body,
  arms: Arms,
  goalAt: (frame: number) => HandsGoal | undefined,
): Track[] {
  const bones = SIDES.map((side) => [arms[side].shoulder, arms[side].elbow, arms[side].wrist]);
  const placementsIn = (window: Playback, firstFrame: number): Map<number, Float64Array> => {
    const placements = new Map(bones.flat().map((bone) => [bone, window.component(bone).slice()]));
    const facings = SIDES.map((side) => findElbowFacing(body, arms[side]));
    traceArms(window, body, arms).forEach((pose, frame) => {
      const goal = goalAt(firstFrame + frame);
      if (!goal) return;
      const plan = planHands(pose, goal);
      SIDES.forEach((side, at) => {
        const { shoulder, elbow, wrist, rotation } = pose[side];
        const [upper, lower, hand] = bones[at].map((bone) => placements.get(bone)!);
        const facing = quat.rotate(rotationAt(upper, frame), facings[at]);
        const solved = solveTwoBone(
          { root: shoulder, middle: elbow, end: wrist, facing },
          { target: plan[side] },
        );
        place(upper, frame, shoulder, quat.multiply(solved.upperRotation, rotationAt(upper, frame)));
        place(lower, frame, solved.middle, quat.multiply(solved.lowerRotation, rotationAt(lower, frame)));
        place(
          hand,
          frame,
          solved.end,
          side === goal.lead ? rotation : quat.multiply(goal.rotation, rotation),
        );
      });
    });
    return placements;
  };
  return placeBones(playback, placementsIn, bones.flat());
}

/** The way that the elbow points, in the upper arm's space: as the reference pose bends it, or else backward. */
function findElbowFacing({ referencePose, forward }: Body, { shoulder, elbow, wrist }: Arms[Side]): Vec3 {
  const [from, middle, to] = [shoulder, elbow, wrist].map((bone) => referencePose[bone].translation);
  const line = vec3.subtract(to, from);
  const offLine = vec3.reject(vec3.subtract(middle, from), vec3.normalize(line));
  const facing = vec3.normalize(vec3.addScaled(offLine, forward, -0.03 * vec3.length(line)));
  return quat.rotate(quat.invert(referencePose[shoulder].rotation), facing);
}
