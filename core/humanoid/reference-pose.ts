import { restPose } from '../animation/playback.js';
import type { Rig } from '../animation/take.js';
import * as quat from '../math/quat.js';
import { toRadians } from '../math/scalar.js';
import { compose, relativePoint, type Transform } from '../math/transform.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type Axes, type BodyBones } from './body.js';
import {
  aim,
  between,
  footJoints,
  measureLegLength,
  midway,
  moveBranch,
  nearestAxis,
  findTopBone,
  measureTrunk,
  type Pose,
} from './pose.js';
import { OUTWARD } from './side.js';

/** In leg lengths: how far two joints may be from mirroring each other. */
const MIRROR_SLACK = 0.04;
/** In degrees, for a pose that stands: the most that the trunk and a leg lean and a knee bends. */
const STANDING = { trunk: 25, leg: 16, knee: 50 };
/** The most that the arms of an A pose hang below level. */
const ARMS_OUT_DEGREES = 62;
/** For a quadruped: the most degrees that legs, arms and trunk are off square, and the most leg lengths that its hands are raised. */
const ALL_FOURS = { legs: 30, arms: 40, trunk: 35, hands: 0.4 };
/** In leg lengths: how far a sole is below the foot's lowest joint, usually and at most, with a ball joint and without. */
const SOLE_DEPTH = { belowBall: [0.015, 0.15], belowAnkle: [0.09, 0.45] };
/** In leg lengths: how far that joint may be under the floor. */
const JOINT_UNDER_FLOOR = 0.03;

/** In leg lengths: how far two ankles on one floor may differ in height. */
const LEVEL_FEET = 0.01;

/** The axis along which a pose rises from its feet. */
export function measureRise(pose: Pose, bones: BodyBones): Vec3 {
  const feet = midway((bone) => pose[bone], bones, 'ankle');
  return nearestAxis(vec3.subtract(pose[findTopBone(bones)].translation, feet));
}

/** A body's axes, given its up. A rig that is nearly square to an axis is meant to face along it. */
export function measureAxes(
  { space }: Rig,
  pose: Pose,
  { legs }: BodyBones,
  up: Vec3,
  slackDegrees = 5,
): Axes {
  const across = vec3.normalize(
    vec3.reject(between(pose, legs.right.hip, legs.left.hip), up),
    vec3.perpendicular(up),
  );
  const left =
    vec3.angle(across, nearestAxis(across)) <= toRadians(slackDegrees) ? nearestAxis(across) : across;
  const [x, y, z] = pose[legs.left.hip].scale;
  const isMirrored = x * y * z < 0;
  return {
    up,
    left,
    forward: (space.handedness === 'right') !== isMirrored ? vec3.cross(left, up) : vec3.cross(up, left),
  };
}

/** Whether the trunk is upright and each of the `pairs` of joints is its own mirror image. */
export function isUpright(
  pose: Pose,
  bones: BodyBones,
  { up, left }: Axes,
  pairs: (number | undefined)[][],
): boolean {
  const slack = MIRROR_SLACK * measureLegLength(pose, bones);
  const trunk = measureTrunk(pose, bones);
  const isMirrored = ([a, b]: (number | undefined)[]): boolean =>
    a === undefined || b === undefined || vec3.length(vec3.reject(between(pose, a, b), left)) < slack;
  const isErect = bones.spine.length === 0 || vec3.angle(trunk, up) < toRadians(STANDING.trunk);
  return isErect && Math.abs(vec3.dot(trunk, left)) < slack && pairs.every(isMirrored);
}

/** Whether a pose stands square on two nearly straight legs, its feet side by side. */
export function stands(rig: Rig, pose: Pose, bones: BodyBones): boolean {
  const axes = measureAxes(rig, pose, bones, measureRise(pose, bones));
  const { left, right } = bones.legs;
  const pairs = (['hip', 'knee', 'ankle', 'ball'] as const).map((joint) => [left[joint], right[joint]]);
  return (
    isUpright(pose, bones, axes, pairs) &&
    SIDES.every((side) => {
      const { hip, knee, ankle } = bones.legs[side];
      return (
        vec3.angle(between(pose, ankle, hip), axes.up) < toRadians(STANDING.leg) &&
        vec3.angle(between(pose, hip, knee), between(pose, knee, ankle)) < toRadians(STANDING.knee)
      );
    })
  );
}

/** Whether both arms are held away from the body's sides, as in a T or an A pose. */
export function hasArmsOut(pose: Pose, { legs, arms }: BodyBones): boolean {
  const left = between(pose, legs.right.hip, legs.left.hip);
  return SIDES.every((side) => {
    const { shoulder, elbow, wrist = elbow } = arms[side] ?? {};
    if (shoulder === undefined || wrist === undefined) return false;
    const outward = vec3.scale(left, OUTWARD[side]);
    return vec3.angle(between(pose, shoulder, wrist), outward) < toRadians(ARMS_OUT_DEGREES);
  });
}

