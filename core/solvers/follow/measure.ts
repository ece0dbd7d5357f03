import { agree, largestGap, largestValue, NO_GAP, PathLength } from '../../animation/gaps.js';
import { composeMotion, STRIDE, bakeTracks, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import { toRadians } from '../../math/scalar.js';
import type { Link } from './links.js';
import { solveLocal } from './solve.js';

/** Just inside the 0.01 cm and 0.01° that a bake promises. */
const EXACT = { cm: 0.008, degrees: 0.008 };

/** How a bone keeps up with its driver over a playback. */
export interface Tracking {
  readonly gapCm: number;
  readonly gapDegrees: number;
  readonly travelCm: number;
  readonly driverTravelCm: number;
  /** A bake would not move it. Under a collapsed parent that can be so although a gap remains. */
  readonly isOnTarget: boolean;
  /** It does not move in its parent's space. */
  readonly isStill: boolean;
}

export function measureLink(playback: Playback, link: Link, precision: Take['keyPrecision']): Tracking {
  const { space, skeleton } = playback.rig;
  const { parent } = skeleton[link.bone];
  const [own, driver] = [new PathLength(), new PathLength()];
  let [gap, isOnTarget, isStill] = [NO_GAP, true, true];
  let firstLocal: Motion | undefined;

  for (const [window] of playback.windows()) {
    const local = window.local(link.bone);
    const cmPerLocalUnit = space.cmPerUnit * (largestValue(window.component(parent), 'scale') || 1);
    const within = (other: Motion, { cm, degrees }: typeof EXACT): boolean =>
      agree(local, other, cm / cmPerLocalUnit, degrees);
    firstLocal ??= local.subarray(0, STRIDE);
    isStill &&= within(firstLocal, precision ?? EXACT);
    isOnTarget &&= within(
      solveLocal(window, link),
      precision ? storedTolerance(window, link, precision) : EXACT,
    );
    gap = largestGap(window.component(link.bone), targetOf(window, link), gap);
    own.follow(window.component(link.bone));
    driver.follow(window.component(link.driver));
  }
  return {
    gapCm: gap.distance * space.cmPerUnit,
    gapDegrees: link.rule.follow === 'position' ? 0 : gap.degrees,
    travelCm: own.distance * space.cmPerUnit,
    driverTravelCm: driver.distance * space.cmPerUnit,
    isOnTarget,
    isStill,
  };
}

/** Where the bone should be, in component space. */
function targetOf(playback: Playback, link: Link): Motion {
  if (!link.rule.keepOffset) return playback.component(link.driver);
  const { parent } = playback.rig.skeleton[link.bone];
  const local = solveLocal(playback, link);
  return playback.shearsChildren(parent)
    ? playback.with(bakeTracks(link.bone, playback.times, local)).component(link.bone)
    : composeMotion(playback.component(parent), local);
}

/**
 * What a host with coarse keys may leave of a good bake. A tenth of a degree lost on `ik_hand_gun` moves
 * `ik_hand_l` by millimetres, so the loss that each upstream bone really shows is allowed for, with its lever.
 */
function storedTolerance(playback: Playback, link: Link, precision: typeof EXACT): typeof EXACT {
  const { cmPerUnit } = playback.rig.space;
  let { cm, degrees } = precision;
  for (const above of link.upstream) {
    const lost = largestGap(playback.component(above.bone), targetOf(playback, above));
    const lever = largestGap(playback.component(above.bone), playback.component(link.bone)).distance;
    const turn = Math.min(lost.degrees, precision.degrees);
    cm += Math.min(lost.distance * cmPerUnit, precision.cm) + lever * cmPerUnit * toRadians(turn);
    degrees += turn;
  }
  return { cm, degrees };
}
