import { isMoving } from '../animation/clip.js';
import { Playback } from '../animation/playback.js';
import { lineage } from '../animation/skeleton.js';
import { SIDES } from '../humanoid/body.js';
import { labelBones } from '../humanoid/names.js';
import { findBodyChain, findControls, findHand } from '../humanoid/parts.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { findEpisodes, inCm, mergeEpisodes, findPeak, measureFrames, spoken, type Fault } from './fault.js';
import { trackOffset } from './parts.js';
import type { ClipContext, Humanoid } from './context.js';

/** In body sizes: how far a prop may shift in its grip. */
const DRIFT = 0.05;
/** In body sizes: how near a bone must be to a prop to be holding it. */
const REACH = 0.3;
/** A bone that is not named as a prop is one only if it is held on this share of the frames. */
const HELD_SHARE = 0.1;
/** In body sizes. A prop that comes this near to its place at rest may be in a grip of the clip's own. Further off, it is misplaced. */
const OWN_GRIP = 0.15;
const PROP =
  /^(props?|item|tool|attach(ment)?|socket|holster|sheath|quiver|backpack|torch|gun|rifle|pistol|sword|shield|axe|bow|staff|spear|knife|dagger)$|weapon|slot$/;
/** Bones that move about near a holder and are no prop: flesh, clothes, and markers for the game. */
const NO_PROP =
  /^(palm|metacarpal|wrist|spine|clavicle|scapula|pelvis|breast|belly|tail|wing|hair|cape|skirt|cloth|helper|corrective|mass|com|cog|camera|target|interaction|footsteps)$/;
/** Clips in which a prop leaves its place on purpose. */
const HANDLING = /equip|holster|sheath|reload|throw|pick.?up|(^|[^a-z])(draw|drop)/i;

interface Grip {
  readonly holder: number;
  /** Where the prop belongs, from the holder and along its axes. */
  readonly offset: Vec3;
}

export function findAttachmentDrift(context: Humanoid<ClipContext>): Fault[] {
  const { skeleton, body, space, playback, sizeCm } = context;
  const hands = SIDES.flatMap((side) => body.arms[side]?.wrist ?? []).flatMap((wrist) => [
    findHand(skeleton, wrist),
    wrist,
  ]);
  const holders = [...new Set([...hands, ...body.spine, body.hips])];
  const chain = findBodyChain(skeleton, body);
  const notProps = new Set([...chain, ...holders, ...findControls(context)]);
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
    const mount = lineage(skeleton, parent).find((above) => chain.has(above) || holders.includes(above));
    const isOnBody = mount !== undefined && lineage(skeleton, mount).includes(body.hips);
    const isProp = isNamed || kind === 'mesh' || holders.includes(parent);
    const grip = isOnBody
      ? isProp && keys && parentGrip(context, bone, mount)
      : (isNamed || (slides && !label.side)) && nearestGrip(context, bone, holders, slides, isNamed);
    if (!grip) return [];

    const gapsCm = measureGaps(playback, bone, grip).map((gap) => gap * space.cmPerUnit);
    const episode = mergeEpisodes(findEpisodes(playback.times, gapsCm, DRIFT * sizeCm));
    if (!episode) return [];
    drifting.add(bone);
    const measured = inCm(episode.peak);
    const sentence = `leaves its place on ${skeleton[grip.holder].name} by ${spoken(measured)}.`;
    return [
      {
        code: 'attachment-drift',
        bone,
        seconds: episode.seconds,
        measured,
        says: sentence,
        // Gear on a forearm or a leg is hinged, and an animator swings it.
        isMinor:
          !holders.includes(grip.holder) ||
          HANDLING.test(context.take.clip.name) ||
          episode.peak < context.limits.propDrift * sizeCm,
      },
    ];
  });
}

/** A clip may hold a prop in a grip of its own, so its place is the nearest that it gets to the rest pose's. */
function parentGrip(
  { take, playback, space, sizeCm }: Humanoid<ClipContext>,
  prop: number,
  holder: number,
): Grip {
  const atRest = { holder, offset: trackOffset(Playback.atRest(take), prop, holder)(0) };
  const gaps = measureGaps(playback, prop, atRest);
  const nearest = findPeak(gaps.map((gap) => -gap));
  if (gaps[nearest] * space.cmPerUnit > OWN_GRIP * sizeCm) return atRest;
  return { holder, offset: trackOffset(playback.window(nearest, 1), prop, holder)(0) };
}

/**
 * A prop that hangs from the root is carried only by its keys. Its holder is the bone in reach that it keeps
 * with for longest, from the first frame or, if it is named as a prop, from the rest pose.
 */
function nearestGrip(
  context: Humanoid<ClipContext>,
  prop: number,
  holders: readonly number[],
  slides: boolean,
  isNamed: boolean,
): Grip | undefined {
  const { take, playback, sizeCm, space } = context;
  const size = sizeCm / space.cmPerUnit;
  const inReach = (pose: Playback): Grip[] =>
    holders
      .map((holder) => ({ holder, offset: trackOffset(pose, prop, holder)(0) }))
      .filter(({ offset }) => vec3.length(offset) < REACH * size)
      .sort((a, b) => vec3.length(a.offset) - vec3.length(b.offset));
  const grips = [
    ...(slides ? inReach(playback.window(0, 1)) : []),
    ...(isNamed ? inReach(Playback.atRest(take)) : []),
  ];
  const held = grips.map(
    (grip) => measureGaps(playback, prop, grip).filter((gap) => gap < DRIFT * size).length,
  );
  const best = findPeak(Float64Array.from(held));
  return isNamed || held[best] > HELD_SHARE * playback.times.length ? grips[best] : undefined;
}

function measureGaps(playback: Playback, prop: number, { holder, offset }: Grip): Float64Array {
  return measureFrames(playback, (window) => {
    const offsetAt = trackOffset(window, prop, holder);
    return (frame) => vec3.distance(offsetAt(frame), offset);
  });
}
