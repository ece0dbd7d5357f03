import { findPops, type Pop } from '../analysis/pops.js';
import { isWithin } from '../animation/skeleton.js';
import { groupBy } from '../group-by.js';
import { labelBones } from '../humanoid/names.js';
import type { ClipContext } from './context.js';
import { inChannelUnit, spoken, type Fault } from './fault.js';
import { isLimb } from './parts.js';

/** More bones than this that jump on one frame are one jump of the whole pose. */
const FEW = 3;
/** Seconds. A shorter clip is a sheet of poses or one quick move, in which a jump is no surprise. */
const SHORT_CLIP = 0.5;
/** A twist bone that jumps by this many degrees has flipped, and wrings its limb. */
const FLIP_DEGREES = 90;

const DURATIONS = ['in one frame', 'for one frame, and back', 'for two frames, and back'];

export function findPopFaults(context: ClipContext): Fault[] {
  return judgePops(context, findPops(context.analysis));
}

export function judgePops(context: ClipContext, pops: readonly Pop[]): Fault[] {
  return [...groupBy(pops, ({ frame }) => frame)]
    .sort(([a], [b]) => a - b)
    .flatMap(([, all]) => {
      const faults = all
        .filter((pop) => !repeatsAnother(context, pop, all))
        .map((pop) => toFault(context, pop));
      const bones = new Set(faults.map(({ bone }) => bone)).size;
      if (bones <= FEW) return faults.map((fault) => ({ ...fault, says: `${fault.says}.` }));
      const worst = faults.toSorted(
        (a, b) => Number(a.isMinor) - Number(b.isMinor) || b.excess - a.excess,
      )[0];
      return [{ ...worst, says: `${worst.says}, and ${bones - 1} other bones jump with it.` }];
    });
}

/** A twist bone or a corrective follows the limb beside it, and a finger's joints jump as one. */
function repeatsAnother(context: ClipContext, { track: { bone } }: Pop, all: readonly Pop[]): boolean {
  if (isLimb(context, bone)) return false;
  const { skeleton } = context;
  const { parent } = skeleton[bone];
  return all.some(
    ({ track: { bone: other } }) =>
      other !== bone &&
      (isWithin(skeleton, bone, other) || (skeleton[other].parent === parent && isLimb(context, other))),
  );
}

function toFault(
  context: ClipContext,
  { track, frame, size, lasts, pace, excess }: Pop,
): Fault & { readonly excess: number } {
  const { playback, limits, sizeCm, skeleton } = context;
  const { times } = playback;
  const { bone, channel } = track;
  const measured = inChannelUnit(channel, size);
  const least = channel === 'rotation' ? limits.popDegrees : limits.popDistance * sizeCm;
  const limit = lasts > 0 ? least / 2 : least + pace;
  const isSeen = isLimb(context, bone)
    ? size >= limit
    : labelBones(skeleton)[bone].isTwist && size >= FLIP_DEGREES;
  // Hits and shots begin with a snap.
  const leavesReferencePose = frame === 1 && context.analysis.referenceFrame.isPresent;
  const isOpening = frame === 1 && !leavesReferencePose;
  return {
    code: 'pop',
    bone,
    seconds: {
      first: times[lasts > 0 ? frame : frame - 1],
      last: times[frame + Math.max(lasts - 1, 0)],
      worst: times[frame],
    },
    measured,
    says: `jumps ${spoken(measured)} ${leavesReferencePose ? 'out of a leading reference pose' : DURATIONS[lasts]}`,
    isMinor: !isSeen || isOpening || times[times.length - 1] - times[0] < SHORT_CLIP,
    ...(leavesReferencePose && { repair: 'trim', repairOptions: { frames: '1-' } }),
    excess,
  };
}
