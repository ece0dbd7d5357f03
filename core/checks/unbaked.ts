import { isMoving } from '../animation/clip.js';
import { agree } from '../animation/gaps.js';
import { Playback } from '../animation/playback.js';
import { commonAncestor, isWithin, lineage } from '../animation/skeleton.js';
import { SIDES, type Side } from '../humanoid/body.js';
import { labelBones, says } from '../humanoid/names.js';
import { findControls } from '../humanoid/parts.js';
import * as vec3 from '../math/vec3.js';
import {
  findEpisodes,
  inCm,
  mergeEpisodes,
  measureFrames,
  spoken,
  type Episode,
  type Fault,
} from './fault.js';
import { isGameIkBone, trackOffset } from './parts.js';
import type { ClipContext, Humanoid } from './context.js';

/** In body sizes: how far a control must move, and how near to a limb's end it must start to be driving it. */
const [MOVES, ON_LIMB] = [0.05, 0.1];
/** A limb whose bones are this near their rest rotations was never posed. */
const AT_REST_DEGREES = 0.5;
const WORDS = {
  leg: ['leg', 'foot', 'ankle', 'heel', 'toe', 'shin', 'calf'],
  arm: ['arm', 'hand', 'wrist', 'forearm'],
};

export function findUnbakedLimbs(context: Humanoid<ClipContext>): Fault[] {
  const controls = findControls(context);
  return SIDES.flatMap((side) => {
    const { hip, ankle } = context.body.legs[side];
    const { shoulder, wrist } = context.body.arms[side] ?? {};
    return [
      ...unbaked(context, controls, side, 'leg', hip, ankle),
      ...(shoulder === undefined || wrist === undefined
        ? []
        : unbaked(context, controls, side, 'arm', shoulder, wrist)),
    ];
  });
}

function unbaked(
  context: Humanoid<ClipContext>,
  controls: readonly number[],
  side: Side,
  limb: keyof typeof WORDS,
  top: number,
  end: number,
): Fault[] {
  const { skeleton, space, take, playback, sizeCm } = context;
  const bones = lineage(skeleton, skeleton[end].parent).filter((bone) => isWithin(skeleton, bone, top));
  if (bones.some((bone) => playback.tracksOn(bone).some(isMoving))) return [];
  const [start, rest] = [playback.window(0, 1), Playback.atRest(take)];
  const isAtRest = bones.every((bone) =>
    agree(start.local(bone), rest.local(bone), Infinity, AT_REST_DEGREES),
  );
  const labels = labelBones(skeleton);

  const moved = controls.flatMap((control) => {
    if (labels[control].side !== side || !says(labels[control], ...WORDS[limb])) return [];
    // One hand's IK bone may merely ride on the other's.
    const keyed = lineage(skeleton, control).filter((bone) => playback.tracksOn(bone).some(isMoving));
    if (!keyed.some((bone) => labels[bone].side === side)) return [];
    // A still limb that is not at rest was baked in that pose, unless the exporter froze it where its control began.
    const startsOnLimb =
      vec3.length(trackOffset(start, control, end)(0)) * space.cmPerUnit < ON_LIMB * sizeCm;
    if (!isAtRest && (!startsOnLimb || isGameIkBone(context, control))) return [];
    const own = departure(context, control, commonAncestor(skeleton, control, end));
    return own && departure(context, control, end) ? [{ control, ...own }] : [];
  });
  if (moved.length === 0) return [];
  const { control, seconds, peak } = moved.reduce((a, b) => (b.peak > a.peak ? b : a));
  const measured = inCm(peak);
  const sentence = `moves ${spoken(measured)}, but its ${limb} has no keys that move ${skeleton[top].name} or ${skeleton[bones[0]].name}. Bake the animation, and export it again.`;
  return [{ code: 'export-unbaked', bone: control, seconds, measured, says: sentence }];
}

/** The frames on which a control is away from where it began, as another bone sees it. */
function departure(
  { playback, space, sizeCm }: Humanoid<ClipContext>,
  control: number,
  from: number,
): Episode | undefined {
  const begin = trackOffset(playback.window(0, 1), control, from)(0);
  const cm = measureFrames(playback, (window) => {
    const offsetAt = trackOffset(window, control, from);
    return (frame) => vec3.distance(offsetAt(frame), begin) * space.cmPerUnit;
  });
  return mergeEpisodes(findEpisodes(playback.times, cm, MOVES * sizeCm));
}
