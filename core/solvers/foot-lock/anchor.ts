import type { Side } from '../../humanoid/body.js';
import { clamp } from '../../math/scalar.js';
import { addScaled, lengths, minMax, shifted, subtract, type Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { pointAt, type Path } from '../../analysis/contacts/paths.js';
import { easyReach, type LegSpans } from './reach.js';

/** Hips that travel less than this many leg lengths during a plant, and less than this a second, are standing. */
const STRIDING = 0.5;
/** In leg lengths a second. */
const AT_REST = 0.3;
/**
 * The furthest that a foot may be moved to hold it, in leg lengths: `standing` plus `ofStride` times the stride, and
 * never more than `ever`. A contact that was given, and not detected, gets `ever`.
 */
const FURTHEST = { standing: 0.15, ofStride: 0.4, ever: 0.35 };
/** The cost of moving an anchor one unit from the middle of its slide, where one unit of overreach costs 1. */
const SHIFT_COST = 0.5;

/**
 * Chooses where a plant is held. `slip` has the offsets that hold it where it landed, and the result is to be taken
 * from them. There is none if the plant slides so far that the slide must be meant.
 */
export function chooseAnchor(
  slip: Path,
  gait: Gait,
  side: Side,
  spans: LegSpans,
  plant: Run,
): Vec3 | undefined {
  const { first, end } = plant;
  const [[lowX, highX], [lowZ, highZ]] = [minMax(slip[0], first, end), minMax(slip[2], first, end)];
  const middle: Vec3 = [(lowX + highX) / 2, 0, (lowZ + highZ) / 2];
  const travel = measureTravel(gait, side, plant);
  const stride = Math.max(travel - STRIDING, 0);
  const furthest = Math.min(
    gait.isKnown ? Infinity : FURTHEST.standing + FURTHEST.ofStride * stride,
    FURTHEST.ever,
  );
  const leeway = furthest - Math.hypot(highX - lowX, highZ - lowZ) / 2;
  if (leeway < 0) return undefined;

  const isStanding = stride === 0 && travel < STRIDING * (gait.paths.times[end] - gait.paths.times[first]);
  const poseFrame = findClipEnds(gait, plant).find((frame) => isStanding || isAtRest(gait, frame));
  if (poseFrame === undefined) return withinReach(slip, gait, side, spans, plant, middle);
  // Other clips blend with the poses that an action starts and ends in, so those stay as they are.
  const toEnd = vec3.subtract(pointAt(slip, poseFrame), middle);
  const isEndless = first === 0 && end === gait.paths.times.length - 1;
  // A foot that glides back to its place at the end of an action cannot be held without losing the action.
  if (vec3.length(toEnd) > leeway && isStanding && gait.period && !isEndless && !gait.isKnown)
    return undefined;
  return vec3.addScaled(middle, toEnd, clamp(leeway / (vec3.length(toEnd) || 1), 0, 1));
}

/** How far the hips go over the ground, or past the foot if that is further. */
function measureTravel({ paths, groundVelocity }: Gait, side: Side, { first, end }: Run): number {
  const moved = (path: Path): Vec3 => vec3.subtract(pointAt(path, end), pointAt(path, first));
  const ground = vec3.scale(groundVelocity, paths.times[end] - paths.times[first]);
  const distances = [ground, moved(paths[side].ankle)].map((under) =>
    vec3.subtract(moved(paths.hips), under),
  );
  return Math.max(...distances.map(([x, , z]) => Math.hypot(x, z)));
}

/** The clip's first and last frames, where the plant has them and the clip does not walk in place. */
function findClipEnds({ paths, period, groundVelocity }: Gait, { first, end }: Run): number[] {
  const ends = period ? [period, 2 * period] : [0, paths.times.length - 1];
  return vec3.length(groundVelocity) > 0 ? [] : ends.filter((frame) => frame >= first && frame <= end);
}

function isAtRest({ paths: { times, hips } }: Gait, frame: number): boolean {
  const [from, to] = [Math.max(frame - 2, 0), Math.min(frame + 2, times.length - 1)];
  return vec3.distance(pointAt(hips, from), pointAt(hips, to)) < AT_REST * (times[to] - times[from]);
}

/** A leg is seldom as straight at both ends of a plant, so the anchor moves toward the end with reach to spare. */
function withinReach(
  slip: Path,
  { paths }: Gait,
  side: Side,
  spans: LegSpans,
  { first, end }: Run,
  middle: Vec3,
): Vec3 {
  const { hip, ankle } = paths[side];
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const down = subtract(ankle[axis].subarray(first, end + 1), hip[axis].subarray(first));
    return axis === 1 ? down : addScaled(down, slip[axis].subarray(first), 1);
  });
  const reaches = x.map((_, at) => easyReach(spans, first + at));
  const overreachWith = (anchor: Vec3): number =>
    Math.max(
      minMax(subtract(lengths(lengths(shifted(x, -anchor[0]), shifted(z, -anchor[2])), y), reaches))[1],
      0,
    );
  const along = vec3.subtract(pointAt(slip, end), pointAt(slip, first));
  let best = { anchor: middle, cost: overreachWith(middle) };
  for (const sense of [-1, 1]) {
    for (let share = 0.1; share < 0.35; share += 0.1) {
      const anchor = vec3.addScaled(middle, along, sense * share);
      const cost = overreachWith(anchor) + SHIFT_COST * share * vec3.length(along);
      if (cost >= best.cost) break;
      best = { anchor, cost };
    }
  }
  return best.anchor;
}
