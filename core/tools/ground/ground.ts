import type { CheckCode, Finding } from '../../../schemas/generated/check-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Track } from '../../animation/clip.js';
import { buildMotion, transformAt } from '../../animation/motion.js';
import { isFault } from '../../checks/accepted.js';
import { checkClip } from '../../checks/check.js';
import { ALL_CODES } from '../../checks/codes.js';
import { SIDES } from '../../humanoid/body.js';
import { lesser, minMax, subtract } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import { placeLegs } from '../../solvers/foot-lock/solve.js';
import { placeBones } from '../../solvers/place-bones.js';
import { bendToes, unfoldToes } from '../../solvers/toes.js';
import { findUsualGap, measureWorstGap, planBody, planFeet } from './plan.js';
import { Stage } from './stage.js';

/**
 * In body sizes. A foot within `held` of the floor, which is 0.9 cm on an adult, is on it. Once anything must move, all
 * that is `moved` off goes, so that the rounding of a file cannot give the next run something to do.
 */
const TOLERANCE = { held: 0.01, moved: 0.005 };
/** A pass is kept only if it takes this share off the worst gap, or off the toes' depth. */
const MIN_GAIN = 0.1;
/** A foot that has been put on the floor may be found planted for longer, so the result is measured again. */
const MAX_PASSES = 8;
/** In leg lengths. A root that is this near to the height at which the feet stand has floated or sunk with them. */
const ROOT_WITH_FEET = 0.03;

const AT_STAKE: readonly CheckCode[] = [
  'foot-float',
  'foot-sink',
  'toe-sink',
  'foot-slide',
  'joint-range',
  'root-height',
  'pop',
];

export interface Grounding {
  /** The worst gap as the clip came, in leg lengths. */
  readonly gapBefore: number;
  readonly last: Stage;
  readonly isOnFloor: boolean;
  /** Why the clip was left as it came: the warnings that it would have got. */
  readonly harms: readonly CheckCode[];
}

/** Moves the body, then the legs, then the toes, until the result needs nothing more. Undefined if no foot is planted. */
export function ground(analysis: Analysis, isFlat: boolean): Grounding | undefined {
  const first = Stage.of(analysis, isFlat);
  if (!first) return undefined;
  const gapBefore = measureWorstGap(first.gaps);
  const [held, moved] = [TOLERANCE.held, TOLERANCE.moved].map(
    (size) => (size * analysis.sizeCm) / analysis.legCm,
  );
  const solve = (stage: Stage, planner: typeof planBody): Stage =>
    stage.advance(moveLegs(stage, planner, moved));
  const moveFeet = (stage: Stage): Stage => {
    const placed = solve(stage.advance(moveRoot(stage, held)), planBody);
    return measureWorstGap(placed.gaps) > held ? solve(placed, planFeet) : placed;
  };
  const moveToes = (stage: Stage): Stage =>
    stage.gaps.isTerrain ? stage : stage.advance(bendToes(stage.analysis));
  const improve = (stage: Stage, move: (stage: Stage) => Stage, measure: (stage: Stage) => number): Stage => {
    const before = measure(stage);
    if (before <= held) return stage;
    const next = move(stage);
    return measure(next) < (1 - MIN_GAIN) * before ? next : stage;
  };

  let last = first.advance(unfoldToes(analysis));
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = improve(
      improve(last, moveFeet, (stage) => measureWorstGap(stage.gaps)),
      moveToes,
      measureToeDepth,
    );
    if (next === last) break;
    last = next;
  }
  const harms = last === first || isFlat ? [] : findHarms(first, last);
  if (harms.length > 0) last = first;
  return { gapBefore, last, isOnFloor: measureWorstGap(last.gaps) <= held, harms };
}

/**
 * The codes of the warnings that grounding brings, if it brings as many as it clears. Feet that dangle in a fall look
 * planted, and on the floor they would skate.
 */
function findHarms(first: Stage, last: Stage): CheckCode[] {
  const ignore = ALL_CODES.filter((code) => !AT_STAKE.includes(code));
  const [after, before] = [last, first].map((stage) => {
    const { analysis } = stage;
    const { findings } = checkClip(analysis.take, { ...analysis.overrides, ignore }, analysis);
    stage.release();
    return findings.filter(isFault);
  });
  const missingFrom = (others: readonly Finding[]) => (finding: Finding) =>
    !others.some(({ code, bone }) => code === finding.code && bone === finding.bone);
  const brought = after.filter(missingFrom(before));
  return brought.length < before.filter(missingFrom(after)).length
    ? []
    : [...new Set(brought.map(({ code }) => code))];
}

function moveLegs({ analysis, gaps }: Stage, planner: typeof planBody, tolerance: number): Track[] {
  const plan = planner(gaps, tolerance);
  return plan ? placeLegs(analysis, gaps.gait, plan) : [];
}

/** Lowering the hips alone would leave such a root off the floor. */
function moveRoot({ analysis, gaps }: Stage, tolerance: number): Track[] {
  const { body, rootPath, floor, legPlayback } = analysis;
  const gap = findUsualGap(gaps);
  const isWithFeet =
    rootPath &&
    minMax(rootPath.path[1]).every((height) => Math.abs(height - floor.height - gap) < ROOT_WITH_FEET);
  if (!isWithFeet || Math.abs(gap) < Math.max(2 * ROOT_WITH_FEET, tolerance)) return [];
  return placeBones(legPlayback, (window) => {
    const lowered = buildMotion(window.times.length, (frame) => {
      const own = transformAt(window.component(body.root!), frame);
      return { ...own, translation: vec3.addScaled(own.translation, body.up, -gap * body.legLength) };
    });
    return new Map([[body.root!, lowered]]);
  });
}

/** The furthest that a tip is under the floor, or under its own ball where that is lower still. */
function measureToeDepth({ gaps: { gait, floors } }: Stage): number {
  return Math.max(
    ...SIDES.map((side) => {
      const { ball, tip } = gait.paths[side];
      return minMax(subtract(lesser(floors, ball[1]), tip[1]))[1];
    }),
  );
}
