import type { Analysis } from '../../analysis/analysis.js';
import { findArms } from '../../analysis/hands.js';
import { isMoving, type Track } from '../../animation/clip.js';
import { positionAt, rotationAt, transformAt } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { isWithin } from '../../animation/skeleton.js';
import { SIDES } from '../../humanoid/body.js';
import { findBodyChain, findControls } from '../../humanoid/parts.js';
import * as quat from '../../math/quat.js';
import { compose, relative } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { place, placeBones } from '../place-bones.js';

/** In leg lengths. A bone rides in a hand if it is this near to it, and shifts by no more than this. */
const RIDES = { distance: 0.5, shift: 0.02 };

/** Tracks for the props that hang from elsewhere, such as the root, and ride in a hand by their own keys. */
export function carryProps({ take, body }: Analysis, armTracks: readonly Track[]): Track[] {
  const arms = findArms(body);
  if (!arms || armTracks.length === 0) return [];
  const before = Playback.of(take, armTracks[0].times);
  const { skeleton } = before.rig;
  const skipped = new Set([...findBodyChain(skeleton, body), ...findControls({ skeleton, body })]);
  const holders = new Map<number, number>();
  skeleton.forEach((_, bone) => {
    const carriers = [...SIDES.map((side) => arms[side].shoulder), ...holders.keys()];
    if (skipped.has(bone) || carriers.some((above) => isWithin(skeleton, bone, above))) return;
    if (!before.tracksOn(bone).some((track) => track.channel === 'translation' && isMoving(track))) return;
    const [nearest] = SIDES.map((side) => ({
      hand: arms[side].wrist,
      ...measureRide(before, bone, arms[side].wrist),
    }))
      .filter(
        ({ distance, shift }) =>
          distance < RIDES.distance * body.legLength && shift < RIDES.shift * body.legLength,
      )
      .sort((a, b) => a.distance - b.distance);
    if (nearest) holders.set(bone, nearest.hand);
  });
  return placeBones(before.with(armTracks), (window, firstFrame) => {
    const old = before.window(firstFrame, window.times.length);
    return new Map(
      [...holders].map(([prop, hand]) => {
        const placement = window.component(prop).slice();
        for (let frame = 0; frame < window.times.length; frame++) {
          const inHand = relative(
            transformAt(old.component(hand), frame),
            transformAt(old.component(prop), frame),
          );
          const { translation, rotation } = compose(transformAt(window.component(hand), frame), inHand);
          place(placement, frame, translation, rotation);
        }
        return [prop, placement];
      }),
    );
  });
}

function measureRide(playback: Playback, bone: number, hand: number): { distance: number; shift: number } {
  let first: Vec3 | undefined;
  let shift = 0;
  for (const [window] of playback.windows()) {
    const [own, held] = [window.component(bone), window.component(hand)];
    for (let frame = 0; frame < window.times.length; frame++) {
      const apart = vec3.subtract(positionAt(own, frame), positionAt(held, frame));
      const offset = quat.rotate(quat.invert(rotationAt(held, frame)), apart);
      shift = Math.max(shift, vec3.distance(offset, (first ??= offset)));
    }
  }
  return { distance: vec3.length(first!), shift };
}
