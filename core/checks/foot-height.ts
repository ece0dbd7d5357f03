import { SIDES, type Side } from '../humanoid/body.js';
import { floorHeights } from '../analysis/floor.js';
import { eitherPart } from '../analysis/contacts/detect.js';
import { ownSteps, type Gait } from '../analysis/contacts/gait.js';
import { soleHeights } from '../analysis/contacts/paths.js';
import { minMax, findRuns } from '../analysis/contacts/series.js';
import { findEpisodes, inCm, spoken, type Episode, type Fault } from './fault.js';
import { onStandingLevel } from './variants.js';
import type { ClipContext, Humanoid } from './context.js';

/** How far from the ground a planted sole may be, in body sizes. */
const HEIGHT = 0.04;
/**
 * A foot stands, at any height, if for `seconds` its height varies by less than `legs`, its heel and ball are within
 * `tilt` of level, and its hip is `hipAbove` over it. Lengths are leg lengths.
 */
const STANDING = { seconds: 0.15, legs: 0.01, tilt: 0.05, hipAbove: 0.6 };

export function findHeightFaults(context: Humanoid<ClipContext>): Fault[] {
  const { floor, legCm } = context.analysis;
  const standing = onStandingLevel(context.analysis);
  const { gait } = standing;
  const { first, end } = ownSteps(gait);
  const times = gait.paths.times.subarray(first, end + 1);
  const floors = floorHeights(floor, gait.paths);
  const soles = SIDES.map((side) =>
    soleHeights(gait.paths[side]).map((height, frame) => height - floors[frame]),
  );
  const trustsContacts = standing === context.analysis || standsOrSteps(gait);
  const plants = SIDES.map((side, i) =>
    plantHeights(gait, side, soles[i], soles[1 - i], trustsContacts).subarray(first, end + 1),
  );
  // With no plant the body flies, swims or falls, and the game decides how high.
  if (plants.every((heights) => heights.every(Number.isNaN))) return [];
  const limit = (HEIGHT * context.sizeCm) / legCm;

  return SIDES.flatMap((side, i) => {
    const { heel, ball } = gait.paths[side];
    // The tip of the toes is only an estimate, and many rigs let it dip.
    const depths = times.map(
      (_, frame) => floors[first + frame] - Math.min(heel[1][first + frame], ball[1][first + frame]),
    );
    const toFault =
      (code: Fault['code'], says: (far: string) => string) =>
      ({ seconds, peak }: Episode): Fault => {
        const measured = inCm(peak * legCm);
        return { code, bone: context.body.legs[side].ankle, seconds, measured, says: says(spoken(measured)) };
      };
    return [
      ...findEpisodes(times, plants[i], limit).map(
        toFault('foot-float', (far) => `is planted ${far} above the ground.`),
      ),
      ...findEpisodes(times, depths, limit, limit / 2).map(
        toFault('foot-sink', (far) => `goes ${far} under the ground.`),
      ),
    ];
  });
}

/** Far from the ground a still foot may just be hanging, so it takes a flat foot or a stride to show that it stands. */
function standsOrSteps({ planted }: Gait): boolean {
  const feet = SIDES.map((side) => planted[side]);
  return (
    feet.some(({ heel, ball }) => heel.some((isDown, step) => isDown && ball[step])) ||
    feet.map(eitherPart).every((steps) => steps.includes(0) && steps.includes(1))
  );
}

/** On each frame of a plant, the sole's least height above the floor in it. NaN where the foot is not planted. */
function plantHeights(
  gait: Gait,
  side: Side,
  sole: Float64Array,
  otherSole: Float64Array,
  trustsContacts: boolean,
): Float64Array {
  const {
    times,
    [side]: { hip, heel, ball },
  } = gait.paths;
  const heights = new Float64Array(times.length).fill(NaN);
  for (const { first, end } of trustsContacts ? findRuns(eitherPart(gait.planted[side])) : []) {
    heights.fill(minMax(sole, first, end)[0], first, end + 1);
  }
  const bears = (frame: number): boolean =>
    Math.abs(heel[1][frame] - ball[1][frame]) < STANDING.tilt &&
    hip[1][frame] - Math.min(heel[1][frame], ball[1][frame]) > STANDING.hipAbove &&
    sole[frame] < otherSole[frame] + STANDING.tilt;
  for (let first = 0, end = 0; first < times.length; first = Math.max(end, first + 1)) {
    end = first;
    while (end < times.length && bears(end) && Math.abs(sole[end] - sole[first]) < STANDING.legs) end++;
    if (times[end - 1] - times[first] >= STANDING.seconds) heights.fill(sole[first], first, end);
  }
  return heights;
}
