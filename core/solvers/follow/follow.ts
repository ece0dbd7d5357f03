import type { FollowReport } from '../../../schemas/generated/sync-ik-report.js';
import type { Track } from '../../animation/clip.js';
import { agree } from '../../animation/gaps.js';
import { Playback } from '../../animation/playback.js';
import { isWithin } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { round } from '../../math/scalar.js';
import { linkTimes, type Link } from './links.js';
import { measureLink, type Tracking } from './measure.js';
import { bakeLink, reExpress } from './solve.js';

export interface Followed {
  readonly tracks: readonly Track[];
  readonly bones: readonly FollowReport[];
  readonly keys: number;
}

/** Solves one character's links in order, each against the new tracks of those before it. */
export function follow(take: Take, links: readonly Link[], onlyParked: boolean): Followed {
  const { skeleton, keyPrecision } = take;
  const times = linkTimes(take, links);
  const before = Playback.of(take, times);
  const found = new Map<Link, Tracking>(links.map((link) => [link, measureLink(before, link, keyPrecision)]));

  let now = before;
  const tracks: Track[] = [];
  const wasMoved = (bone: number): boolean => tracks.some((track) => isWithin(skeleton, bone, track.bone));

  const bones = links.map((link): FollowReport => {
    const was = found.get(link)!;
    const state = was.isOnTarget
      ? 'in-sync'
      : was.isStill && !ridesDriver(before, link, found)
        ? 'parked'
        : 'drifting';
    const measureNow = (): Tracking =>
      wasMoved(link.bone) || wasMoved(link.driver) ? measureLink(now, link, keyPrecision) : was;

    let action: FollowReport['action'];
    if (state === 'drifting' && onlyParked) action = wasMoved(link.bone) ? 're-expressed' : 'kept';
    else action = state === 'in-sync' && measureNow().isOnTarget ? 'none' : 'baked';

    if (action === 'baked' || action === 're-expressed') {
      const written = action === 'baked' ? bakeLink(now, link) : reExpress(before, now, link.bone);
      tracks.push(...written);
      now = now.with(written);
    }
    const is = measureNow();
    return {
      bone: skeleton[link.bone].name,
      driver: skeleton[link.driver].name,
      state,
      action,
      replacedMotion: state === 'drifting' && action === 'baked',
      travelCm: {
        before: round(was.travelCm, 3),
        after: round(is.travelCm, 3),
        driver: round(is.driverTravelCm, 3),
      },
      gapCm: { before: round(was.gapCm, 4), after: round(is.gapCm, 4) },
      gapDegrees: { before: round(was.gapDegrees, 4), after: round(is.gapDegrees, 4) },
    };
  });
  return { tracks, bones, keys: times.length };
}

/**
 * A bone that is still under a parent which sits on the same driver does follow that driver. Away from its
 * rest pose, that is an offset that someone chose: a kept `ik_hand_r` looks so once `ik_hand_gun` is baked.
 */
function ridesDriver(playback: Playback, link: Link, found: ReadonlyMap<Link, Tracking>): boolean {
  const { parent } = playback.rig.skeleton[link.bone];
  const carrier = link.upstream.find((above) => above.bone === parent && above.driver === link.driver);
  if (!carrier || !found.get(carrier)?.isOnTarget) return false;
  const pose = playback.window(0, 1).local(link.bone);
  return !agree(pose, Playback.atRest(playback.rig).local(link.bone), 1e-4, 0.25);
}
