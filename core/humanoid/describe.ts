import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { Clip } from '../animation/clip.js';
import { restPose } from '../animation/playback.js';
import type { Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import { median, quantile } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Axes, Body, BodyBones } from './body.js';
import { findBodyBones } from './find-bones.js';
import {
  between,
  measureLegLength,
  midway,
  nearestAxis,
  samplePoses,
  findTopBone,
  type Pose,
  type Sample,
} from './pose.js';
import { rebuildReferencePose } from './rebuild-pose.js';
import { notHumanoid } from './refusals.js';
import { mappedRoles } from './roles.js';
import {
  measureAxes,
  bindPose,
  findGround,
  isOnAllFours,
  isUpright,
  rotatePoseTo,
  measureRise,
  setDown,
  stands,
} from './reference-pose.js';

/** In leg lengths: the hips of a body that lies on the floor are between these heights, and never above `most`. */
const LYING_HIPS = { low: 0.05, high: 0.4, most: 1.5 };
/** Poses stand along an axis if their mean direction has this cosine with it, with the feet this many leg lengths from 0. */
const STANDS_ALONG = { cosine: 0.85, feet: 0.6 };
/** Toes point backward if the cosine between them and forward is below this. */
const TOES_BACK_COSINE = -0.3;

type Describer = (clip: Clip | undefined) => Body;

/** For each skeleton, by space and map. */
const describers = new WeakMap<Skeleton, Map<string, Describer>>();

/**
 * Finds a humanoid's parts and measures it. The clip is read only where the rig has no standing pose of its own.
 * Throws `not-humanoid` with the cause, or `bone-map` where the map does not fit the rig.
 */
export function describeBody(rig: Rig & { readonly clip?: Clip }, map?: BoneMap): Body {
  const { skeleton, space } = rig;
  const known = describers.get(skeleton) ?? new Map<string, Describer>();
  const key = JSON.stringify([space, map]);
  const describer = known.get(key) ?? createDescriber({ skeleton, space }, map);
  describers.set(skeleton, known.set(key, describer));
  return describer(rig.clip);
}

function createDescriber(rig: Rig, map: BoneMap | undefined): Describer {
  const bones = findBodyBones(rig.skeleton, mappedRoles(rig.skeleton, map));
  const rest = restPose(rig);
  const legLength = measureLegLength(rest, bones);
  if (!(legLength > 0))
    throw notHumanoid('its legs have no length. Check the scale that it was exported with');
  const bind = bindPose(rig, rest, bones);
  if (isOnAllFours(bind ?? rest, bones))
    throw notHumanoid('it stands on four legs, a quadruped. Only bodies that stand on two are handled');

  const bodyIn = (
    referencePose: Pose,
    referencePoseFrom: Body['referencePoseFrom'],
    axes: Axes,
    isOwnFloor = true,
  ): Body => {
    const { ground, isGrounded } = findGround(referencePose, bones, axes.up);
    const forward = toesPointBack(referencePose, bones, axes)
      ? vec3.subtract(vec3.ZERO, axes.forward)
      : axes.forward;
    return {
      ...bones,
      ...axes,
      forward,
      referencePose,
      referencePoseFrom,
      legLength,
      ground,
      isGrounded: isGrounded && isOwnFloor,
    };
  };
  const restStands = stands(rig, rest, bones);
  const restAxes = restStands
    ? measureAxes(rig, rest, bones, measureRise(rest, bones))
    : squareAxes(rig, rest, bones, findUpAxis(rig, [(bone) => rest[bone]], bones, legLength));
  if (bind && stands(rig, bind, bones)) {
    const bindAxes = measureAxes(rig, bind, bones, measureRise(bind, bones));
    // The heading of an action pose is the action's, so the bind pose's own is kept where it can be.
    const axes = !restStands && vec3.dot(bindAxes.up, restAxes.up) > 0.5 ? bindAxes : restAxes;
    const body = bodyIn(rotatePoseTo(rig, bind, bones, axes), 'bind', axes);
    return () => body;
  }
  const atRest = restStands ? bodyIn(rest, 'rest', restAxes) : undefined;
  if (atRest?.isGrounded) return () => atRest;

  const withClip = (samples: Sample[]): Body => {
    const up = samples.length > 0 ? findUpAxis(rig, samples, bones, legLength, restAxes.up) : restAxes.up;
    const axes = atRest && vec3.dot(up, atRest.up) > 0.5 ? restAxes : squareAxes(rig, rest, bones, up);
    const onOrigin = (pose: Pose, from: Body['referencePoseFrom']): Body =>
      bodyIn(setDown(rig, pose, bones, up), from, axes, false);
    if (!atRest) return onOrigin(rebuildReferencePose(rig, bind ?? rest, bones, axes, samples), 'rebuilt');
    // A BVH rests with its hips on the origin, while its clip walks on the origin's floor, maybe on another up axis.
    if (axes !== restAxes) return onOrigin(rotatePoseTo(rig, rest, bones, axes), 'rebuilt');
    const feet = median(samples.map((pose) => vec3.dot(midway(pose, bones, 'ankle'), up)));
    const walksOnOrigin =
      samples.length > 0 && Math.abs(feet) < Math.abs(feet - atRest.ground) - 0.5 * legLength;
    return walksOnOrigin ? onOrigin(rest, 'rest') : atRest;
  };
  const known = new WeakMap<object, Body>();
  return (clip) => {
    if (!known.has(clip ?? rig)) known.set(clip ?? rig, withClip(samplePoses(rig, clip)));
    return known.get(clip ?? rig)!;
  };
}

