import type { Analysis } from '../analysis/analysis.js';
import { eitherPart } from '../analysis/contacts/detect.js';
import { ownSteps, takesSteps, type Gait } from '../analysis/contacts/gait.js';
import { soleHeights } from '../analysis/contacts/paths.js';
import { floorHeights } from '../analysis/floor.js';
import { SIDES, type Side } from '../humanoid/body.js';
import { findRuns, minMax, subtract } from '../math/series.js';
import { AIRBORNE, onStandingLevel, standsOrSteps } from './footing.js';

/**
 * A foot stands, at any height, if for `seconds` its height varies by less than `legs`, its heel and ball are within
 * `tilt` of level, and its hip is `hipAbove` over it. Lengths are leg lengths.
 */
const STANDING = { seconds: 0.15, legs: 0.01, tilt: 0.05, hipAbove: 0.6 };

/** Where the feet stand, on each frame of `gait.paths` and for each of `SIDES`. Heights are in leg lengths. */
export interface Plants {
  readonly gait: Gait;
  readonly floors: Float64Array;
  /** The sole's lowest point, above the floor. */
  readonly soles: readonly Float64Array[];
  /** The least of those in a plant, and NaN where the foot is not planted. */
  readonly heights: readonly Float64Array[];
}

/** Undefined with no plant, or only far above the floor: the body flies, swims or falls, and the game decides how high. */
export function findPlants(analysis: Analysis): Plants | undefined {
  const standing = onStandingLevel(analysis);
  const { gait } = standing;
  const floors = floorHeights(analysis.floor, gait.paths);
  const soles = SIDES.map((side) => subtract(soleHeights(gait.paths[side]), floors));
  const trustsContacts = standing === analysis || standsOrSteps(gait);
  const heights = SIDES.map((side, i) => plantHeights(gait, side, soles[i], soles[1 - i], trustsContacts));
  const { first, end } = ownSteps(gait);
  const lowest = Math.min(...heights.map((each) => minMax(each, first, end)[0]));
  if (lowest === Infinity || (lowest > AIRBORNE && !takesSteps(gait.planted))) return undefined;
  return { gait, floors, soles, heights };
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
