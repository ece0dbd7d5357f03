import type { Rig } from '../animation/take.js';
import { mean } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type BodyBones } from './body.js';
import { gatherBones } from './find-bones.js';
import type { Sample } from './pose.js';
import { ARM, FINGERS, LEG, type Role, type Roles } from './roles.js';

/** Sines of angles. Toes and a knee show the front beyond `toes` and `knee`. A rigger's hint of a bend is `slight`. */
const SHOWS_FRONT = { toes: 0.3, knee: 0.15, slight: 0.05 };
/** The line of the shoulders is against that of the hips if their cosine is below this. */
const AGAINST = -0.5;

/** Whether a pose leaves no doubt that the sides are as they are named. */
export function showsSides(rig: Rig, pose: Sample, bones: BodyBones): boolean {
  return measureToes(rig, [pose], bones) > SHOWS_FRONT.toes && compareGirdles([pose], bones) > 0;
}

/** The bones with each limb on the side that it is really on. Knees bend forward. Limbs that are `given` stay. */
export function correctSides(rig: Rig, poses: readonly Sample[], bones: BodyBones, given: Roles): BodyBones {
  const swapsLegs = !given.leftUpperLeg && areLegsSwapped(rig, poses, bones);
  const swapsArms = !given.leftUpperArm && compareGirdles(poses, bones) < AGAINST !== swapsLegs;
  if (!swapsLegs && !swapsArms) return bones;
  const roles: Partial<Record<Role, readonly number[]>> = { ...bones.roles };
  for (const part of [...(swapsLegs ? LEG : []), ...(swapsArms ? [...ARM, ...FINGERS] : [])]) {
    [roles[`left${part}`], roles[`right${part}`]] = [roles[`right${part}`] ?? [], roles[`left${part}`] ?? []];
  }
  const limbs = swapsLegs && swapsArms ? 'sides' : swapsLegs ? 'legs' : 'arms';
  const note =
    `The rig has its ${limbs} named backwards, going by the way that its knees and toes point, so left and right were swapped. ` +
    'To keep them as named, give them in a bone map (--map).';
  return gatherBones(rig.skeleton, roles, [...bones.notes, note]);
}

function areLegsSwapped(rig: Rig, poses: readonly Sample[], bones: BodyBones): boolean {
  const toes = measureToes(rig, poses, bones);
  // A bird's or a faun's knees bend backward above toes that point ahead.
  if (toes > SHOWS_FRONT.toes) return false;
  const knees = measureBend(rig, poses, bones, ['hip', 'knee', 'ankle']);
  if (Math.abs(knees) > SHOWS_FRONT.knee) return knees < 0;
  // Nearly every rig has its left at +X. That and a knee's slight bend are each weak, but they seldom both mislead.
  const isLeftUnusual = acrossHips(poses[0], bones)[0] < AGAINST;
  return toes < -SHOWS_FRONT.toes || (knees < -SHOWS_FRONT.slight && isLeftUnusual);
}

/** How far the feet point ahead of the shins, if the sides are as named. */
function measureToes(rig: Rig, poses: readonly Sample[], bones: BodyBones): number {
  return -measureBend(rig, poses, bones, ['knee', 'ankle', 'ball']);
}

/** The mean sine of a joint's bend. It is positive the way that a knee bends, if the sides are as named. */
function measureBend(
  { space }: Rig,
  poses: readonly Sample[],
  bones: BodyBones,
  joints: readonly ('hip' | 'knee' | 'ankle' | 'ball')[],
): number {
  let sum = 0;
  for (const side of SIDES) {
    const chain = joints.flatMap((joint) => bones.legs[side][joint] ?? []);
    if (chain.length < 3) return 0;
    for (const pose of poses) {
      const [a, b, c] = chain.map((bone) => pose(bone).translation);
      const hinge = vec3.cross(vec3.normalize(vec3.subtract(b, a)), vec3.normalize(vec3.subtract(c, b)));
      sum += vec3.dot(hinge, acrossHips(pose, bones));
    }
  }
  const [x, y, z] = poses[0](bones.legs.left.hip).scale;
  return ((space.handedness === 'right') === x * y * z > 0 ? sum : -sum) / (2 * poses.length);
}

/** The mean cosine between the line of the shoulders and that of the hips. 1 for a rig without both arms. */
function compareGirdles(poses: readonly Sample[], bones: BodyBones): number {
  const { left, right } = bones.arms;
  if (!left || !right) return 1;
  const cosines = poses.map((pose) => {
    const across = vec3.subtract(pose(left.shoulder).translation, pose(right.shoulder).translation);
    return vec3.dot(vec3.normalize(across), acrossHips(pose, bones));
  });
  return mean(cosines);
}

function acrossHips(pose: Sample, { legs }: BodyBones): Vec3 {
  return vec3.normalize(vec3.subtract(pose(legs.left.hip).translation, pose(legs.right.hip).translation));
}
