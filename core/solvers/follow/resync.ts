import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { Analysis } from '../../analysis/analysis.js';
import { withTracks, type Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { isWithin, type Skeleton } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { TakeForgeError } from '../../errors.js';
import type { Body } from '../../humanoid/body.js';
import { findIkRules } from './ik-bones.js';
import { animatedCharacters, linkTimes, type Link } from './links.js';
import {
  hasDriverMoved,
  hasTargetMoved,
  isOnTarget,
  measureOffsetChange,
  measureOffsetTravel,
} from './measure.js';
import { bakeLink, carryOffset, reExpress } from './solve.js';
import { classifyLinks, driftLimitCm, startsAtRest, type DriftScale, type LinkState } from './state.js';
import { syncIkBones, syncIkLinks } from './sync-ik.js';

export interface ResyncOptions {
  /** What each IK bone follows, in place of the mannequin's rules. */
  readonly rules?: readonly FollowRule[];
  /** Finds the drivers on a rig whose feet and hands do not have the mannequin's names. */
  readonly body?: Body;
  /** The edit changed the clip's timing, so the two takes cannot be compared at equal times. */
  readonly isRetimed?: boolean;
  /** Also bakes a parked bone whose driver the edit moved. */
  readonly bakeParked?: boolean;
  /** The edit mends the drivers. A bone that never had their fault is left, where carrying its offset would give it the opposite one. */
  readonly isRepair?: boolean;
}

export interface Resynced {
  readonly tracks: readonly Track[];
  /** The names of the IK bones that got new tracks. */
  readonly bones: string[];
  readonly notes: string[];
}

/**
 * The IK tracks that an edit makes necessary, on the keys of `after`. A bone that was on its driver is on it again,
 * one that had an offset keeps it, and one whose driver did not move is not touched. IK bones that lack their
 * drivers get a note, because that is no reason to lose the edit.
 */
export function resyncIk(before: Take, after: Take, options: ResyncOptions = {}): Resynced {
  const { skeleton } = after;
  const scale = new Analysis(before, {}, options.body);
  return unlessMisnamed(
    (): Resynced => {
      const links = syncIkLinks(skeleton, { rules: chooseRules(skeleton, options) });
      const results = animatedCharacters(after, links).map((character) =>
        resyncLinks(before, after, character.links, scale, options),
      );
      const tracks = results.flatMap((result) => result.tracks);
      const name = (bones: number[]): string[] => [...new Set(bones)].map((bone) => skeleton[bone].name);
      const note = (bones: number[], sentence: (list: string) => string): string[] =>
        bones.length > 0 ? [sentence(name(bones).join(', '))] : [];
      return {
        tracks,
        bones: name(tracks.map(({ bone }) => bone)),
        notes: [
          ...note(
            results.flatMap(({ offset }) => offset),
            (list) => `Moved with the driver, keeping the offset from it: ${list}.`,
          ),
          ...note(
            results.flatMap(({ parked }) => parked),
            (list) => `Left parked: ${list}. Run Sync IK Bones to repair that.`,
          ),
        ],
      };
    },
    (cause) => ({ tracks: [], bones: [], notes: [`The IK bones were not synced: ${cause}`] }),
  );
}

/** A tool's new `tracks`, followed by those that bring the IK bones along. */
export function thenSyncIk(
  take: Take,
  body: Body,
  tracks: readonly Track[],
  rules?: readonly FollowRule[],
): Resynced {
  const edited = { ...take, clip: withTracks(take.clip, tracks) };
  const resynced = resyncIk(take, edited, { body, rules, bakeParked: true });
  return { ...resynced, tracks: withTracks({ ...take.clip, tracks }, resynced.tracks).tracks };
}

/** The same for tracks that mend a fault. Parked bones are another fault, and stay parked. */
export function afterRepair(
  { take, humanoid: body }: Analysis,
  tracks: readonly Track[],
  rules?: readonly FollowRule[],
): Resynced {
  if (tracks.length === 0) return { tracks, bones: [], notes: [] };
  const edited = { ...take, clip: withTracks(take.clip, tracks) };
  const resynced = resyncIk(take, edited, { body, rules, isRepair: true });
  return { ...resynced, tracks: withTracks({ ...take.clip, tracks }, resynced.tracks).tracks };
}

/** The bones that `resyncIk` reads and may write. */
export function resyncIkBones(
  skeleton: Skeleton,
  options: ResyncOptions = {},
): { reads: number[]; writes: number[] } {
  return unlessMisnamed(
    () => syncIkBones(skeleton, { rules: chooseRules(skeleton, options) }),
    () => ({ reads: [], writes: [] }),
  );
}

/** The IK bones that nothing moves, and that are off their drivers. */
export function findParkedBones(take: Take, options: ResyncOptions = {}): number[] {
  return unlessMisnamed(
    () => {
      const links = syncIkLinks(take.skeleton, { rules: chooseRules(take.skeleton, options) });
      const [playback, scale] = [
        Playback.of(take, linkTimes(take, links)),
        new Analysis(take, {}, options.body),
      ];
      const states = classifyLinks(playback, links, scale);
      return [...findParked(playback, states, scale)].flatMap((link) =>
        states.get(link)!.state === 'parked' ? link.bone : [],
      );
    },
    () => [],
  );
}

/** One character's links in order, with the bones that kept a drifting offset and those that stay parked. */
function resyncLinks(
  before: Take,
  after: Take,
  links: readonly Link[],
  scale: DriftScale,
  { isRetimed = false, bakeParked = false, isRepair = false }: ResyncOptions,
): { tracks: Track[]; offset: number[]; parked: number[] } {
  const times = linkTimes(after, links);
  const [original, edited] = [Playback.of(before, times), Playback.of(after, times)];
  // Between its own keys even a perfect bake is off its driver, so the old clip is judged on those.
  const oldTimes = linkTimes(before, links);
  const judged = oldTimes === times ? original : Playback.of(before, oldTimes);
  const states = classifyLinks(judged, links, scale);

  const parked = findParked(judged, states, scale);

  let now = edited;
  const result = { tracks: [] as Track[], offset: [] as number[], parked: [] as number[] };
  const write = (tracks: Track[]): void => {
    result.tracks.push(...tracks);
    now = now.with(tracks);
  };
  for (const link of links) {
    const was = states.get(link)!;
    const isRekeyed = isRetimed || edited.tracksOn(link.bone).some((t) => !before.clip.tracks.includes(t));
    if (was.isOnTarget || (isRekeyed && was.state === 'in-sync')) {
      if (!isOnTarget(now, link, after.keyPrecision)) write(bakeLink(now, link));
    } else if (parked.has(link)) {
      if (bakeParked && !isRetimed && hasDriverMoved(original, now, link)) write(bakeLink(now, link));
      else {
        if (result.tracks.some(({ bone }) => isWithin(after.skeleton, link.bone, bone)))
          write(reExpress(edited, now, link.bone));
        if (was.state === 'parked') result.parked.push(link.bone);
      }
    } else if (!isRekeyed && hasTargetMoved(original, now, link)) {
      if (isRepair && measureOffsetTravel(now, link) < measureOffsetTravel(original, link)) continue;
      write(carryOffset(original, now, link));
      if (was.state !== 'in-sync') result.offset.push(link.bone);
    }
  }
  return result;
}

/**
 * The links that nothing moves, and that are off their drivers. Beside a driver that holds still, a bone that was keyed away from its rest
 * pose has an authored offset, and so have the IK bones that it carries.
 */
function findParked(playback: Playback, states: ReadonlyMap<Link, LinkState>, scale: DriftScale): Set<Link> {
  const parked = new Set<Link>();
  for (const [link, { isIdle, isOnTarget: isExact }] of states) {
    if (!isIdle || isExact) continue;
    const isCarried = link.upstream.some(
      (above) => states.get(above)!.state === 'parked' && !parked.has(above),
    );
    const isKeyedOffset =
      !startsAtRest(playback, link.bone) && measureOffsetChange(playback, link) <= driftLimitCm(scale);
    if (!isCarried && !isKeyedOffset) parked.add(link);
  }
  return parked;
}

function chooseRules(skeleton: Skeleton, { rules, body }: ResyncOptions): FollowRule[] | undefined {
  return rules ? [...rules] : body && findIkRules({ skeleton, body });
}

/** Runs `work`, or `otherwise` if an IK bone lacks its driver. */
export function unlessMisnamed<T>(work: () => T, otherwise: (cause: string) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof TakeForgeError && error.code === 'ik-naming') return otherwise(error.message);
    throw error;
  }
}