/** The axis that the poses stand along, with their feet near its floor. Where they lie or tumble, it is `usual`. */
function findUpAxis(
  { space }: Rig,
  poses: readonly Sample[],
  bones: BodyBones,
  legLength: number,
  usual: Vec3 = { x: vec3.X, y: vec3.Y, z: vec3.Z }[space.up],
): Vec3 {
  const measureHeights = (joint: 'hip' | 'ankle', axis: Vec3): number[] =>
    poses.map((pose) => vec3.dot(midway(pose, bones, joint), axis) / legLength);
  const rises = poses.map((pose) =>
    vec3.normalize(vec3.subtract(pose(findTopBone(bones)).translation, midway(pose, bones, 'ankle'))),
  );
  const rise = vec3.scale(rises.reduce(vec3.add), 1 / poses.length);
  const axis = nearestAxis(rise);
  const hips = measureHeights('hip', usual);
  const isLying =
    median(hips) > LYING_HIPS.low &&
    median(hips) < LYING_HIPS.high &&
    Math.max(...hips) < LYING_HIPS.most &&
    Math.min(...hips) > 0;
  const isNearFloor = Math.abs(quantile(measureHeights('ankle', axis), 0.1)) < STANDS_ALONG.feet;
  return vec3.dot(rise, axis) > STANDS_ALONG.cosine && isNearFloor && !isLying ? axis : usual;
}

/** On a rig whose sides are misnamed, only the feet tell the front from the back. */
function toesPointBack(referencePose: Pose, { legs }: BodyBones, { forward }: Axes): boolean {
  return Object.values(legs).every(
    ({ ankle, ball }) =>
      ball !== undefined &&
      vec3.dot(vec3.normalize(between(referencePose, ankle, ball)), forward) < TOES_BACK_COSINE,
  );
}

/**
 * Axes for a rig that does not stand at rest. A symmetric rest pose shows which way the rig faces. An action pose
 * faces wherever its clip began, so it gets the usual +X as its left, and all clips of a library agree.
 */
function squareAxes(rig: Rig, rest: Pose, bones: BodyBones, up: Vec3): Axes {
  const { left, right } = bones.legs;
  const own = measureAxes(rig, rest, bones, up, 45);
  const pairs = [
    [left.knee, right.knee],
    [left.ankle, right.ankle],
    [bones.arms.left?.wrist, bones.arms.right?.wrist],
  ];
  if (isUpright(rest, bones, own, pairs)) return own;
  const squared = rest.with(left.hip, {
    ...rest[left.hip],
    translation: vec3.add(rest[right.hip].translation, vec3.X),
  });
  return measureAxes(rig, squared, bones, up, 45);
}
