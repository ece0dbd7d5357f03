import { emptyMotion, positionAt, rotationAt, type Motion } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import { SIDES, type Body } from '../../../../core/humanoid/body.js';
import { kneeFacing } from '../../../../core/humanoid/knee.js';
import * as quat from '../../../../core/math/quat.js';
import type { Quat } from '../../../../core/math/quat.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { place, placeBones } from '../../../../core/solvers/place-bones.js';
import { solveTwoBone } from '../../../../core/solvers/two-bone.js';
import { findIkGoal, type RigInfo } from './rig-info.js';

export interface Limb {
  /** Hip, knee and ankle, or shoulder, elbow and wrist. */
  readonly joints: readonly [number, number, number];
  /** The way that the knee or the elbow points in the reference pose. */
  readonly facing: Vec3;
}

export function listLimbs(body: Body, withArms: boolean): Limb[] {
  return SIDES.flatMap((side): Limb[] => {
    const { hip, knee, ankle } = body.legs[side];
    const { shoulder, elbow, wrist } = body.arms[side] ?? {};
    const leg: Limb = { joints: [hip, knee, ankle], facing: kneeFacing(body, side) };
    if (!withArms || shoulder === undefined || elbow === undefined || wrist === undefined) return [leg];
    return [leg, { joints: [shoulder, elbow, wrist], facing: vec3.scale(body.forward, -1) }];
  });
}

/** One frame as a game's IK leaves it: each foot and hand reaches for its IK bone, and takes that bone's rotation. */
export function solveInGame(pose: Playback, rig: RigInfo, withArms: boolean): Playback {
  const { body } = rig;
  if (!body) return pose;
  const position = (bone: number): Vec3 => positionAt(pose.component(bone), 0);
  const rotation = (bone: number): Quat => rotationAt(pose.component(bone), 0);
  const placements = new Map<number, Motion>();
  const put = (bone: number, newPosition: Vec3, newRotation: Quat): void => {
    placements.set(bone, emptyMotion(1));
    place(placements.get(bone)!, 0, newPosition, newRotation);
  };

  for (const {
    joints: [upper, lower, end],
    facing,
  } of listLimbs(body, withArms)) {
    const goal = findIkGoal(rig, end);
    if (goal === undefined) continue;
    const sinceReference = quat.multiply(rotation(upper), quat.invert(body.referencePose[upper].rotation));
    const chain = {
      root: position(upper),
      middle: position(lower),
      end: position(end),
      facing: quat.rotate(sinceReference, facing),
    };
    const solution = solveTwoBone(chain, { target: position(goal) });
    put(upper, chain.root, quat.multiply(solution.upperRotation, rotation(upper)));
    put(lower, solution.middle, quat.multiply(solution.lowerRotation, rotation(lower)));
    put(end, solution.end, rotation(goal));
  }
  return pose.with(placeBones(pose, () => placements));
}
