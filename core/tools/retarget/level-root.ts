import { Analysis } from '../../analysis/analysis.js';
import { replacing } from '../../animation/transaction.js';
import { onStandingLevel, standsOrSteps } from '../../checks/footing.js';
import { findLevelRoot, isRootPlayingHips, levelRoot } from '../../solvers/root/level.js';
import { placeRoot } from '../../solvers/root/place.js';
import type { RetargetPlan } from './plan.js';
import { findTravelRoot } from './rig.js';
import { isAnimated } from './travel.js';

/** In degrees. A root that leans less is level. */
const LEVEL = 1;

const NOTES = {
  playsHips:
    "The source has the hips' motion on its root, or above it. The root keeps the level travel, and the hips have the rest.",
  tilted: "The source's root is tilted. It was levelled, and the hips make up for that.",
};

interface Levelled {
  readonly analysis: Analysis;
  readonly notes: readonly string[];
}

/**
 * The source with a root that the target's can follow. An engine moves the capsule by the root, so the hips' motion on
 * it, or a tilt that nobody animated, goes to the hips. Whatever an animator keyed on it stays.
 */
export function levelSourceRoot(plan: RetargetPlan, source: Analysis): Levelled {
  const root = findTravelRoot(plan.source);
  if (root === undefined) return { analysis: source, notes: [] };
  const { take, overrides, body } = source;
  const rooted = root === body.root ? source : new Analysis(take, overrides, { ...body, root });
  const hasRoot = plan.target.body.root !== undefined;

  if (isRootPlayingHips(rooted)) {
    if (!hasRoot) return setDown(source);
    const { path, yaws } = findLevelRoot(rooted);
    const from = { path: [path[0], path[1].fill(0), path[2]] as const, yaws: yaws.fill(0) };
    const { analysis, notes } = setDown(source.after(replacing(placeRoot(rooted, { from }))));
    return { analysis, notes: [NOTES.playsHips, ...notes] };
  }
  const isTilted = rooted.rootPath!.tilts.some((degrees) => degrees > LEVEL);
  return hasRoot && isTilted && !isAnimated(rooted.legPlayback, root, 'rotation')
    ? { analysis: source.after(replacing(levelRoot(rooted))), notes: [NOTES.tilted] }
    : { analysis: source, notes: [] };
}

/** An auto-rigger that took the node above the root for the hips has misjudged the floor too, so the feet show where it is. */
function setDown(source: Analysis): Levelled {
  const standing = source.floor.source === 'user' ? source : onStandingLevel(source);
  if (standing === source || !standsOrSteps(standing.gait)) return { analysis: source, notes: [] };
  const cm = standing.overrides.floor!.toFixed(1);
  return {
    analysis: standing,
    notes: [
      `The source's feet stand at a height of ${cm} cm, which was taken for its floor. --floor states another.`,
    ],
  };
}
