import { Analysis } from '../../analysis/analysis.js';
import type { Track } from '../../animation/clip.js';
import { replacing } from '../../animation/transaction.js';
import { findLevelRoot, isRootPlayingHips, levelRoot } from '../../solvers/root/level.js';
import { placeRoot } from '../../solvers/root/place.js';
import type { RetargetPlan } from './plan.js';
import { findTravelRoot } from './rig.js';
import { isAnimated } from './travel.js';

/** In degrees. A root that leans less is level. */
const LEVEL = 1;

/**
 * The source with a root that the target's can follow. An engine moves the capsule by the root, so the hips' motion on
 * it, or a tilt that nobody animated, goes to the hips. Whatever an animator keyed on it stays.
 */
export function levelSourceRoot(
  plan: RetargetPlan,
  source: Analysis,
): { analysis: Analysis; notes: string[] } {
  const root = findTravelRoot(plan.source);
  if (root === undefined || plan.target.body.root === undefined) return { analysis: source, notes: [] };
  const { take, overrides, body } = source;
  const rooted = root === body.root ? source : new Analysis(take, overrides, { ...body, root });
  const levelled = (tracks: Track[], note: string): { analysis: Analysis; notes: string[] } => ({
    analysis: source.after(replacing(tracks)),
    notes: [note],
  });

  if (isRootPlayingHips(rooted)) {
    const { path, yaws } = findLevelRoot(rooted);
    const from = { path: [path[0], path[1].fill(0), path[2]] as const, yaws: yaws.fill(0) };
    return levelled(
      placeRoot(rooted, { from }),
      "The source has the hips' motion on its root, or above it. The root keeps the level travel, and the hips have the rest.",
    );
  }
  if (
    isAnimated(rooted.legPlayback, root, 'rotation') ||
    rooted.rootPath!.tilts.every((degrees) => degrees < LEVEL)
  )
    return { analysis: source, notes: [] };
  return levelled(
    levelRoot(rooted),
    "The source's root is tilted. It was levelled, and the hips make up for that.",
  );
}
