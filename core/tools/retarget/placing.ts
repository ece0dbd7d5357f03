import type { Track } from '../../animation/clip.js';
import type { Playback } from '../../animation/playback.js';
import { addScaled, shifted, subtract } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { inPathSpace, tracePaths } from '../../analysis/contacts/paths.js';
import { findTravelRoot, type RetargetRig } from './rig.js';
import { floorHeights, type Floor } from '../../analysis/floor.js';
import { measureLift, steadyLift } from './heights.js';
import type { RetargetPlan } from './plan.js';
import type { Played, Source } from './source.js';
import { shiftedTrack, measureTravel } from './travel.js';

// Lengths here are leg lengths, as in the paths, which is what scales the travel.

/** A floor this near the source's root is the one that the root is on. */
const ROOT_ON_FLOOR = 0.5;

/** Translation tracks that carry the posed target along the source's travel, with its feet on its own ground. */
export function placeBody(
  plan: RetargetPlan,
  source: Source,
  { playback, paths: from }: Played,
  posed: Playback,
): Track[] {
  const { floor } = source;
  const { body } = plan.target;
  const root = placeRoot(plan, playback, posed);
  const rooted = posed.with(root);
  const to = tracePaths(rooted, body);
  const [sourceHome, targetHome] = [plan.source, plan.target].map(findTravelOrigin);
  const floors = floorHeights(floor, from);
  const lift = keepsHeights(plan, floor)
    ? undefined
    : steadyLift(measureLift(plan, from, floor.height, to), from.times, source);
  const shift = from.hips.map((values, axis) => {
    const wanted =
      axis === 1 && lift
        ? addScaled(values, subtract(lift, floors), 1)
        : shifted(values, targetHome[axis] - sourceHome[axis]);
    return subtract(wanted, to.hips[axis]);
  });
  return [...root, shiftedTrack(rooted, body, body.hips, [shift[0], shift[1], shift[2]])];
}

/** A target with the source's own proportions keeps the source's heights. */
export function keepsHeights({ isSameBuild, source, target }: RetargetPlan, floor: Floor): boolean {
  return (
    isSameBuild &&
    floor.source !== 'user' &&
    (target.body.referencePoseFrom === 'rebuilt' ||
      Math.abs(floor.height - findTravelOrigin(source)[1]) < ROOT_ON_FLOOR)
  );
}

function placeRoot({ source, target, drives }: RetargetPlan, from: Playback, posed: Playback): Track[] {
  const { root } = target.body;
  if (root === undefined || posed.tracksOn(root).length === 0 || !drives.has(root)) return [];
  const [wanted, own] = [
    measureTravel(from, source.body, drives.get(root)!.source),
    measureTravel(posed, target.body, root),
  ];
  wanted.forEach((values, axis) => values.set(subtract(values, own[axis])));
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
