import { ownSteps, type Gait } from '../analysis/contacts/gait.js';
import { floorHeights, lowestSole } from '../analysis/floor.js';
import { differentiate, minMax, nearbyMax } from '../math/series.js';
import type { ClipContext } from './context.js';
import { AIRBORNE, takesFloorAlong } from './footing.js';

/** A root rests on a level while it rises or falls by less than `speed` leg lengths a second, for `seconds` either way. */
const RESTING = { speed: 0.1, seconds: 0.04 };

/** On each of the clip's own frames, the lowest and the highest level that a foot may stand on, in leg lengths above the floor. */
export interface Levels {
  readonly below: Float64Array;
  readonly above: Float64Array;
  readonly climbs: boolean;
}

/**
 * While the root climbs or drops, the feet may be on any level that it passes. While it rests they are on its level, or
 * still on the first, or already on the last. A root that is within `least` of the floor is on it.
 */
export function findLevels(context: ClipContext, gait: Gait, least: number): Levels {
  const { first, end } = ownSteps(gait);
  const [below, above] = [0, 1].map(() => new Float64Array(end - first + 1));
  const { rootPath, floor, paths } = context.analysis;
  if (!rootPath) {
    // With no root, a climb or a drop shows in feet that end on another level than they began on.
    const soles = lowestSole(gait.paths);
    const ends = [first, end].map((frame) => soles[frame] - floor.height);
    if (Math.abs(ends[1] - ends[0]) > AIRBORNE)
      return {
        below: below.fill(Math.min(...ends, 0)),
        above: above.fill(Math.max(...ends, 0)),
        climbs: true,
      };
  }
  if (!takesFloorAlong(context, least)) return { below, above, climbs: false };
  const floors = floorHeights(floor, paths);
  const heights = rootPath!.path[1].map((height, at) =>
    Math.abs(height - floors[at]) > least ? height - floors[at] : 0,
  );
  const [low, high] = minMax(heights);
  const speeds = nearbyMax(
    paths.times,
    differentiate(paths.times, rootPath!.path[1], 0).map(Math.abs),
    RESTING.seconds,
  );
  const soles = lowestSole(paths);
  for (let frame = 0; frame < below.length; frame++) {
    // The gait's frames are the clip's, less a reference pose.
    const at = Math.min(frame + heights.length - below.length, heights.length - 1);
    const gap = (level: number): number => Math.abs(soles[at] - floors[at] - level);
    const nearest = [heights[at], heights[0], heights[heights.length - 1]].reduce((a, b) =>
      gap(b) < gap(a) ? b : a,
    );
    const rests = speeds[Math.min(at, speeds.length - 1)] < RESTING.speed;
    [below[frame], above[frame]] = rests ? [nearest, nearest] : [Math.min(low, 0), Math.max(high, 0)];
  }
  return { below, above, climbs: high - low > AIRBORNE };
}
