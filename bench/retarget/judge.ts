// Compares a retargeted clip with its source. three.js plays both, so that TakeForge's playback is not trusted.
import { MathUtils, Vector3 } from 'three';
import type { Take } from '../../core/animation/take.js';
import { bakeTimes } from '../../core/animation/timeline.js';
import { SIDES, type Body } from '../../core/humanoid/body.js';
import { labelContacts, LABELLINGS, measureSlide, playLegs } from '../foot-lock/judge.js';
import { playWithThree } from '../foot-lock/play.js';

export interface Character {
  readonly take: Take;
  readonly body: Body;
}

export type Limb = 'arms' | 'legs';

/** A limb's joints from the body outward, for each side that has all three. */
export function listJoints(body: Body, limb: Limb): (number[] | undefined)[] {
  return SIDES.map((side) => {
    const [arm, leg] = [body.arms[side], body.legs[side]];
    const joints = limb === 'arms' ? [arm?.shoulder, arm?.elbow, arm?.wrist] : [leg.hip, leg.knee, leg.ankle];
    return joints.every((joint) => joint !== undefined) ? joints : undefined;
  });
}

/** The angle between each upper and lower segment of a limb and the source's, on each of the result's frames. */
export function measureLimbErrors(source: Character, result: Character, limb: Limb): number[] {
  const times = bakeTimes(result.take.clip);
  const playDirections = ({ take, body }: Character, joints: number[]): Vector3[] => {
    const [left, up, forward] = [body.left, body.up, body.forward].map((axis) => new Vector3(...axis));
    const paths = playWithThree(take, joints, times);
    return [1, 2]
      .flatMap((joint) => paths[joint].map((point, frame) => point.clone().sub(paths[joint - 1][frame])))
      .map((segment) => new Vector3(segment.dot(left), segment.dot(up), segment.dot(forward)));
  };
  const [sourceJoints, resultJoints] = [source, result].map(({ body }) => listJoints(body, limb));
  return sourceJoints.flatMap((joints, side) => {
    if (!joints || !resultJoints[side]) return [];
    const wanted = playDirections(source, joints);
    return playDirections(result, resultJoints[side]).map((made, i) =>
      MathUtils.radToDeg(made.angleTo(wanted[i])),
    );
  });
}

/** The furthest that any bone gets from its place in the source, on a rig with the same bones. */
export function measureJointGapCm(source: Take, result: Take): number {
  const [times, bones] = [bakeTimes(result.clip), [...source.skeleton.keys()]];
  const [wanted, made] = [source, result].map((take) => playWithThree(take, bones, times).flat());
  return wanted.reduce((gap, point, i) => Math.max(gap, point.distanceTo(made[i])), 0);
}

/**
 * Labels the source's contacts by one of the plain rules, which know nothing of the contacts that were locked.
 * Returns what gives any result's slide over those frames, against a still ground and in cm/s for a leg of 85 cm,
 * or undefined if the rule finds no contact.
 */
export function judgeSlide(
  source: Character,
  rule: keyof typeof LABELLINGS,
): ((result: Character) => number) | undefined {
  const [times, still] = [bakeTimes(source.take.clip), new Vector3()];
  const [cmPerSecond, heightCm] = LABELLINGS[rule];
  const labels = labelContacts(playLegs(source.take, source.body, times), still, cmPerSecond, heightCm);
  if (labels.flat().length === 0) return undefined;
  return ({ take, body }) => {
    const legs = playLegs(take, body, times);
    return (measureSlide(legs, labels, still) * 85) / legs[0].legCm;
  };
}
