import type { AnswerSource } from '../../schemas/generated/analysis-summary.js';
import { positionAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body } from '../humanoid/body.js';
import { toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { limbPaths, pointAt, tracePaths } from './contacts/paths.js';
import type { Thresholds } from './thresholds.js';

/** Whether a clip's first frame is a pose that was put in before the motion, as motion capture often has. */
export interface ReferenceFrame {
  readonly isPresent: boolean;
  readonly source: AnswerSource;
}

/** How many times longer the first step must be than the two after it. Hands move fast in real motion too. */
const JUMP_RATIO = { legs: 4, hands: 20 };

/** A reference pose bends its knees or elbows by at most this much more than the rig's own does. */
const EXTRA_BEND = toRadians(15);
/** In leg lengths. A clip whose limbs end this near to how they began is a cycle, and its first frame is part of it. */
const SAME_POSE = 0.01;

/**
 * Looks for straight limbs that jump between the first two frames, where the next ones do not continue the jump.
 * @param playback On whole frames: keys between them make the next steps look short.
 */
export function detectReferenceFrame(playback: Playback, body: Body, thresholds: Thresholds): boolean {
  if (playback.times.length < 4) return false;
  const [start, end] = [playback.window(0, 4), playback.window(playback.times.length - 1, 1)];
  const isJump = (stepFrom: (frame: number) => number, least: number, ratio: number): boolean =>
    stepFrom(0) > least && stepFrom(0) > ratio * Math.max(stepFrom(1), stepFrom(2));
  const isPosed = (limbs: readonly Limb[]): boolean =>
    limbs.every((limb) => isStraight(start, body, limb)) &&
    !limbs.every((limb) => comesBack(start, end, body, limb));

  const legs = limbPaths(tracePaths(start, body));
  const legStep = (frame: number): number =>
    Math.max(...legs.map((path) => vec3.distance(pointAt(path, frame), pointAt(path, frame + 1))));
  if (isJump(legStep, thresholds.referenceLegJump, JUMP_RATIO.legs))
    if (isPosed(SIDES.map((side) => body.legs[side]).map(({ hip, knee, ankle }) => [hip, knee, ankle])))
      return true;

  // A T pose before a standing start shows only in the arms.
  const arms = Object.values(body.arms).flatMap(({ shoulder, elbow = shoulder, wrist }): Limb[] =>
    wrist === undefined ? [] : [[shoulder, elbow, wrist]],
  );
  const jumps = ([, , wrist]: Limb): boolean => {
    const hand = start.component(wrist);
    const handStep = (frame: number): number =>
      vec3.distance(positionAt(hand, frame), positionAt(hand, frame + 1)) / body.legLength;
    return isJump(handStep, thresholds.referenceHandJump, JUMP_RATIO.hands);
  };
  return arms.length === 2 && arms.every(jumps) && isPosed(arms);
}

type Limb = readonly [upper: number, middle: number, end: number];

function isStraight(start: Playback, { referencePose }: Body, limb: Limb): boolean {
  const measureBend = ([a, b, c]: Vec3[]): number => vec3.angle(vec3.subtract(b, a), vec3.subtract(c, b));
  return (
    measureBend(limb.map((bone) => positionAt(start.component(bone), 0))) <
    measureBend(limb.map((bone) => referencePose[bone].translation)) + EXTRA_BEND
  );
}

function comesBack(start: Playback, end: Playback, { legLength }: Body, [upper, , tip]: Limb): boolean {
  const [first, last] = [start, end].map((pose) =>
    vec3.subtract(positionAt(pose.component(tip), 0), positionAt(pose.component(upper), 0)),
  );
  return vec3.distance(first, last) < SAME_POSE * legLength;
}
