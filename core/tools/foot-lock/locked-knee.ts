import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { ease } from '../../rig/contacts/series.js';
import { bendOf, type Goal, type Limb } from '../../rig/two-bone.js';

/** The least extra bend over which a locked knee comes forward, as its distance off the leg's line in leg lengths. */
const UNLOCKING = 0.01;

/**
 * The goal for a leg whose knee may be locked a little backward. Bending it further back looks broken, and
 * reaching exactly while it comes forward would flip it in one frame. So it passes through straight, and the
 * foot gives the few millimetres that this takes.
 */
export function goalFor(limb: Limb, target: Vec3): Goal {
  const upper = vec3.subtract(limb.middle, limb.root);
  const offLine = vec3.reject(upper, vec3.normalize(vec3.subtract(limb.end, limb.root)));
  if (vec3.dot(offLine, limb.facing) >= 0) return { target };

  const { front, stray } = bendOf(limb);
  const [a, b, span] = [
    vec3.length(upper),
    vec3.distance(limb.middle, limb.end),
    vec3.distance(limb.root, target),
  ];
  const along = (a * a - b * b + span * span) / (2 * span);
  const wanted = Math.sqrt(Math.max(a * a - along * along, 0));
  const [back, extra] = [-vec3.dot(offLine, front), wanted - vec3.length(offLine)];
  if (!(back > 0 && extra > 0)) return { target };

  const unlocked = ease(extra / (back + UNLOCKING * (a + b)));
  const ahead = extra - back + 2 * back * unlocked;
  const radius = wanted - (extra + back - Math.abs(ahead));
  const reach = unlocked < 1 ? Math.sqrt(a * a - radius * radius) + Math.sqrt(b * b - radius * radius) : span;
  return { target: vec3.lerp(limb.root, target, reach / span), stray: [ahead - radius, stray[1]] };
}
