import { SIDES, type Side } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import { pointAt, type Paths } from '../../rig/contacts/paths.js';
import { nearbyMax, nearbyMean } from '../../rig/contacts/series.js';
import type { FootOffsets } from './offsets.js';

/** Shares of the leg's length. Within this much of straight, a knee swings far for a small move of the foot. */
const SOFT_REACH = 0.02;
export const MOST_STRETCH = 0.05;
/** Past this drop the body would crouch, which is worse than a little slide. */
const MOST_DROP = 0.1;
/** The pelvis sinks and rises over twice this long. */
const DROP_SECONDS = 0.11;

/**
 * How far from the hip the ankle may go before the knee is eased. It is always past where the clip has it, so a
 * leg that needs no correction gets none.
 */
export function easyReach(length: number, span: number): number {
  return length - Math.min(0.7 * Math.max(length - span, 0), SOFT_REACH * length);
}

/** How far to lower the pelvis on each frame, in leg lengths, so that each held foot is within easy reach. */
export function pelvisDrop(
  paths: Paths,
  feet: Readonly<Record<Side, FootOffsets>>,
  growth: number,
): Float64Array {
  const { times } = paths;
  const needed = new Float64Array(times.length);
  for (const side of SIDES) {
    const leg = paths[side];
    for (const { first, end } of feet[side].held) {
      for (let frame = first; frame <= end; frame++) {
        const hip = pointAt(leg.hip, frame);
        const knee = pointAt(leg.knee, frame);
        const ankle = pointAt(leg.ankle, frame);
        const length = vec3.distance(hip, knee) + vec3.distance(knee, ankle);
        const reach = growth * easyReach(length, vec3.distance(hip, ankle));
        const toHip = vec3.subtract(hip, vec3.add(ankle, pointAt(feet[side].offset, frame)));
        const highest = Math.sqrt(Math.max(reach * reach - toHip[0] * toHip[0] - toHip[2] * toHip[2], 0));
        // A leg that lies nearly level gains little reach from a drop.
        if (toHip[1] > 0.5 * length)
          needed[frame] = Math.max(needed[frame], Math.min(toHip[1] - highest, MOST_DROP));
      }
    }
  }
  // Widening each dip before smoothing it keeps the result at or under what every frame needs.
  const widened = nearbyMax(times, needed, DROP_SECONDS);
  return nearbyMean(times, nearbyMean(times, widened, DROP_SECONDS / 2), DROP_SECONDS / 2);
}
