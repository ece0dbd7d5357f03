import type { Track } from '../../animation/clip.js';
import type { Playback } from '../../animation/playback.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { inPathSpace, tracePaths, type Paths } from '../../analysis/contacts/paths.js';
import { ease } from '../../analysis/contacts/series.js';
import { findTravelRoot, type RetargetRig } from './rig.js';
import { floorHeights, lowestSole, type Floor } from '../../analysis/floor.js';
import type { RetargetPlan } from './plan.js';
import { shiftedTrack, measureTravel } from './travel.js';

// Lengths here are leg lengths, as in the paths, which is what scales the travel.

/** Above this a foot is in the air, and no longer sets the height of the hips. */
const AIRBORNE = 0.25;
/** The feet begin to set the hips' height when the hips are `from` above the lower sole, and fully do `over` higher. */
const UPRIGHT = { from: 0.15, over: 0.25 };
/** A floor this near the source's root is the one that the root is on. */
const ROOT_ON_FLOOR = 0.5;

/** Translation tracks that carry the posed target along the source's travel, with its feet on its own ground. */
export function placeBody(
  plan: RetargetPlan,
  source: Playback,
  from: Paths,
  floor: Floor,
  posed: Playback,
): Track[] {
  const { body } = plan.target;
  const root = placeRoot(plan, source, posed);
  const rooted = posed.with(root);
  const to = tracePaths(rooted, body);
  const [sourceHome, targetHome] = [plan.source, plan.target].map(findTravelOrigin);
  // A target with the source's own proportions keeps the source's heights.
  const isAsItWas =
    plan.isSameBuild &&
    floor.source !== 'user' &&
    (body.referencePoseFrom === 'rebuilt' || Math.abs(floor.height - sourceHome[1]) < ROOT_ON_FLOOR);
  const floors = floorHeights(floor, from);
  const lift = isAsItWas ? undefined : measureLift(plan, from, floor.height, to);
  const shift = from.hips.map((values, axis) =>
    values.map((value, frame) => {
      const offset = axis === 1 && lift ? lift[frame] - floors[frame] : targetHome[axis] - sourceHome[axis];
      return value + offset - to.hips[axis][frame];
    }),
  );
  return [...root, shiftedTrack(rooted, body, body.hips, [shift[0], shift[1], shift[2]])];
}

function placeRoot({ source, target, drives }: RetargetPlan, from: Playback, posed: Playback): Track[] {
  const { root } = target.body;
  if (root === undefined || posed.tracksOn(root).length === 0 || !drives.has(root)) return [];
  const [wanted, own] = [
    measureTravel(from, source.body, drives.get(root)!.source),
    measureTravel(posed, target.body, root),
  ];
  wanted.forEach((values, axis) =>
    values.forEach((value, frame) => (values[frame] = value - own[axis][frame])),
  );
  return [shiftedTrack(posed, target.body, root, wanted)];
}

/** The point that travel is measured from, with its height above the reference pose's ground. */
function findTravelOrigin(rig: RetargetRig): Vec3 {
  const { body } = rig;
  const [left, up, forward] = inPathSpace(
    body,
    body.referencePose[findTravelRoot(rig) ?? -1]?.translation ?? vec3.ZERO,
  );
  return [left, up - body.ground / body.legLength, forward];
}

/**
 * How much higher than the source's the target's hips must be. In the air that is the difference between their
 * ankles' heights. On the ground it is whatever gives the lower sole the source's height, since a crouch or a
 * raised heel lifts each build differently.
 */
function measureLift({ source, target }: RetargetPlan, from: Paths, floor: number, to: Paths): Float64Array {
  const inAir = ankleHeight(target.body) - ankleHeight(source.body);
  const [wanted, own] = [lowestSole(from), lowestSole(to)];
  return wanted.map((sole, frame) => {
    const drop = from.hips[1][frame] - sole;
    const onGround = to.hips[1][frame] - own[frame] - drop;
    // The feet do not set the hips' height while the body lies on the floor or stands on its hands.
    const weight = ease(2 - (2 * (sole - floor)) / AIRBORNE) * ease((drop - UPRIGHT.from) / UPRIGHT.over);
    return weight * onGround + (1 - weight) * inAir * ease(drop);
  });
}

function ankleHeight({ referencePose, legs, up, ground, legLength }: Body): number {
  return (
    (Math.min(...SIDES.map((side) => vec3.dot(referencePose[legs[side].ankle].translation, up))) - ground) /
    legLength
  );
}
