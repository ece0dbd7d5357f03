import { isMoving, type Track } from '../../animation/clip.js';
import { buildMotion, positionAt, transformAt } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { isWithin } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { keyTimes } from '../../animation/timeline.js';
import { findBodyChain, findControls } from '../../humanoid/parts.js';
import * as quat from '../../math/quat.js';
import { easedCover, findRuns } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { placeBones } from '../../solvers/place-bones.js';
import type { RetargetPlan } from './plan.js';
import { IN_HAND } from './rig.js';

/** A prop rides in a hand while it shifts in it by less than this: in leg lengths a second, plus a share of its own speed. */
const SLIP = { speed: 0.1, share: 0.25 };
/** In seconds: the shortest hold, and how long the prop takes to settle into the hand and to leave it. */
const [SHORTEST_HOLD, BLEND] = [0.2, 0.1];

/**
 * Tracks that keep in the target's hand each prop that hangs from the root and rides in the source's hand. Nothing but
 * its keys carries such a prop, and on other proportions those lead to where the hand is not.
 */
export function holdProps(plan: RetargetPlan, source: Take, made: Take): Track[] {
  const props = plan.isSameSkeleton ? [] : listLooseProps(plan, source);
  if (props.length === 0) return [];
  const times = keyTimes(made.clip.tracks);
  const from = Playback.of(source, times);
  const hands = Object.values(plan.target.body.arms).flatMap(({ wrist = -1 }) =>
    plan.drives.has(wrist) ? wrist : [],
  );
  const holds = props.flatMap((prop) => {
    const weights = weighHands(plan, from, prop, hands);
    return weights.some((each) => each.some((weight) => weight > 0)) ? { prop, weights } : [];
  });
  return placeBones(Playback.of(made, times), (window, firstFrame) => {
    const played = from.window(firstFrame, window.times.length);
    return new Map(
      holds.map(({ prop, weights }) => [
        prop,
        buildMotion(window.times.length, (frame) => {
          const loose = transformAt(window.component(prop), frame);
          let { translation, rotation } = loose;
          hands.forEach((hand, at) => {
            const weight = weights[at][firstFrame + frame];
            if (weight === 0) return;
            const held = placeInHand(plan, played, window, prop, hand, frame);
            translation = vec3.addScaled(
              translation,
              vec3.subtract(held.translation, loose.translation),
              weight,
            );
            rotation = quat.slerp(rotation, held.rotation, weight);
          });
          return { ...loose, translation, rotation };
        }),
      ]),
    );
  });
}

/** The target's bones outside its body that the source's keys carry about. The IK bones are left to Sync. */
function listLooseProps({ drives, target }: RetargetPlan, { clip }: Take): number[] {
  const [chain, controls] = [findBodyChain(target.skeleton, target.body), new Set(findControls(target))];
  const isCarried = (source: number): boolean =>
    clip.tracks.some((track) => track.bone === source && track.channel === 'translation' && isMoving(track));
  return [...drives]
    .filter(
      ([bone]) =>
        !chain.has(bone) && !controls.has(bone) && !isWithin(target.skeleton, bone, target.body.hips),
    )
    .filter(([, { source }]) => isCarried(source))
    .map(([bone]) => bone);
}

/** For each hand, how fully it holds the prop on each frame. Where both do, the one that took it first keeps it. */
function weighHands(
  plan: RetargetPlan,
  source: Playback,
  prop: number,
  hands: readonly number[],
): Float64Array[] {
  const times = Float64Array.from(source.times);
  const holds = hands
    .flatMap((hand, at) => findHolds(plan, source, prop, hand).map((hold) => ({ ...hold, at })))
    .sort((a, b) => a.first - b.first || a.distance - b.distance);
  const held = hands.map(() => new Float64Array(times.length));
  let taken = 0;
  for (const { first, end, at } of holds) {
    held[at].fill(1, Math.max(first, taken), end);
    taken = Math.max(taken, end);
  }
  const weights = held.map((flags) => easedCover(times, flags, BLEND));
  return weights.map((own) =>
    own.map(
      (weight, frame) =>
        weight /
        Math.max(
          1,
          weights.reduce((sum, each) => sum + each[frame], 0),
        ),
    ),
  );
}

function findHolds(
  { drives, source: { body } }: RetargetPlan,
  source: Playback,
  prop: number,
  hand: number,
): { first: number; end: number; distance: number }[] {
  const { times } = source;
  const [rides, distances] = [new Uint8Array(times.length), new Float32Array(times.length)];
  let last: { offset: Vec3; position: Vec3 } | undefined;
  for (const [window, firstFrame] of source.windows()) {
    const [held, holder] = [prop, hand].map((bone) => window.component(drives.get(bone)!.source));
    for (let at = 0, frame = firstFrame; at < window.times.length; at++, frame++) {
      const [position, { translation, rotation }] = [positionAt(held, at), transformAt(holder, at)];
      const offset = quat.rotate(quat.invert(rotation), vec3.subtract(position, translation));
      distances[frame] = vec3.length(offset) / body.legLength;
      if (last && distances[frame] < IN_HAND) {
        const allowed = SLIP.speed * body.legLength * (times[frame] - times[frame - 1]);
        if (
          vec3.distance(offset, last.offset) <
          allowed + SLIP.share * vec3.distance(position, last.position)
        )
          rides.fill(1, frame - 1, frame + 1);
      }
      last = { offset, position };
    }
  }
  return findRuns(rides)
    .filter(
      ({ first, end }) => end - first === times.length || times[end - 1] - times[first] >= SHORTEST_HOLD,
    )
    .map((run) => ({ ...run, distance: distances[run.first] }));
}

/** The prop sits in the target's hand as in the source's, at the target's size. */
function placeInHand(
  plan: RetargetPlan,
  source: Playback,
  made: Playback,
  prop: number,
  hand: number,
  frame: number,
): { translation: Vec3; rotation: quat.Quat } {
  const drives = [prop, hand].map((bone) => plan.drives.get(bone)!);
  const [held, holder] = drives.map((drive) => transformAt(source.component(drive.source), frame));
  const [heldRotation, holderRotation] = [held, holder].map(({ rotation }, at) =>
    quat.multiply(rotation, drives[at].offset),
  );
  const own = transformAt(made.component(hand), frame);
  const toHand = quat.multiply(own.rotation, quat.invert(holderRotation));
  const offset = quat.rotate(toHand, vec3.subtract(held.translation, holder.translation));
  return {
    translation: vec3.addScaled(own.translation, offset, plan.basis.sign * plan.basis.size),
    rotation: quat.multiply(toHand, heldRotation),
  };
}