/** Whether the trunk lies across four limbs that all reach down to one floor. */
export function isOnAllFours(pose: Pose, bones: BodyBones): boolean {
  const down = between(pose, bones.legs.left.hip, bones.legs.left.ankle);
  const size = measureLegLength(pose, bones);
  return SIDES.every((side) => {
    const { hip, ankle } = bones.legs[side];
    const { shoulder, wrist } = bones.arms[side] ?? {};
    if (shoulder === undefined || wrist === undefined) return false;
    return (
      vec3.angle(between(pose, hip, ankle), down) < toRadians(ALL_FOURS.legs) &&
      vec3.angle(between(pose, shoulder, wrist), down) < toRadians(ALL_FOURS.arms) &&
      Math.abs(vec3.angle(between(pose, hip, shoulder), down) - Math.PI / 2) < toRadians(ALL_FOURS.trunk) &&
      vec3.dot(between(pose, ankle, wrist), vec3.normalize(down)) > -ALL_FOURS.hands * size
    );
  });
}

/** The floor under a standing pose: the origin's level if the feet are on that, else just below their joints. */
export function findGround(pose: Pose, bones: BodyBones, up: Vec3): { ground: number; isGrounded: boolean } {
  const { lowest, usual, highest } = estimateSoleHeights(pose, bones, up);
  const isGrounded = lowest < 0 && highest > 0;
  return { ground: isGrounded ? 0 : usual, isGrounded };
}

/**
 * The pose that the skin was bound in, at the rest pose's size but still in the mesh's own axes. Undefined
 * where there is none, where it is the rest pose, or where it belongs to bones that have since been changed.
 */
export function bindPose({ skeleton }: Rig, rest: Pose, bones: BodyBones): Pose | undefined {
  const { skin } = skeleton[bones.legs.left.hip];
  const bound = skeleton.map((bone) => (bone.skin === skin ? bone.bind : undefined));
  const legs = SIDES.flatMap((side) => [bones.legs[side].hip, bones.legs[side].knee, bones.legs[side].ankle]);
  if (![bones.hips, ...legs].every((bone) => bound[bone])) return undefined;

  const raw = bound.map((transform, bone) => transform ?? rest[bone]);
  const size = measureLegLength(rest, bones) / measureLegLength(raw, bones);
  const pose: Transform[] = [];
  const isBelowHips: boolean[] = [];
  skeleton.forEach(({ parent, rest: local }, bone) => {
    isBelowHips[bone] = bone === bones.hips || isBelowHips[parent];
    if (!isBelowHips[bone]) pose[bone] = rest[bone];
    else if (!bound[bone]) pose[bone] = compose(pose[parent], local);
    else
      pose[bone] = {
        ...raw[bone],
        translation: vec3.scale(raw[bone].translation, size),
        scale: rest[bone].scale,
      };
  });
  const fits = legs.every((bone) => {
    const { parent, rest: local } = skeleton[bone];
    const offset = relativePoint(pose[parent], pose[bone].translation);
    return vec3.distance(offset, local.translation) <= 0.1 * vec3.length(local.translation);
  });
  const differs = skeleton.some(({ parent, rest: local }, bone) => {
    if (!isBelowHips[parent]) return false;
    return quat.angle(compose(pose[parent], local).rotation, pose[bone].rotation) > 1e-3;
  });
  return fits && differs ? pose : undefined;
}

/** A standing pose rotated about the origin to `axes`. If that is not on its floor, it is set down there. */
export function rotatePoseTo(rig: Rig, standing: Pose, bones: BodyBones, axes: Axes): Pose {
  const pose = [...standing];
  const own = measureAxes(rig, pose, bones, measureRise(pose, bones));
  const rotation = aim(own.up, axes.up, own.left, axes.left);
  const { translation } = pose[bones.hips];
  moveBranch(
    rig.skeleton,
    pose,
    bones.hips,
    rotation,
    vec3.subtract(quat.rotate(rotation, translation), translation),
  );
  return findGround(pose, bones, axes.up).isGrounded ? pose : setDown(rig, pose, bones, axes.up);
}

/** The pose moved to stand on the origin. */
export function setDown(rig: Rig, standing: Pose, bones: BodyBones, up: Vec3): Pose {
  const { skeleton } = rig;
  const [pose, rest] = [[...standing], restPose(rig)];
  // A rig without toes may have its ankle joints right on the soles, which shows if both rest on the floor.
  const [own, atRest] = [pose, rest].map((each) => estimateSoleHeights(each, bones, up));
  const ankles = between(rest, bones.legs.left.ankle, bones.legs.right.ankle);
  const isOnFloor =
    atRest.highest > 0 && Math.abs(vec3.dot(ankles, up)) < LEVEL_FEET * measureLegLength(pose, bones);
  const sole = own.usual - (isOnFloor && bones.legs.left.ball === undefined ? Math.min(0, atRest.usual) : 0);
  const overhead = vec3.reject(
    midway((bone) => pose[bone], bones, 'hip'),
    up,
  );
  const under = vec3.addScaled(overhead, up, sole);
  moveBranch(skeleton, pose, bones.hips, quat.IDENTITY, vec3.scale(under, -1));
  return pose;
}

/** The heights at which the soles may be, judged from the lowest joint of the feet. */
function estimateSoleHeights(
  pose: Pose,
  bones: BodyBones,
  up: Vec3,
): Record<'lowest' | 'usual' | 'highest', number> {
  const size = measureLegLength(pose, bones);
  const joint = Math.min(...footJoints(bones).map((bone) => vec3.dot(pose[bone].translation, up)));
  const [usual, thickest] = bones.legs.left.ball === undefined ? SOLE_DEPTH.belowAnkle : SOLE_DEPTH.belowBall;
  return {
    lowest: joint - thickest * size,
    usual: joint - usual * size,
    highest: joint + JOINT_UNDER_FLOOR * size,
  };
}
