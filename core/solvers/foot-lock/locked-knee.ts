import { toRadians } from '../../math/scalar.js';
import { ease, easedCover } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { repeatCycle, type Timeline } from '../../analysis/contacts/timeline.js';
import { measureBend, type Goal, type TwoBoneChain } from '../two-bone.js';

/** A knee within `straight` may be locked backward. It comes forward where it must bend by `extra` more. */
const UNLOCKING = { straight: toRadians(23), extra: toRadians(4), seconds: 0.15 };

/**
 * How far a knee that is locked backward comes forward on each frame, 0 to 1, from its bends in the clip and in the
 * plan. Bending it further back looks broken, and changing sides in one frame is a flip, so the change is eased.
 */
export function planUnlock(timeline: Timeline, was: Float64Array, now: Float64Array): Float64Array {
  const needed = was.map((bend, frame) =>
    bend < UNLOCKING.straight ? ease((now[frame] - bend) / UNLOCKING.extra) : 0,
  );
  return easedCover(timeline.paths.times, repeatCycle(needed, timeline), UNLOCKING.seconds);
}

/** The goal for a leg whose knee may be locked. While the knee passes through straight, the foot leaves its target a little. */
export function aimLeg(limb: TwoBoneChain, target: Vec3, unlocked: number): Goal {
  const upper = vec3.subtract(limb.middle, limb.root);
  const offLine = vec3.reject(upper, vec3.normalize(vec3.subtract(limb.end, limb.root)));
  if (vec3.dot(offLine, limb.facing) >= 0) return { target };

  const { front, middleOffset } = measureBend(limb);
  const [a, b, span] = [
    vec3.length(upper),
    vec3.distance(limb.middle, limb.end),
    vec3.distance(limb.root, target),
  ];
  const along = (a * a - b * b + span * span) / (2 * span);
  const wanted = Math.sqrt(Math.max(a * a - along * along, 0));
  const [back, extra] = [-vec3.dot(offLine, front), wanted - vec3.length(offLine)];
  if (!(back > 0 && span > 0)) return { target };

  const ahead = extra - back + 2 * back * unlocked;
  const radius = wanted - Math.max(extra + back - Math.abs(ahead), 0);
  const reach =
    radius < wanted ? Math.sqrt(a * a - radius * radius) + Math.sqrt(b * b - radius * radius) : span;
  return {
    target: vec3.lerp(limb.root, target, reach / span),
    middleOffset: [ahead - radius, middleOffset[1]],
  };
}
