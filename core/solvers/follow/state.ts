import type { FollowReport } from '../../../schemas/generated/sync-ik-report.js';
import { agree } from '../../animation/gaps.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import type { Link } from './links.js';
import { measureLinks, type Tracking } from './measure.js';

/**
 * How far an IK bone may be from its driver and still be called in sync: a share of the character's size, an
 * angle, and a share of its scale. Authored clips that went through Blender are 0.3 cm off.
 */
export const DRIFT_LIMITS = { sizeShare: 0.01, degrees: 3, scale: 0.01 };

/** What the limits depend on. `sizeCm` may be costly, and is read only where the verdict needs it. */
export interface DriftScale {
  readonly take: Pick<Take, 'keyPrecision'>;
  readonly sizeCm: number;
}

export interface LinkState extends Tracking {
  readonly state: FollowReport['state'];
  /** It holds still with no IK bone above it to move it. It is parked if it is also far from its driver. */
  readonly isIdle: boolean;
}

export function driftLimitCm({ take, sizeCm }: DriftScale): number {
  return DRIFT_LIMITS.sizeShare * sizeCm + (take.keyPrecision?.cm ?? 0);
}

export function driftLimitDegrees({ take }: DriftScale): number {
  return DRIFT_LIMITS.degrees + (take.keyPrecision?.degrees ?? 0);
}

/** Whether each link is in sync, parked or drifting. Every report, check and question takes those words from here. */
export function classifyLinks(
  playback: Playback,
  links: readonly Link[],
  scale: DriftScale,
): Map<Link, LinkState> {
  const states = new Map<Link, LinkState>();
  for (const [index, tracking] of measureLinks(playback, links, scale.take.keyPrecision).entries()) {
    const link = links[index];
    const isOff =
      !tracking.isOnTarget &&
      (tracking.gapDegrees > driftLimitDegrees(scale) ||
        tracking.gapScale > DRIFT_LIMITS.scale ||
        tracking.gapCm > driftLimitCm(scale));
    const isIdle = tracking.isStill && !ridesParent(playback, link, states);
    states.set(link, { ...tracking, isIdle, state: !isOff ? 'in-sync' : isIdle ? 'parked' : 'drifting' });
  }
  return states;
}

/** Whether the bone starts the clip where the skeleton has it, give or take what an editor's compression loses. */
export function startsAtRest(playback: Playback, bone: number): boolean {
  return agree(playback.window(0, 1).local(bone), Playback.atRest(playback.rig).local(bone), 1e-4, 0.25);
}

/**
 * A still bone is not parked if the IK bone above it moves it: `ik_hand_r` under an `ik_hand_gun` that drifts, or
 * keyed to a fixed offset under one that is in sync with the same hand.
 */
function ridesParent(playback: Playback, link: Link, states: ReadonlyMap<Link, LinkState>): boolean {
  const parent = link.upstream.find(({ bone }) => bone === playback.rig.skeleton[link.bone].parent);
  if (!parent) return false;
  const { state } = states.get(parent)!;
  if (state === 'in-sync') return parent.driver === link.driver && !startsAtRest(playback, link.bone);
  return state === 'drifting';
}
