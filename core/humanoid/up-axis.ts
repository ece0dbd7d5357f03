import type { Rig, Space } from '../animation/take.js';
import { quantile, quantiles } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type BodyBones } from './body.js';
import {
  findTopBone,
  foldsBack,
  measureLegLength,
  midway,
  nearestAxis,
  type Pose,
  type Sample,
} from './pose.js';
import { findGround, hasArmsOut, measureRise, stands } from './reference-pose.js';
import { listBones } from './roles.js';

/** What a user may say of the up axis. */
export type UpChoice = Space['up'] | 'auto';

export const UP_AXES: Readonly<Record<Space['up'], Vec3>> = { x: vec3.X, y: vec3.Y, z: vec3.Z };

/** In leg lengths, for a body that lies on a floor: its hips' least height, and the range of its lowest joints. */
const LYING = { hips: 0.05, below: -0.08, above: 0.25 };
/** Poses stand along an axis if their mean direction has this cosine with it, with the ankles in this range of leg lengths. */
const STANDS_ALONG = { cosine: 0.85, lowest: -0.3, highest: 0.45 };

/**
 * The axis that the file states, unless the body stands along another: at rest on the origin, or in its motion.
 * A body that lies on the stated floor, hangs or swims contradicts nothing.
 */
export function findUpAxis(rig: Rig, rest: Pose, bones: BodyBones, samples: readonly Sample[]): Vec3 {
  const stated = UP_AXES[rig.space.up];
  if (samples.length === 0 && foldsBack(rest, bones)) return stated;
  const atRest: Sample[] = [(bone) => rest[bone]];
  const poses = samples.length > 0 ? samples : atRest;
  const legLength = measureLegLength(rest, bones);
  const liesOn = (some: readonly Sample[], up: Vec3): boolean => isLying(some, bones, up, legLength);

  const restUp = stands(rig, rest, bones) ? measureRise(rest, bones) : undefined;
  const isBuiltSo = restUp !== undefined && (hasArmsOut(rest, bones) || isBoundPose(rig, bones));
  const standsAtRest =
    restUp !== undefined &&
    (findGround(rest, bones, restUp).isGrounded
      ? isBuiltSo || !liesOn(atRest, stated)
      : isBuiltSo && liesOn(samples, restUp));
  const usual = standsAtRest ? restUp : stated;

  const rises = poses.map((pose) =>
    vec3.normalize(vec3.subtract(pose(findTopBone(bones)).translation, midway(pose, bones, 'ankle'))),
  );
  const rise = vec3.scale(rises.reduce(vec3.add), 1 / poses.length);
  const axis = nearestAxis(rise);
  if (vec3.dot(rise, axis) < STANDS_ALONG.cosine || liesOn(poses, usual)) return usual;
  const ankles = quantile(
    poses.map((pose) => vec3.dot(midway(pose, bones, 'ankle'), axis) / legLength),
    0.1,
  );
  const isOnFloor = ankles > STANDS_ALONG.lowest && ankles < STANDS_ALONG.highest;
  return isOnFloor || (isBuiltSo && axis === restUp) ? axis : usual;
}

/** What a user should know of an up axis that is not the file's own. */
export function explainUpAxis({ space }: Rig, up: Vec3): string[] {
  if (vec3.dot(up, UP_AXES[space.up]) > 0.5) return [];
  const at = up.findIndex((value) => value !== 0);
  return [
    `The rig stands along ${up[at] < 0 ? '-' : ''}${'XYZ'[at]}, so that was taken for up, though its file says ` +
      `${space.up.toUpperCase()}. If it is lying down or upside down, give --up ${space.up}.`,
  ];
}

function isBoundPose({ skeleton }: Rig, { hips }: BodyBones): boolean {
  return skeleton[hips].bind !== undefined;
}

/** Whether the floor through the origin carries both ends of the body, with nothing sunk into it. */
function isLying(poses: readonly Sample[], bones: BodyBones, up: Vec3, legLength: number): boolean {
  if (poses.length === 0) return false;
  const lower = SIDES.flatMap((side) =>
    listBones(bones.roles, `${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`, `${side}Toes`),
  );
  const arms = SIDES.flatMap((side) =>
    listBones(bones.roles, `${side}UpperArm`, `${side}LowerArm`, `${side}Hand`),
  );
  // A body that walks through the plane is near it for a moment only.
  const staysWithin = (joints: number[], least: number, most: number): boolean => {
    const heights = poses.map(
      (pose) => Math.min(...joints.map((bone) => vec3.dot(pose(bone).translation, up))) / legLength,
    );
    const [low, high] = quantiles(heights, [0.1, 0.9]);
    return low > least && high < most;
  };
  return (
    [[findTopBone(bones), ...arms], lower].every((joints) => staysWithin(joints, LYING.below, LYING.above)) &&
    staysWithin([bones.legs.left.hip, bones.legs.right.hip], LYING.hips, Infinity)
  );
}
