import { SIDES, type Side } from '../humanoid/body.js';
import { clamp, median } from '../math/scalar.js';
import { eitherPart } from '../analysis/contacts/detect.js';
import { ownSteps, type Gait } from '../analysis/contacts/gait.js';
import { soleHeights } from '../analysis/contacts/paths.js';
import { rangeOf, findRuns } from '../analysis/contacts/series.js';
import { findEpisodes, inCm, spoken, type Episode, type Fault } from './fault.js';
import { footingOf } from './footing.js';
import type { ClipContext, Humanoid } from './context.js';

/** How far from the ground a planted sole may be, in body sizes. */
const HEIGHT = 0.04;
/** In leg lengths. A rig that does not stand on its floor hides how thick its soles are, or where that floor is. */
const UNKNOWN = { sole: 0.06, floor: 0.5 };
/** A flat foot under an upright body stands, wherever it is, if it holds its height for this long. */
const STANDING = { seconds: 0.15, legs: 0.01, tilt: 0.05, hipAbove: 0.6 };

export function findHeightFaults(subject: Humanoid<ClipContext>): Fault[] {
  const { gaitOnLevel: gait, level, legCm } = footingOf(subject);
  const { first, end } = ownSteps(gait);
  const times = gait.paths.times.subarray(first, end + 1);
  const soles = SIDES.map((side) => soleHeights(gait.paths[side]));
  const trustsContacts = level === 0 || standsOrSteps(gait);
  const plants = SIDES.map((side, i) =>
    plantHeights(gait, side, soles[i], soles[1 - i], trustsContacts).subarray(first, end + 1),
  );
  const planted = plants.flatMap((heights) => [...heights.filter((height) => !Number.isNaN(height))]);
  // With no plant the body flies, swims or falls, and the game decides how high.
  if (planted.length === 0) return [];
  const ground = (subject.body.isGrounded ? 0 : guessGround(level + median(planted))) - level;
  const limit = (HEIGHT * subject.sizeCm) / legCm;

  return SIDES.flatMap((side, i) => {
    const { heel, ball } = gait.paths[side];
    // The tip of the toes is only an estimate, and many rigs let it dip.
    const depths = times.map((_, frame) => ground - Math.min(heel[1][first + frame], ball[1][first + frame]));
    const faultOf =
      (code: Fault['code'], says: (far: string) => string) =>
      ({ seconds, peak }: Episode): Fault => {
        const measured = inCm(peak * legCm);
        return { code, bone: subject.body.legs[side].ankle, seconds, measured, says: says(spoken(measured)) };
      };
    return [
      ...findEpisodes(
        times,
        plants[i].map((height) => height - ground),
        limit,
      ).map(faultOf('foot-float', (far) => `is planted ${far} above the ground.`)),
      ...findEpisodes(times, depths, limit, limit / 2).map(
        faultOf('foot-sink', (far) => `goes ${far} under the ground.`),
      ),
    ];
  });
}

/** Far from the ground a still foot may just be hanging, so it takes a flat foot or a stride to show a stance. */
function standsOrSteps({ planted }: Gait): boolean {
  const feet = SIDES.map((side) => planted[side]);
  return (
    feet.some(({ heel, ball }) => heel.some((isDown, step) => isDown && ball[step])) ||
    feet.map(eitherPart).every((steps) => steps.includes(0) && steps.includes(1))
  );
}

function guessGround(usualPlant: number): number {
  return Math.abs(usualPlant) > UNKNOWN.floor ? usualPlant : clamp(usualPlant, -UNKNOWN.sole, UNKNOWN.sole);
}

/** On each frame of a plant, how low the sole gets in it. NaN where the foot is not planted. */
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
    heights.fill(rangeOf(sole, first, end)[0], first, end + 1);
  }
  const bears = (frame: number): boolean =>
    Math.abs(heel[1][frame] - ball[1][frame]) < STANDING.tilt &&
    hip[1][frame] - sole[frame] > STANDING.hipAbove &&
    sole[frame] < otherSole[frame] + STANDING.tilt;
  for (let first = 0, end = 0; first < times.length; first = Math.max(end, first + 1)) {
    end = first;
    while (end < times.length && bears(end) && Math.abs(sole[end] - sole[first]) < STANDING.legs) end++;
    if (times[end - 1] - times[first] >= STANDING.seconds) heights.fill(sole[first], first, end);
  }
  return heights;
}
