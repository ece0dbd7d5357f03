import { restPose } from '../../core/animation/playback.js';
import { Reparenting } from '../../core/animation/reparent.js';
import type { Rig } from '../../core/animation/take.js';
import { SIDES, type Body } from '../../core/humanoid/body.js';
import { joinRig } from '../../core/humanoid/joined-rig.js';
import { moveBranch } from '../../core/humanoid/pose.js';
import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import { IDENTITY, relative } from '../../core/math/transform.js';
import type * as vec3 from '../../core/math/vec3.js';

/** The same body at rest in another pose, with every bone's own axes rotated at random. */
export function reposed(rig: Rig, body: Body, seed: number): Rig {
  // The published figures for re-posed rigs, and the tests that name a seed, depend on this sequence.
  let state = seed * 7919 + 1;
  const random = (): number => (state = (state * 48271) % 2147483647) / 1073741823.5 - 1;
  const standing = body.referencePoseFrom === 'rest' ? restPose(rig) : body.referencePose;
  // A foot that hangs from the root must go with its leg, or the shin changes length and the body is another.
  const joined = joinRig(rig) ?? new Reparenting(rig, new Map());
  const pose = standing.map((_, bone) => standing[joined.restoreBone(bone)]);
  const rotate = (bone: number | undefined, axis: vec3.Vec3, degrees: number): void => {
    if (bone !== undefined)
      moveBranch(
        joined.rig.skeleton,
        pose,
        joined.convertBone(bone),
        quat.fromAxisAngle(axis, toRadians(degrees)),
      );
  };
  const [clavicle, arm, elbow, wrist, leg, spine] = [10, 50, 40, 30, 25, 10].map((most) => most * random());
  rotate(body.spine[0], body.left, spine);
  for (const side of SIDES) {
    const sense = side === 'left' ? 1 : -1;
    rotate(body.arms[side]?.clavicle, body.forward, sense * clavicle);
    rotate(body.arms[side]?.shoulder, body.forward, sense * arm);
    rotate(body.arms[side]?.elbow, body.up, -sense * Math.abs(elbow));
    rotate(body.arms[side]?.wrist, body.forward, sense * wrist);
    rotate(body.legs[side].hip, body.forward, sense * Math.abs(leg));
  }
  const rotated = pose.map((_, bone) => ({
    ...pose[joined.convertBone(bone)],
    rotation: quat.normalize([random(), random(), random(), random()]),
  }));
  const skeleton = rig.skeleton.map((bone, at) => ({
    ...bone,
    bind: undefined,
    rest: relative(rotated[bone.parent] ?? IDENTITY, rotated[at]),
  }));
  return { space: rig.space, skeleton };
}
