import type { AnswerSource } from '../../schemas/generated/analysis-summary.js';
import { positionAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body } from '../humanoid/body.js';
import * as vec3 from '../math/vec3.js';
import { limbPaths, pointAt, tracePaths } from './contacts/paths.js';
import type { Thresholds } from './thresholds.js';

/** Whether a clip's first frame is a pose that was put in before the motion, as motion capture often has. */
export interface ReferenceFrame {
  readonly isPresent: boolean;
  readonly source: AnswerSource;
}

/** How many times longer the first step must be than the two after it. Hands move fast in real motion too. */
const JUMP_RATIO = { legs: 4, hands: 20 };

/** Looks for a jump between the first two frames that the next ones do not continue. */
export function detectReferenceFrame(playback: Playback, body: Body, thresholds: Thresholds): boolean {
  if (playback.times.length < 4) return false;
  const start = playback.window(0, 4);
  const isJump = (stepFrom: (frame: number) => number, least: number, ratio: number): boolean =>
    stepFrom(0) > least && stepFrom(0) > ratio * Math.max(stepFrom(1), stepFrom(2));

  const legs = limbPaths(tracePaths(start, body));
  const legStep = (frame: number): number =>
    Math.max(...legs.map((path) => vec3.distance(pointAt(path, frame), pointAt(path, frame + 1))));
  if (isJump(legStep, thresholds.referenceLegJump, JUMP_RATIO.legs)) return true;

  // A T pose before a standing start shows only in the arms.
  return SIDES.every((side) => {
    const wrist = body.arms[side]?.wrist;
    if (wrist === undefined) return false;
    const hand = start.component(wrist);
    const handStep = (frame: number): number =>
      vec3.distance(positionAt(hand, frame), positionAt(hand, frame + 1)) / body.legLength;
    return isJump(handStep, thresholds.referenceHandJump, JUMP_RATIO.hands);
  });
}
