import type { Span } from '../../schemas/generated/check-report.js';
import { SIDES, type Side } from '../humanoid/body.js';
import { clamp, hypot, median } from '../math/scalar.js';
import type { Analysis } from '../analysis/analysis.js';
import { eitherPart } from '../analysis/contacts/detect.js';
import { ownSteps, type Gait } from '../analysis/contacts/gait.js';
import { soleHeights, type Path } from '../analysis/contacts/paths.js';
import { findRuns, type Run } from '../math/series.js';
import { inCm, spoken, type Fault } from './fault.js';
import { afterFirmLock, afterFootLock, FIRM_LOCK } from './footing.js';
import type { ClipContext, Humanoid } from './context.js';

/** How far a planted foot may go: in body sizes, plus a share of how far the body passes over it meanwhile. */
const SLIDE = { sizes: 0.04, ofStride: 0.03, longestStride: 1.5 };
/** A fast body hides a slide, so what it travels in this many seconds is added to `footSlide`. */
const BLUR_SECONDS = 0.012;
/** A sole that is more leg lengths than this above its plant's usual height is still landing, or already leaving. */
const BEARING = 0.01;
/**
 * A foot is dragged if for `seconds` it is within `height` of the floor, rises slower than `rising`, and has its hip
 * `hipAbove` the floor, all in leg lengths. Faster than `shuffle` body sizes a second, it is a step with no lift.
 */
const DRAG = { height: 0.03, rising: 0.03, hipAbove: 0.5, seconds: 0.15, shuffle: 0.9 };

/** The frames at each end of a plant that cover less than this share of its slide are not reported. */
const STILL_SHARE = 0.02;

interface Move {
  readonly left: number;
  readonly forward: number;
}

interface Slide {
  readonly seconds: Span;
  readonly cm: number;
  /** How fast the body passes over the foot meanwhile. */
  readonly cmPerSecond: number;
}

export function findSlides(context: Humanoid<ClipContext>): Fault[] {
  return SIDES.flatMap((side) => {
    const slides = findFootSlides(context.analysis, side);
    const remainsAfter = (lock: (analysis: Analysis) => Analysis): ((seconds: Span) => boolean) => {
      let locked: Slide[] | undefined;
      return ({ first, last }) =>
        (locked ??= findFootSlides(lock(context.analysis), side)).some(
          ({ seconds }) => seconds.last > first && seconds.first < last,
        );
    };
    const [outlastsLock, outlastsFirmLock] = [afterFootLock, afterFirmLock].map(remainsAfter);
    return slides.map(({ seconds, cm, cmPerSecond }): Fault => {
      const isMinor = cm < context.limits.footSlide * context.sizeCm + BLUR_SECONDS * cmPerSecond;
      // Trying the repair costs as much as all the checks, so a note goes without.
      const isDragged = !isMinor && outlastsLock(seconds);
      const remains = isDragged && outlastsFirmLock(seconds);
      const measured = inCm(cm);
      const says = `slides ${spoken(measured)} while it is planted${remains ? ', in a way that Foot Lock does not repair' : ''}.`;
      return {
        code: 'foot-slide',
        bone: context.body.legs[side].ankle,
        seconds,
        measured,
        says,
        needsArtist: remains,
        repairOptions: isDragged ? { thresholds: FIRM_LOCK } : undefined,
        isMinor,
      };
    });
  });
}

function findFootSlides({ gait, legCm, sizeCm }: Analysis, side: Side): Slide[] {
  const own = ownSteps(gait);
  const { times, hips } = gait.paths;
  const sole = soleHeights(gait.paths[side]);
  return findRuns(groundedSteps(gait, side, sole, sizeCm / legCm)).flatMap((plant) => {
    const [first, end] = [Math.max(plant.first, own.first), Math.min(plant.end, own.end)];
    if (first >= end) return [];
    // A plant across a loop's seam is measured whole, and one that never ends over one cycle.
    const run = plant.end - plant.first > own.end - own.first ? { first, end } : plant;
    const { legs, worst, covered } = measureSlip(gait, side, run, sole);
    const stride = Math.min(lengthOf(measureMove(gait, hips, run.first, run.end)), SLIDE.longestStride);
    if (legs * legCm <= SLIDE.sizes * sizeCm + SLIDE.ofStride * stride * legCm) return [];

    // Only the frames on which the foot moves are reported. Across a loop's seam, that may be one end of the clip.
    const part = covered.subarray(first - run.first, end - run.first + 1);
    const path = part[part.length - 1] - part[0];
    if (path < covered[covered.length - 1] / 3) return [];
    const from = first + part.findLastIndex((sum) => sum <= part[0] + STILL_SHARE * path);
    const to = first + part.findIndex((sum) => sum >= part[0] + (1 - STILL_SHARE) * path);
    const seconds = { first: times[from], last: times[to], worst: times[clamp(worst, from, to)] };
    return [
      { seconds, cm: legs * legCm, cmPerSecond: (stride * legCm) / (times[run.end] - times[run.first]) },
    ];
  });
}

