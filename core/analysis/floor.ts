import type { AnswerSource } from '../../schemas/generated/analysis-summary.js';
import { SIDES, type Body } from '../humanoid/body.js';
import { mean, median, quantile, toRadians } from '../math/scalar.js';
import { addScaled, lesser, subtract } from '../math/series.js';
import { measureExtent, type Paths } from './contacts/paths.js';
import type { Thresholds } from './thresholds.js';

// Lengths here are leg lengths, as in the paths.

/** The lower sole is blended into the other over this difference in height, so that it has no kink as weight shifts. */
const BLEND_HEIGHT = 0.015;
/** The share of the settled soles that may lie below the floor, as noise. */
const BELOW_FLOOR_SHARE = 0.05;
/** A slope is believed only over this much travel, and where it explains this share of the variance in height. */
const SLOPE_EVIDENCE = { travel: 2, explainedShare: 0.6 };
/** Added to the variance of each level axis. A straight walk shows no slope across it, and this keeps that at zero. */
const SLOPE_DAMPING = 0.05;

/** What a clip walks on. */
export interface Floor {
  /** Along the body's up axis from the origin, in component-space units. */
  readonly level: number;
  /** The same, in leg lengths above the ground of the reference pose, which is height 0 of the paths. */
  readonly height: number;
  /** Where a capture's floor is not level. `height` is then that under the middle of the walk. */
  readonly slope?: Slope;
  /** Where the feet stand, measured as `height` is. It differs from that where a clip floats or sinks. */
  readonly standingHeight: number;
  /** `file` is a rig that stands on the origin, whose clips are trusted to do the same. */
  readonly source: AnswerSource;
}

/** A plane's rise for each unit to the left and forward, and a point where it has risen by 0. */
export interface Slope {
  readonly left: number;
  readonly forward: number;
  readonly pivot: readonly [left: number, forward: number];
}

interface FloorHints {
  /** In component-space units. */
  readonly statedLevel?: number;
  /** Taking a slope out of a cycle would open its seam, so a cycle has none. */
  readonly isCycle: boolean;
  readonly thresholds: Thresholds;
}

export function estimateFloor(
  body: Body,
  paths: Paths,
  { statedLevel, isCycle, thresholds }: FloorHints,
): Floor {
  const lowest = lowestSole(paths);
  const settled = findSettled(paths.times, lowest, thresholds.floorSpeed);
  const source = statedLevel !== undefined ? 'user' : body.isGrounded ? 'file' : 'guess';
  const slope = source === 'guess' && !isCycle ? fitSlope(paths, lowest, settled, thresholds) : undefined;
  const rises = floorHeights({ height: 0, slope }, paths);
  const levelled = subtract(lowest, rises);
  const heights = settled.length > 0 ? pick(levelled, settled) : levelled;
  const bottom = quantile(heights, BELOW_FLOOR_SHARE);
  const standingHeight = median(heights.filter((height) => height <= bottom + thresholds.floorBand));

  const level = statedLevel ?? body.ground + (source === 'guess' ? standingHeight * body.legLength : 0);
  return { level, height: (level - body.ground) / body.legLength, slope, standingHeight, source };
}

/** The frames that the sole reaches slowly. The step from frame 0 is left out, since that frame may be a reference pose. */
function findSettled(times: Float64Array, sole: Float64Array, speed: number): number[] {
  const frames: number[] = [];
  for (let frame = 2; frame < times.length; frame++)
    if (Math.abs(sole[frame] - sole[frame - 1]) < speed * (times[frame] - times[frame - 1]))
      frames.push(frame);
  return frames;
}

function pick(values: Float64Array, frames: readonly number[]): Float64Array {
  const picked = new Float64Array(frames.length);
  for (let at = 0; at < picked.length; at++) picked[at] = values[frames[at]];
  return picked;
}

/** On each frame, the height of the floor under the hips. */
export function floorHeights(
  { height, slope }: Pick<Floor, 'height' | 'slope'>,
  { hips }: Paths,
): Float64Array {
  const heights = new Float64Array(hips[0].length).fill(height);
  if (!slope) return heights;
  const { left, forward, pivot } = slope;
  heights.fill(height - left * pivot[0] - forward * pivot[1]);
  return addScaled(addScaled(heights, hips[0], left), hips[2], forward);
}

/** The height of the lower foot's heel or ball. The tips are left out: captured toes often dip through the floor. */
export function lowestSole(paths: Paths): Float64Array {
  const [left, right] = SIDES.map((side) => lesser(paths[side].heel[1], paths[side].ball[1]));
  return left.map((height, frame) => {
    const share = 1 / (1 + Math.exp((height - right[frame]) / BLEND_HEIGHT));
    return share * height + (1 - share) * right[frame];
  });
}

/** The least-squares plane through the settled soles, if it is a slight slope and not stairs, a ramp or noise. */
function fitSlope(
  { hips }: Paths,
  lowest: Float64Array,
  settled: readonly number[],
  { floorSlope }: Thresholds,
): Slope | undefined {
  if (settled.length === 0 || measureExtent(hips) <= SLOPE_EVIDENCE.travel) return undefined;
  const series = [hips[0], hips[2], lowest].map((values) => pick(values, settled));
  const centre = series.map(mean);
  const covariance = (a: number, b: number): number =>
    meanProduct(series[a], centre[a], series[b], centre[b]);

  const [xx, zz] = [covariance(0, 0) + SLOPE_DAMPING, covariance(1, 1) + SLOPE_DAMPING];
  const [xz, xy, zy, yy] = [covariance(0, 1), covariance(0, 2), covariance(1, 2), covariance(2, 2)];
  const determinant = xx * zz - xz * xz;
  const [left, forward] = [(xy * zz - zy * xz) / determinant, (zy * xx - xy * xz) / determinant];
  const isSlight = Math.atan(Math.hypot(left, forward)) < toRadians(floorSlope);
  const explainsHeights = left * xy + forward * zy > SLOPE_EVIDENCE.explainedShare * yy;
  return isSlight && explainsHeights ? { left, forward, pivot: [centre[0], centre[1]] } : undefined;
}

function meanProduct(a: Float64Array, fromA: number, b: Float64Array, fromB: number): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += (a[at] - fromA) * (b[at] - fromB);
  return total / a.length;
}
