import type { Paths } from '../../analysis/contacts/paths.js';
import { SIDES } from '../../humanoid/body.js';
import { changeOn, lesser, minMax, type Run } from '../../math/series.js';
import { fillUnknown, findUnknown, type Gaps } from './gaps.js';

// Lengths here are leg lengths, as in the paths.

/** A difference in height under this is noise: feet that rise by less have made no jump. */
const SAME_HEIGHT = 0.01;
/** Plants this far apart in height are on different levels. */
const LEVEL = 0.035;
/** Feet hover if they keep one height under `highest` for `seconds`, which no jump does, and stay within `spot` of a place. */
const HOVER = { seconds: 0.2, highest: 0.35, spot: 0.06 };
/** Where the weight passes to a foot at another height, the change is spread over this long on each side. */
const HANDOVER_SECONDS = 0.1;

/** How far the body is from the floor on every frame. Through a jump that is eased from the takeoff's gap to the landing's. */
export function followBody({ gait: { paths }, feet, body }: Gaps): Float64Array {
  const { times } = paths;
  const lowest = lesser(feet[0].heights, feet[1].heights);
  const known = body.slice();
  // Contacts are lost while the body rises or sinks with its feet under it. There the soles show the gap.
  for (const run of findUnknown(body)) {
    const isBetweenPlants = run.first > 0 && run.end < times.length;
    const isOnSpot = staysPut(paths, run);
    const isLevelChange = (isBetweenPlants || isOnSpot) && changesLevel(body, lowest, run);
    if (!isLevelChange && !(isOnSpot && hovers(times, lowest, run))) continue;
    // The edges of the plants beside it are part of the same move.
    let { first, end } = run;
    while (lowest[first - 1] - body[first - 1] > SAME_HEIGHT / 2) first--;
    while (lowest[end] - body[end] > SAME_HEIGHT / 2) end++;
    known.set(lowest.subarray(first, end), first);
  }
  const eased = known.slice();
  for (let frame = 1; frame < times.length; frame++) {
    if (!(Math.abs(changeOn(known, frame - 1)) > Math.abs(changeOn(lowest, frame - 1)) + SAME_HEIGHT))
      continue;
    for (const step of [-1, 1]) {
      for (let at = frame; Math.abs(times[at] - times[frame]) < HANDOVER_SECONDS; at += step) eased[at] = NaN;
    }
  }
  return fillUnknown(times, eased);
}

/** Past the first and the last plant, only a move toward the floor is one: any other is a jump. */
function changesLevel(body: Float64Array, lowest: Float64Array, { first, end }: Run): boolean {
  const [before = 0, after = 0] = [body[first - 1], body[end]];
  const [low, high] = minMax(lowest, first, end - 1);
  return (
    Math.abs(before - after) > LEVEL &&
    high < Math.max(before, after) + SAME_HEIGHT &&
    low > Math.min(before, after) - SAME_HEIGHT
  );
}

function staysPut(paths: Paths, { first, end }: Run): boolean {
  return SIDES.every((side) =>
    [0, 2].every((axis) => {
      const [low, high] = minMax(paths[side].ball[axis], first, end - 1);
      return high - low < HOVER.spot;
    }),
  );
}

function hovers(times: Float64Array, lowest: Float64Array, { first, end }: Run): boolean {
  if (minMax(lowest, first, end - 1)[1] > HOVER.highest) return false;
  for (let frame = first, from = first; frame < end; frame++) {
    if (Math.abs(lowest[frame] - lowest[from]) > SAME_HEIGHT) from = frame;
    if (times[frame] - times[from] >= HOVER.seconds) return true;
  }
  return false;
}
