import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { Clip } from '../animation/clip.js';
import { restPose } from '../animation/playback.js';
import type { Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import { median } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Axes, Body, BodyBones } from './body.js';
import { findBodyBones } from './find-bones.js';
import { legLengthOf, midway, nearestAxis, samplePoses, topOf, type Pose, type Sample } from './pose.js';
import { rebuildStance } from './rebuild-stance.js';
import { notHumanoid } from './refusals.js';
import { mappedRoles } from './roles.js';
import { axesOf, bindPose, floorOf, isOnAllFours, placeBindPose, riseOf, setDown, stands } from './stance.js';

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
  const describer = known.get(key) ?? describerOf({ skeleton, space }, map);
  describers.set(skeleton, known.set(key, describer));
  return describer(rig.clip);
}

function describerOf(rig: Rig, map: BoneMap | undefined): Describer {
  const bones = findBodyBones(rig.skeleton, mappedRoles(rig.skeleton, map));
  const rest = restPose(rig);
  const legLength = legLengthOf(rest, bones);
  if (!(legLength > 0))
    throw notHumanoid('its legs have no length. Check the scale that it was exported with');
  const bind = bindPose(rig, rest, bones);
  if (isOnAllFours(bind ?? rest, bones))
    throw notHumanoid('it stands on four legs, a quadruped. Only bodies that stand on two are handled');

  const bodyIn = (stance: Pose, stanceFrom: Body['stanceFrom'], axes: Axes): Body => {
    const { ground, isGrounded } = floorOf(stance, bones, axes.up);
    return {
      ...bones,
      ...axes,
      stance,
      stanceFrom,
      legLength,
      ground,
      isGrounded: isGrounded && stanceFrom !== 'rebuilt',
    };
  };
  const restSample: Sample = (bone) => rest[bone];
  const restStands = stands(rig, rest, bones);
  const restAxes = restStands
    ? axesOf(rig, rest, bones, riseOf(rest, bones))
    : squareAxes(rig, rest, bones, upOf(rig, [restSample], bones, legLength));
  if (bind && stands(rig, bind, bones)) {
    const bindAxes = axesOf(rig, bind, bones, riseOf(bind, bones));
    // The heading of an action pose is the action's, so the bind pose's own is kept where it can be.
    const axes = !restStands && vec3.dot(bindAxes.up, restAxes.up) > 0.5 ? bindAxes : restAxes;
    const body = bodyIn(placeBindPose(rig, bind, bones, axes), 'bind', axes);
    return () => body;
  }
  if (restStands) {
    const body = bodyIn(rest, 'rest', restAxes);
    return () => body;
  }

  const rebuilt = new WeakMap<object, Body>();
  return (clip) => {
    let body = rebuilt.get(clip ?? rig);
    if (!body) {
      const samples = samplePoses(rig, clip);
      const axes =
        samples.length > 0 ? squareAxes(rig, rest, bones, upOf(rig, samples, bones, legLength)) : restAxes;
      body = bodyIn(
        setDown(rig, rebuildStance(rig, bind ?? rest, bones, axes, samples), bones, axes.up),
        'rebuilt',
        axes,
      );
      rebuilt.set(clip ?? rig, body);
    }
    return body;
  };
}

/** The format's up, unless the poses rise along another axis and are not simply lying on the format's floor. */
function upOf({ space }: Rig, poses: readonly Sample[], bones: BodyBones, legLength: number): Vec3 {
  const declared = { x: vec3.X, y: vec3.Y, z: vec3.Z }[space.up];
  const rises = poses.map((pose) =>
    vec3.normalize(vec3.subtract(pose(topOf(bones)).translation, midway(pose, bones, 'ankle'))),
  );
  const rise = vec3.scale(rises.reduce(vec3.add), 1 / poses.length);
  const axis = nearestAxis(rise);
  const heights = poses.map((pose) => vec3.dot(midway(pose, bones, 'hip'), declared) / legLength);
  const feet = median(poses.map((pose) => vec3.dot(midway(pose, bones, 'ankle'), axis))) / legLength;
  const isLying =
    median(heights) > 0.05 && median(heights) < 0.4 && Math.max(...heights) < 1.5 && Math.min(...heights) > 0;
  const standsOnOther = vec3.dot(rise, axis) > 0.85 && Math.abs(feet) < 0.4 && !isLying;
  return standsOnOther ? axis : declared;
}

/** Axes for a rig whose rest pose may face anywhere: the nearest to its heading, or the usual +X if it is not upright. */
function squareAxes(rig: Rig, rest: Pose, bones: BodyBones, up: Vec3): Axes {
  const { left, right } = bones.legs;
  const spine = vec3.subtract(rest[bones.spine[1] ?? topOf(bones)].translation, rest[bones.hips].translation);
  if (vec3.dot(vec3.normalize(spine), up) > 0.5) return axesOf(rig, rest, bones, up, 45);
  const squared = rest.with(left.hip, {
    ...rest[left.hip],
    translation: vec3.add(rest[right.hip].translation, vec3.X),
  });
  return axesOf(rig, squared, bones, up, 45);
}
