import { emptyMotion, positionAt, rotationAt, type Motion } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import { SIDES } from '../../../../core/humanoid/body.js';
import * as quat from '../../../../core/math/quat.js';
import type { Quat } from '../../../../core/math/quat.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { kneeFacing } from '../../../../core/humanoid/knee.js';
import { place, placeBones } from '../../../../core/solvers/place-bones.js';
import { solveTwoBone } from '../../../../core/solvers/two-bone.js';
import { ikFootOf, type Cast } from './cast.js';

/** One frame as a game's leg IK leaves it: each foot reaches for its IK bone, and takes that bone's rotation. */
export function solvedInGame(pose: Playback, cast: Cast): Playback {
  const { body } = cast;
  if (!body) return pose;
  const position = (bone: number): Vec3 => positionAt(pose.component(bone), 0);
  const rotation = (bone: number): Quat => rotationAt(pose.component(bone), 0);
  const placements = new Map<number, Motion>();
  const put = (bone: number, at: Vec3, turned: Quat): void => {
    placements.set(bone, emptyMotion(1));
    place(placements.get(bone)!, 0, at, turned);
  };

  for (const side of SIDES) {
    const goal = ikFootOf(cast, side);
    if (goal === undefined) continue;
    const { hip, knee, ankle } = body.legs[side];
    const thighTurn = quat.multiply(rotation(hip), quat.invert(body.referencePose[hip].rotation));
    const facing = quat.rotate(thighTurn, kneeFacing(body, side));
    const limb = { root: position(hip), middle: position(knee), end: position(ankle), facing };
    const { middle, end, upperTurn, lowerTurn } = solveTwoBone(limb, { target: position(goal) });
    put(hip, limb.root, quat.multiply(upperTurn, rotation(hip)));
    put(knee, middle, quat.multiply(lowerTurn, rotation(knee)));
    put(ankle, end, rotation(goal));
  }
  return pose.with(placeBones(pose, () => placements));
}
