import { PathLength } from '../animation/gaps.js';
import { positionAt } from '../animation/motion.js';
import { Playback } from '../animation/playback.js';
import { lineage } from '../animation/skeleton.js';
import { SIDES } from '../humanoid/body.js';
import { quantile, quantiles, round } from '../math/scalar.js';
import { differentiate, lengths, lesser, minMax, scaled, subtract } from '../math/series.js';
import * as vec3 from '../math/vec3.js';
import type { Analysis } from '../analysis/analysis.js';
import { findSupport, measureShares } from '../analysis/contacts/drift.js';
import type { Gait } from '../analysis/contacts/gait.js';
import { measureExtent, inComponentSpace, type Path, type Paths } from '../analysis/contacts/paths.js';
import { LEVEL } from './codes.js';
import type { Fault } from './fault.js';
import { afterFootLock, onStandingLevel } from './footing.js';
import type { ClipContext, Humanoid } from './context.js';

/** By what share the travel may exceed the stride, or fall short of it. */
const MISFIT = 0.08;
/** In leg lengths a second. Slower than this, neither the body nor the legs are going anywhere. */
const MOVING = 0.25;
/** In leg lengths: a walk's least distance, each foot's least lead, and the hips' height on all but `lowShare` of its frames. */
const WALK = { distance: 0.8, lead: 0.2, hipAbove: 0.5, lowShare: 0.2 };
/** A root that covers less of the stride than this holds still. Travel in metres that is read as centimetres covers 1%. */
const IN_PLACE = 0.005;
/** In leg lengths. Hips that range further than this have gone somewhere, even if they end where they began. */
const LUNGE = 2;

/** A wrong scale shows on more than this many steps, and in all samples within this share of their median's rank. */
const STEADY = { steps: 3, spread: 0.2 };

interface Misfit {
  /** The travel, as a multiple of the stride. */
  readonly ratio: number;
  readonly bone: number;
}

export function findRootScale({ analysis, limits }: Humanoid<ClipContext>): Fault[] {
  const misfit = findMisfit(analysis);
  if (!misfit) return [];
  const { ratio, bone } = misfit;
  const { times } = analysis.playback;
  const end = times[times.length - 1];
  return [
    {
      code: 'root-scale',
      bone,
      seconds: { first: times[0], last: end, worst: end },
      measured: { value: round(ratio, 3), unit: 'ratio' },
      says: `travels ${Number(ratio.toPrecision(3))} times as far as the legs stride.`,
      isMinor: Math.abs(ratio - 1) < limits.travelMisfit,
      ...chooseRepair(analysis, misfit),
    },
  ];
}

/** Foot Lock keeps the speed that the game moves at. Where the legs cannot reach that far, the travel has to give. */
function chooseRepair(analysis: Analysis, { ratio, bone }: Misfit): Partial<Fault> {
  if (findMisfit(afterFootLock(analysis)) === undefined) return {};
  if (bone !== analysis.body.root) return { needsArtist: true };
  return {
    repair: 'root-motion',
    repairOptions: { ...LEVEL, scale: Number((1 / ratio).toPrecision(4)) },
  };
}

function findMisfit(analysis: Analysis): Misfit | undefined {
  const { gait } = onStandingLevel(analysis);
  const found =
    vec3.length(gait.groundVelocity) > 0 ? findCreep(analysis, gait) : compareTravel(analysis, gait);
  return found && Math.abs(found.ratio - 1) > MISFIT ? found : undefined;
}

/** The hips' speed over the ground, against their speed over the foot that carries them. */
function compareTravel(analysis: Analysis, gait: Gait): Misfit | undefined {
  const { paths, clip } = gait;
  const { times, hips } = paths;
  const [left, forward] = [hips[0], hips[2]].map((values) => differentiate(times, values, 0));
  const fromHips = ([x, y, z]: Path): Path => [subtract(x, hips[0]), y, subtract(z, hips[2])];
  const [leftLeg, rightLeg] = SIDES.map((side) => ({ ...paths[side], ball: fromHips(paths[side].ball) }));
  const support = findSupport({
    ...gait,
    paths: { times, hips: fromHips(hips), left: leftLeg, right: rightLeg },
  });
  const shares = scaled(Float64Array.from(measureShares(support, left, forward, MOVING)), -1);
  // A wrong scale is wrong on most steps. One skid is a slide.
  const [low, usual, high] = quantiles(shares, [0.5 - STEADY.spread, 0.5, 0.5 + STEADY.spread]);
  const isSteady = shares.length > STEADY.steps && low > 0 && (low > 1 || high < 1);
  if (!isSteady || measureJourney(clip) * Math.min(usual, 2) < WALK.distance || !walks(paths, left, forward))
    return undefined;
  return { ratio: 1 / usual, bone: travellingBone(analysis) };
}

/** How far the hips get. A lunge that returns to its start does not count, but a long walk in a circle does. */
function measureJourney({ hips }: Paths): number {
  const level = [hips[0], hips[2]];
  return Math.max(
    Math.hypot(...level.map((values) => values[values.length - 1] - values[0])),
    measureExtent(hips) - LUNGE,
  );
}

/** Whether the body stays on its feet, and each of them takes the lead. */
function walks({ hips, left, right }: Paths, leftward: Float64Array, forward: Float64Array): boolean {
  const [across, along] = [0, 2].map((axis) => subtract(left.ball[axis], right.ball[axis]));
  const leads = lengths(leftward, forward).map((speed, step) =>
    speed < MOVING ? 0 : (across[step] * leftward[step] + along[step] * forward[step]) / speed,
  );
  const [behind, ahead] = minMax(leads);
  const heights = subtract(hips[1], lesser(left.ball[1], right.ball[1]));
  return Math.min(-behind, ahead) > WALK.lead && quantile(heights, WALK.lowShare) > WALK.hipAbove;
}

/** A clip that seems to walk in place may be one whose travel has been shrunk to a creep. */
function findCreep({ body, take, playback: { times } }: Analysis, gait: Gait): Misfit | undefined {
  const [start, end] = [times[0], times[times.length - 1]];
  const stride = vec3.scale(inComponentSpace(body, gait.groundVelocity), start - end);
  const ends = Playback.of(take, Float64Array.of(start, end));
  const creep = (bone: number | undefined, least: number): Misfit | undefined => {
    if (bone === undefined) return undefined;
    const travel = vec3.subtract(positionAt(ends.component(bone), 1), positionAt(ends.component(bone), 0));
    const ratio = vec3.dot(travel, stride) / vec3.dot(stride, stride);
    return ratio > least ? { ratio, bone } : undefined;
  };
  // The hips also surge within a stride, so they must go further to count.
  return creep(body.root, IN_PLACE) ?? creep(body.hips, MISFIT);
}

/** The highest bone that has most of the hips' travel. */
function travellingBone({ take: { skeleton }, body, playback }: Analysis): number {
  const bones = lineage(skeleton, body.hips);
  const pathLengths = bones.map(() => new PathLength());
  for (const [window] of playback.windows())
    bones.forEach((bone, i) => pathLengths[i].follow(window.component(bone)));
  return bones.findLast((_, i) => pathLengths[i].distance > pathLengths[0].distance / 3) ?? body.hips;
}
