import type { FollowReport } from '../../../schemas/generated/sync-ik-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Track } from '../../animation/clip.js';
import { isWithin } from '../../animation/skeleton.js';
import { round } from '../../math/scalar.js';
import { linkTimes, type Link } from './links.js';
import { isOnTarget, measureGapsBetweenKeys, measureLinks } from './measure.js';
import { bakeLink, reExpress } from './solve.js';
import { classifyLinks } from './state.js';

export interface Followed {
  readonly tracks: readonly Track[];
  readonly bones: readonly FollowReport[];
  readonly keys: number;
}

/** Solves one character's links in order, each against the new tracks of those before it. */
export function follow(analysis: Analysis, links: readonly Link[], onlyParked: boolean): Followed {
  const { take } = analysis;
  const { skeleton, keyPrecision } = take;
  const times = linkTimes(take, links);
  const before = analysis.play(times);
  const states = classifyLinks(before, links, analysis);

  let now = before;
  const tracks: Track[] = [];
  const wasMoved = (bone: number): boolean => tracks.some((track) => isWithin(skeleton, bone, track.bone));

  const actions = links.map((link) => {
    const was = states.get(link)!;
    let action: FollowReport['action'];
    if (was.isOnTarget) {
      const isDisturbed = wasMoved(link.bone) || wasMoved(link.driver);
      action = isDisturbed && !isOnTarget(now, link, keyPrecision) ? 'baked' : 'none';
    } else if (was.isIdle || !onlyParked) action = 'baked';
    else if (wasMoved(link.bone)) action = 're-expressed';
    else action = was.state === 'drifting' ? 'kept' : 'none';

    if (action === 'baked' || action === 're-expressed') {
      const written = action === 'baked' ? bakeLink(now, link) : reExpress(before, now, link.bone);
      tracks.push(...written);
      now = now.with(written);
    }
    return action;
  });

  const after = tracks.length > 0 ? measureLinks(now, links, keyPrecision) : [...states.values()];
  const between = measureGapsBetweenKeys(now, links);
  const bones = links.map((link, index): FollowReport => {
    const [was, is, action] = [states.get(link)!, after[index], actions[index]];
    return {
      bone: skeleton[link.bone].name,
      driver: skeleton[link.driver].name,
      state: was.state,
      action,
      replacedMotion: was.state === 'drifting' && action === 'baked',
      travelCm: {
        before: round(was.travelCm, 3),
        after: round(is.travelCm, 3),
        driver: round(is.driverTravelCm, 3),
      },
      gapCm: { before: round(was.gapCm, 4), after: round(is.gapCm, 4) },
      gapDegrees: { before: round(was.gapDegrees, 4), after: round(is.gapDegrees, 4) },
      gapBetweenKeysCm: round(between[index], 4),
    };
  });
  return { tracks, bones, keys: times.length };
}
