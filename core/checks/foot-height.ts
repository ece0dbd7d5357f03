import { SIDES, type Side } from '../humanoid/body.js';
import { ownSteps, type Gait } from '../analysis/contacts/gait.js';
import { measureExtent, pointAt } from '../analysis/contacts/paths.js';
import { toDegrees } from '../math/scalar.js';
import { addScaled, lesser, minMax, subtract } from '../math/series.js';
import * as vec3 from '../math/vec3.js';
import { findEpisodes, inCm, spoken, type Episode, type Fault } from './fault.js';
import { AIRBORNE } from './footing.js';
import { findLevels } from './levels.js';
import type { ClipContext, Humanoid } from './context.js';
import { findPlants } from './plants.js';

/** How far from the ground a planted sole may be, in body sizes. */
const HEIGHT = 0.04;

/** A clip's only dip under the floor is seen at `times` the usual depth, if it lasts less than `seconds`. */
const LONE_DIP = { seconds: 0.25, times: 1.6 };

/** A toe that points down by this many degrees more than its foot is folded, and is seen at any depth. */
const FOLDED = 40;

/** One foot may rest up to this many times `footHeight` above the other, on its toes or its armour, in a stance. */
const STANCE = 2;
/** Clips that are made for ground that is not level. */
const UNEVEN = /uphill|downhill|slope|stair|incline|ladder/i;

const SENTENCES = {
  'foot-float': (far: string) => `is planted ${far} above the ground.`,
  'foot-sink': (far: string) => `goes ${far} under the ground.`,
  'toe-sink': (far: string) => `has its tip ${far} under the ground.`,
};

interface Sighting extends Episode {
  readonly code: keyof typeof SENTENCES;
  readonly bone: number;
  /** The size of a warning, in body sizes. */
  readonly visible: number;
}

/** `HEIGHT` in leg lengths. */
export function heightLimit({ sizeCm, analysis }: ClipContext): number {
  return (HEIGHT * sizeCm) / analysis.legCm;
}

export function findHeightFaults(context: Humanoid<ClipContext>): Fault[] {
  const { legCm } = context.analysis;
  const found = findPlants(context.analysis);
  if (!found) return [];
  const { gait, floors, soles } = found;
  const { first, end } = ownSteps(gait);
  const times = gait.paths.times.subarray(first, end + 1);
  const plants = found.heights.map((heights) => heights.subarray(first, end + 1));
  const limit = heightLimit(context);

  const { below, above, climbs } = findLevels(context, gait, limit);
  const lowestLevels = addScaled(below, floors.subarray(first), 1);
  const { footHeight, toeDepth } = context.limits;
  const sightings = SIDES.flatMap((side, i): Sighting[] => {
    const { heel, ball, tip } = gait.paths[side];
    const { ankle, ball: toes } = context.body.legs[side];
    const depthsOf = (heights: Float64Array): Float64Array => subtract(lowestLevels, heights.subarray(first));
    const sinks = findEpisodes(times, depthsOf(lesser(heel[1], ball[1])), limit, limit / 2);
    // The toes of a sunken foot are at fault only where they go deeper still.
    const sunk = sinks.reduce((deepest, { peak }) => Math.max(deepest, peak), 0);
    const isFolded = ({ at }: Episode): boolean => measureFold(gait.paths[side], first + at) > FOLDED;
    const toeDips = findEpisodes(times, depthsOf(tip[1]), limit / 4).filter(
      (episode) => episode.peak - sunk > (isFolded(episode) ? limit / 4 : limit),
    );
    const floats = findEpisodes(times, subtract(plants[i], above), limit).map((episode) => {
      // A plant has one height, that of its lowest frame. Where the floor moves, the float may end before that frame.
      const lowest =
        soles[i].indexOf(plants[i][episode.at], first + times.indexOf(episode.seconds.first)) - first;
      const worst = times[lowest] <= episode.seconds.last ? times[lowest] : episode.seconds.worst;
      return { ...episode, seconds: { ...episode.seconds, worst } };
    });
    return [
      ...floats.map((episode) => ({
        ...episode,
        code: 'foot-float' as const,
        bone: ankle,
        visible: footHeight,
      })),
      ...sinks.map((episode) => ({
        ...episode,
        code: 'foot-sink' as const,
        bone: ankle,
        visible: footHeight,
      })),
      ...(toes === undefined
        ? []
        : toeDips.map((episode) => ({
            ...episode,
            code: 'toe-sink' as const,
            bone: toes,
            visible: isFolded(episode) ? 0 : toeDepth,
          }))),
    ];
  });

  const [lowest] = minMax(below);
  const walks = vec3.length(gait.groundVelocity) > 0 || measureExtent(gait.clip.hips) > 1;
  const visibles = sightings.filter(({ peak, visible }) => peak * legCm >= visible * context.sizeCm);
  const isPlanted = (_: number, frame: number): boolean =>
    plants.some((heights) => !Number.isNaN(heights[frame]));
  const [firstPlant, lastPlant] = [times.find(isPlanted)!, times.findLast(isPlanted)!];
  return sightings.map(({ code, bone, seconds, peak, at, visible }) => {
    const measured = inCm(peak * legCm);
    const isLoneDip =
      code !== 'foot-float' && visibles.length === 1 && seconds.last - seconds.first < LONE_DIP.seconds;
    // A foot that dangles through the floor at one end of a clip is in a jump or a fall.
    const dangles = seconds.last < firstPlant || seconds.first > lastPlant;
    const isSmall = measured.value < visible * context.sizeCm * (isLoneDip ? LONE_DIP.times : 1);
    // A foot that swings below a raised level hangs beside a ledge.
    const isBesideLedge = below[at] > lowest && plants.every((heights) => Number.isNaN(heights[at]));
    const isStance =
      code === 'foot-float' &&
      measured.value < STANCE * visible * context.sizeCm &&
      !walks &&
      plants.some((heights) => heights[at] - above[at] < limit);
    const isOnOtherLevel = climbs && (peak > AIRBORNE || below[at] < above[at] || isBesideLedge);
    return {
      code,
      bone,
      seconds,
      measured,
      says: SENTENCES[code](spoken(measured)),
      isMinor: isSmall || isStance || dangles || isOnOtherLevel || UNEVEN.test(context.take.clip.name),
    };
  });
}

/** How many degrees the toe is bent from its foot's line, if that is downward. */
function measureFold(leg: Gait['paths'][Side], frame: number): number {
  const [heel, ball, tip] = [leg.heel, leg.ball, leg.tip].map((path) => pointAt(path, frame));
  const [foot, toe] = [vec3.normalize(vec3.subtract(ball, heel)), vec3.normalize(vec3.subtract(tip, ball))];
  return toe[1] < foot[1] ? toDegrees(vec3.angle(foot, toe)) : 0;
}
