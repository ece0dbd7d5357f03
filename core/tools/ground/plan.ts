import { emptyPath } from '../../analysis/contacts/paths.js';
import { ownFrames, repeatCycle } from '../../analysis/contacts/timeline.js';
import { median } from '../../math/scalar.js';
import { easedCover, findRuns, maxAbs, minMax, scaled } from '../../math/series.js';
import { easeKnee } from '../../solvers/foot-lock/knees.js';
import type { LockPlan } from '../../solvers/foot-lock/plan.js';
import { addNeededDrop, measureSpans, smoothDrop } from '../../solvers/foot-lock/reach.js';
import { followBody } from './body.js';
import { fillUnknown, findStandingRange, type FootGaps, type Gaps } from './gaps.js';

// Lengths here are leg lengths, as in the paths.

/** Where the body is this far from its usual gap, it is moved by more than that, for as long as it is `edge` from it. */
const EXCURSION = { least: 0.035, edge: 0.004 };
/** On terrain the level nearest to the floor is put on it, unless it is this far off. */
const NEAREST_LEVEL = 0.3;
/** A foot is lifted clear of the floor over about twice this long. */
const LIFT_SECONDS = 0.04;

/** The gap that the whole clip has. On terrain it is that of the level nearest to the floor. */
export function findUsualGap({ gait, body, isTerrain }: Gaps): number {
  const { first, end } = ownFrames(gait);
  const known = body.subarray(first, end).filter((gap) => !Number.isNaN(gap));
  if (!isTerrain) return median(known);
  const nearest = known.reduce((best, gap) => (Math.abs(gap) < Math.abs(best) ? gap : best), Infinity);
  return Math.abs(nearest) < NEAREST_LEVEL ? nearest : 0;
}

/** The furthest that a foot is from where Ground would put it. */
export function measureWorstGap(gaps: Gaps): number {
  if (gaps.isTerrain) return Math.abs(findUsualGap(gaps));
  const { first, end } = findStandingRange(gaps);
  return Math.max(
    maxAbs(followBody(gaps), first, end - 1),
    ...gaps.feet.flatMap((foot) => [
      minMax(foot.gaps, first, end - 1)[1],
      -minMax(foot.heights, first, end - 1)[0],
    ]),
  );
}

/** Lowers or raises the body, which changes no pose. Through a jump its shift is eased from the takeoff's to the landing's. */
export function planBody(gaps: Gaps, tolerance: number): LockPlan | undefined {
  const { gait, isTerrain } = gaps;
  const { times } = gait.paths;
  const usual = findUsualGap(gaps);
  const drop = new Float64Array(times.length).fill(Math.abs(usual) > tolerance ? usual : 0);
  const followed = followBody(gaps);
  const excursions = findRuns(
    Uint8Array.from(followed, (gap) => Number(Math.abs(gap - drop[0]) > EXCURSION.edge)),
  ).filter(
    ({ first, end }) =>
      !isTerrain && minMax(followed, first, end - 1).some((gap) => Math.abs(gap - drop[0]) > EXCURSION.least),
  );
  if (drop[0] === 0 && excursions.length === 0) return undefined;
  for (const { first, end } of excursions) drop.set(followed.subarray(first, end), first);

  const offset = emptyPath(times.length);
  offset[1].set(scaled(drop, -1));
  const [stretch, unlocked] = [1, 0].map((value) => new Float64Array(times.length).fill(value));
  const leg = { offset, stretch, unlocked };
  return { drop, left: leg, right: leg };
}

/** Moves each foot that is still off the floor by bending its leg. The pelvis goes down where a leg would not reach. */
export function planFeet(gaps: Gaps, tolerance: number): LockPlan | undefined {
  const { gait } = gaps;
  const { paths } = gait;
  if (gaps.isTerrain) return undefined;
  const [needed, maxStretch] = [0, 1].map((value) => new Float64Array(paths.times.length).fill(value));
  const legs = gaps.feet.map((foot) => {
    const offset = emptyPath(paths.times.length);
    offset[1].set(repeatCycle(planRise(gaps, foot, tolerance), gait));
    const held = foot.plants.map(({ first, end }) => ({ first, end: end - 1 }));
    const moves = { offset, spans: measureSpans(paths[foot.side]), held };
    addNeededDrop(needed, paths[foot.side], moves, maxStretch);
    return { side: foot.side, moves };
  });
  if (legs.every(({ moves }) => moves.offset[1].every((rise) => rise === 0))) return undefined;
  const drop = repeatCycle(smoothDrop(paths.times, repeatCycle(needed, gait)), gait);
  const [left, right] = legs.map(({ side, moves }) => {
    const { stretch, unlocked } = easeKnee(gait, side, moves, drop, { maxStretch, isTouchUp: false });
    for (const values of moves.offset) repeatCycle(values, gait);
    return {
      offset: moves.offset,
      stretch: repeatCycle(stretch, gait),
      unlocked: repeatCycle(unlocked, gait),
    };
  });
  return { drop, left, right };
}

function planRise(all: Gaps, { heights, gaps, plants }: FootGaps, tolerance: number): Float64Array {
  const { times } = all.gait.paths;
  const planted = new Float64Array(times.length).fill(NaN);
  for (const { first, end } of plants) {
    const isOff = minMax(gaps, first, end - 1).some((gap) => Math.abs(gap) > tolerance);
    for (let frame = first; frame < end; frame++) planted[frame] = isOff ? -gaps[frame] : 0;
  }
  const rise = fillUnknown(times, planted);
  const { first, end } = all.gait.period ? { first: 0, end: times.length } : findStandingRange(all);
  const depths = heights.map((height, frame) => (frame >= first && frame < end ? -height - rise[frame] : 0));
  const dips = new Float64Array(times.length);
  for (const dip of findRuns(Uint8Array.from(depths, (depth) => Number(depth > 1e-6)))) {
    if (minMax(depths, dip.first, dip.end - 1)[1] > tolerance)
      dips.set(depths.subarray(dip.first, dip.end), dip.first);
  }
  const lift = easedCover(times, dips, LIFT_SECONDS);
  return rise.map((value, frame) => value + (Number.isNaN(planted[frame]) ? lift[frame] : 0));
}
