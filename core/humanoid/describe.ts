import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { Clip } from '../animation/clip.js';
import { restPose } from '../animation/playback.js';
import type { Skeleton } from '../animation/skeleton.js';
import type { Rig, Space } from '../animation/take.js';
import type { Body, BodyBones } from './body.js';
import { findBodyBones } from './find-bones.js';
import { joinRig, restoreBody } from './joined-rig.js';
import { measureBody, measureStandingBody } from './measure-body.js';
import { measureLegLength, samplePoses, type Sample } from './pose.js';
import { bindPose, isOnAllFours } from './reference-pose.js';
import { notHumanoid } from './refusals.js';
import { givenRoles } from './roles.js';
import { correctSides, showsSides } from './sides.js';
import type { UpChoice } from './up-axis.js';

type Describer = (clip: Clip | undefined) => Body;

/** For each skeleton, by space, map and up axis. */
const describers = new WeakMap<Skeleton, Map<string, Describer>>();

/**
 * Finds a humanoid's parts and measures it. The clip is read only where the rig itself leaves a doubt.
 * Throws `not-humanoid` with the cause, or `bone-map` where the map does not fit the rig.
 * @param stated The axis that the user says is up.
 */
export function describeBody(
  rig: Rig & { readonly clip?: Clip },
  map?: BoneMap,
  stated: UpChoice = 'auto',
): Body {
  const up = stated === 'auto' ? undefined : stated;
  const { skeleton, space } = rig;
  const known = describers.get(skeleton) ?? new Map<string, Describer>();
  const key = JSON.stringify([space, map, up]);
  const describer = known.get(key) ?? createDescriber({ skeleton, space }, map, up);
  describers.set(skeleton, known.set(key, describer));
  return describer(rig.clip);
}

function createDescriber(rig: Rig, map: BoneMap | undefined, up: Space['up'] | undefined): Describer {
  const joined = joinRig(rig, map);
  const describer = createTreeDescriber(
    joined?.rig ?? rig,
    map,
    up,
    (clip) => joined?.convertClip(clip) ?? clip,
  );
  return joined ? (clip) => restoreBody(describer(clip), joined) : describer;
}

function createTreeDescriber(
  rig: Rig,
  map: BoneMap | undefined,
  up: Space['up'] | undefined,
  convert: (clip: Clip) => Clip,
): Describer {
  const given = givenRoles(rig.skeleton, map);
  const named = findBodyBones(rig, given);
  const rest = restPose(rig);
  if (!(measureLegLength(rest, named) > 0))
    throw notHumanoid('its legs have no length. Check the scale that it was exported with');
  const bind = bindPose(rig, rest, named);
  if (isOnAllFours(bind ?? rest, named) && !isCrawling(rig, named))
    throw notHumanoid('it stands on four legs, a quadruped. Only bodies that stand on two are handled');

  const own: Sample = (bone) => (bind ?? rest)[bone];
  const areSidesSure = showsSides(rig, own, named);
  const standing = areSidesSure ? measureStandingBody({ rig, rest, bind, bones: named, up }) : undefined;
  if (standing) return () => standing;

  const known = new WeakMap<object, Body>();
  const standingBySides = new Map<string, Body | undefined>();
  const describe = (samples: Sample[]): Body => {
    const bones: BodyBones = areSidesSure
      ? named
      : correctSides(rig, samples.length > 0 ? samples : [own], named, given);
    const sides = bones.notes.join();
    if (!standingBySides.has(sides))
      standingBySides.set(sides, measureStandingBody({ rig, rest, bind, bones, up }));
    return standingBySides.get(sides) ?? measureBody({ rig, rest, bind, bones, up }, samples);
  };
  return (clip) => {
    if (!known.has(clip ?? rig)) known.set(clip ?? rig, describe(samplePoses(rig, clip && convert(clip))));
    return known.get(clip ?? rig)!;
  };
}

/** A person on hands and feet, in a file that has only the pose that it was saved in. No quadruped has thumbs and fingers. */
function isCrawling({ skeleton }: Rig, { hips, roles }: BodyBones): boolean {
  return !skeleton[hips].bind && [roles.leftThumb, roles.leftIndex].every((bones) => bones?.length);
}
