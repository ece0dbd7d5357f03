import { isMoving } from '../animation/clip.js';
import { Playback } from '../animation/playback.js';
import { lineage } from '../animation/skeleton.js';
import { SIDES } from '../humanoid/body.js';
import { labelBones } from '../humanoid/names.js';
import { findBodyChain, findControls, findHand } from '../humanoid/parts.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { findEpisodes, inCm, joined, findPeak, measureFrames, spoken, type Fault } from './fault.js';
import { trackOffset } from './parts.js';
import type { ClipContext, Humanoid } from './context.js';

/** In body sizes: how far a prop may shift in its grip, and how near a bone must be to be carrying it. */
const [DRIFT, REACH] = [0.05, 0.3];
/** In body sizes. A prop that never comes this near to its place at rest is not being held another way. */
const OWN_GRIP = 0.15;
const PROP =
  /^(props?|item|tool|attach(ment)?|socket|holster|sheath|quiver|backpack|torch|gun|rifle|pistol|sword|shield|axe|bow|staff|spear|knife|dagger)$|weapon|slot$/;
/** Bones that move about near a carrier and are no prop: flesh, clothes, and markers for the game. */
const NO_PROP =
  /^(palm|metacarpal|wrist|spine|clavicle|scapula|pelvis|breast|belly|tail|wing|hair|cape|skirt|cloth|helper|corrective|mass|com|cog|camera|target|interaction|footsteps)$/;

type Subject = Humanoid<ClipContext>;

interface Grip {
  readonly carrier: number;
  /** Where the prop belongs, from the carrier and along its axes. */
  readonly offset: Vec3;
}

export function findAttachmentDrift(subject: Subject): Fault[] {
  const { skeleton, body, space, playback, sizeCm } = subject;
  const hands = SIDES.flatMap((side) => body.arms[side]?.wrist ?? []).flatMap((wrist) => [
    findHand(skeleton, wrist),
    wrist,
  ]);
  const carriers = [...new Set([...hands, ...body.spine, body.hips])];
  const frame = findBodyChain(skeleton, body);
  const notProps = new Set([...frame, ...carriers, ...findControls(subject)]);
  const labels = labelBones(skeleton);
  const drifting = new Set<number>();

  return skeleton.flatMap(({ kind, parent }, bone): Fault[] => {
    if (drifting.has(parent)) drifting.add(bone);
    const label = labels[bone];
    if (notProps.has(bone) || drifting.has(bone) || kind === 'object' || label.isTwist || label.isEnd)
      return [];
    const isNamed = label.words.some((word) => PROP.test(word));
    if (!isNamed && label.words.some((word) => NO_PROP.test(word))) return [];
    const keys = playback.tracksOn(bone).find(({ channel }) => channel === 'translation');
    const slides = keys !== undefined && isMoving(keys);
    const holder = lineage(skeleton, parent).find((above) => frame.has(above) || carriers.includes(above));
    const isOnBody = holder !== undefined && lineage(skeleton, holder).includes(body.hips);
    const isProp = isNamed || kind === 'mesh' || carriers.includes(parent);
    const grip = isOnBody
      ? isProp && keys && parentGrip(subject, bone, holder)
      : (isNamed || (slides && !label.side)) && nearestGrip(subject, bone, carriers, slides, isNamed);
    if (!grip) return [];

    const gapsCm = gapsOf(playback, bone, grip).map((gap) => gap * space.cmPerUnit);
    const episode = joined(findEpisodes(playback.times, gapsCm, DRIFT * sizeCm));
    if (!episode) return [];
    drifting.add(bone);
    const measured = inCm(episode.peak);
    const sentence = `leaves its place on ${skeleton[grip.carrier].name} by ${spoken(measured)}.`;
    return [{ code: 'attachment-drift', bone, seconds: episode.seconds, measured, says: sentence }];
  });
}

/** A clip may hold a prop in a grip of its own, so its place is the nearest that it gets to the rest pose's. */
function parentGrip({ take, playback, space, sizeCm }: Subject, prop: number, carrier: number): Grip {
  const atRest = { carrier, offset: trackOffset(Playback.atRest(take), prop, carrier)(0) };
  const gaps = gapsOf(playback, prop, atRest);
  const nearest = findPeak(gaps.map((gap) => -gap));
  if (gaps[nearest] * space.cmPerUnit > OWN_GRIP * sizeCm) return atRest;
  return { carrier, offset: trackOffset(playback.window(nearest, 1), prop, carrier)(0) };
}

/**
 * A prop that hangs from the root is carried only by its keys. Its carrier is the bone in reach that it keeps
 * with for longest, from the first frame or, if it is named as a prop, from the rest pose.
 */
function nearestGrip(
  subject: Subject,
  prop: number,
  carriers: readonly number[],
  slides: boolean,
  isNamed: boolean,
): Grip | undefined {
  const { take, playback, sizeCm, space } = subject;
  const size = sizeCm / space.cmPerUnit;
  const inReach = (pose: Playback): Grip[] =>
    carriers
      .map((carrier) => ({ carrier, offset: trackOffset(pose, prop, carrier)(0) }))
      .filter(({ offset }) => vec3.length(offset) < REACH * size)
      .sort((a, b) => vec3.length(a.offset) - vec3.length(b.offset));
  const grips = [
    ...(slides ? inReach(playback.window(0, 1)) : []),
    ...(isNamed ? inReach(Playback.atRest(take)) : []),
  ];
  const held = grips.map((grip) => gapsOf(playback, prop, grip).filter((gap) => gap < DRIFT * size).length);
  const best = findPeak(Float64Array.from(held));
  return isNamed || held[best] > 0.1 * playback.times.length ? grips[best] : undefined;
}

function gapsOf(playback: Playback, prop: number, { carrier, offset }: Grip): Float64Array {
  return measureFrames(playback, (stretch) => {
    const offsetAt = trackOffset(stretch, prop, carrier);
    return (frame) => vec3.distance(offsetAt(frame), offset);
  });
}