/** The steps on which the foot is planted, and those on which it is dragged too fast to seem so. */
function groundedSteps(gait: Gait, side: Side, sole: Float64Array, sizeInLegs: number): Uint8Array {
  const {
    times,
    [side]: { hip },
  } = gait.paths;
  const grounded = eitherPart(gait.planted[side]);
  const keepsDown = grounded.map((isPlanted, step) =>
    Number(
      !isPlanted &&
        Math.abs(sole[step] - gait.floor) < DRAG.height &&
        Math.abs(sole[step + 1] - sole[step]) < DRAG.rising * (times[step + 1] - times[step]) &&
        hip[1][step] - gait.floor > DRAG.hipAbove,
    ),
  );
  for (const { first, end } of findRuns(keepsDown)) {
    let fastest = 0;
    for (let step = first; step < end; step++)
      fastest = Math.max(fastest, lengthOf(slipOn(gait, side, step)) / (times[step + 1] - times[step]));
    const isLasting = times[end] - times[first] >= DRAG.seconds || (grounded[first - 1] && grounded[end]);
    if (isLasting && fastest < DRAG.shuffle * sizeInLegs) grounded.fill(1, first, end);
  }
  return grounded;
}

/** How far the foot gets from where it landed and on which frame, and the length of its path up to each frame. */
function measureSlip(
  gait: Gait,
  side: Side,
  { first, end }: Run,
  sole: Float64Array,
): { legs: number; worst: number; covered: Float64Array } {
  const ceiling = median(sole.subarray(first, end + 1)) + BEARING;
  const covered = new Float64Array(end - first + 1);
  const slip = { legs: 0, worst: first, covered };
  for (let step = first, left = 0, forward = 0; step < end; step++) {
    covered[step - first + 1] = covered[step - first];
    if (Math.min(sole[step], sole[step + 1]) > ceiling) continue;
    const move = slipOn(gait, side, step);
    covered[step - first + 1] += lengthOf(move);
    const distance = hypot((left += move.left), (forward += move.forward));
    if (distance <= slip.legs) continue;
    slip.legs = distance;
    slip.worst = step + 1;
  }
  return slip;
}

/** The move of the point between heel, ball and tip that moves least, so that a roll or a pivot is no slide. */
function slipOn(gait: Gait, side: Side, step: number): Move {
  const leg = gait.paths[side];
  const ball = measureMove(gait, leg.ball, step, step + 1);
  const rear = leastBetween(measureMove(gait, leg.heel, step, step + 1), ball);
  const front = leastBetween(ball, measureMove(gait, leg.tip, step, step + 1));
  return lengthOf(rear) < lengthOf(front) ? rear : front;
}

/** Against the ground, which moves under a clip that walks in place. */
function measureMove({ paths: { times }, groundVelocity }: Gait, path: Path, from: number, to: number): Move {
  const seconds = times[to] - times[from];
  return {
    left: path[0][to] - path[0][from] - groundVelocity[0] * seconds,
    forward: path[2][to] - path[2][from] - groundVelocity[2] * seconds,
  };
}

function leastBetween({ left, forward }: Move, to: Move): Move {
  const dx = to.left - left;
  const dz = to.forward - forward;
  const share = clamp(-(left * dx + forward * dz) / (dx * dx + dz * dz) || 0, 0, 1);
  return { left: left + share * dx, forward: forward + share * dz };
}

function lengthOf({ left, forward }: Move): number {
  return hypot(left, forward);
}
