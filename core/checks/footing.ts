import type { Analysis } from '../analysis/analysis.js';
import { takesSteps, type Gait } from '../analysis/contacts/gait.js';
import { SIDES } from '../humanoid/body.js';
import { minMax } from '../math/series.js';
import { lockUntilStill } from '../solvers/foot-lock/passes.js';
import type { ClipContext } from './context.js';

// What several checks need to know of where the feet stand. Each view of a clip is made once.

/** In leg lengths. Feet that stand further than this from the floor come near the height at which contacts are lost. */
const OFF_FLOOR = 0.05;

/** In leg lengths. Feet that hang this far above the floor, or a root that changes height by it, are in the air on purpose. */
export const AIRBORNE = 0.4;

/** The clip with its floor where its feet stand. One that floats or sinks as a whole has contacts only there. */
export const onStandingLevel = (analysis: Analysis): Analysis => analysis.view(stateStandingLevel);

function stateStandingLevel(analysis: Analysis): Analysis {
  const { floor, body, take } = analysis;
  if (Math.abs(floor.standingHeight - floor.height) <= OFF_FLOOR) return analysis;
  return analysis.stating({
    floor: (body.ground + floor.standingHeight * body.legLength) * take.space.cmPerUnit,
  });
}

/** Far from the ground a still foot may just be hanging, so it takes a flat foot or a stride to show that it stands. */
export function standsOrSteps({ planted }: Gait): boolean {
  const feet = SIDES.map((side) => planted[side]);
  return (
    feet.some(({ heel, ball }) => heel.some((isDown, step) => isDown && ball[step])) || takesSteps(planted)
  );
}

/**
 * Whether the floor is wherever the root is: the root climbs or drops by `least` leg lengths, or the game is known to
 * put it back on the floor. A root that merely holds one height has climbed nothing.
 */
export function takesFloorAlong({ analysis: { rootPath }, take }: ClipContext, least: number): boolean {
  if (!rootPath) return false;
  const [low, high] = minMax(rootPath.path[1]);
  const { rootMotion = false, rootLocked = false } = take.clip.settings ?? {};
  return high - low >= least || rootMotion || rootLocked;
}

/** The clip as Foot Lock would leave it. A finding names that repair only if it has been seen to work. */
export const afterFootLock = (analysis: Analysis): Analysis => analysis.view(lock);

/** Thresholds with which Foot Lock also takes a dragged foot for a planted one. */
export const FIRM_LOCK = { contactSpeed: 1, contactSureSpeed: 0.9 };

export const afterFirmLock = (analysis: Analysis): Analysis => analysis.view(lockFirmly);

function lockFirmly(analysis: Analysis): Analysis {
  const firm = analysis.stating({ thresholds: { ...analysis.overrides.thresholds, ...FIRM_LOCK } });
  return lock(firm).stating({ thresholds: analysis.overrides.thresholds });
}

function lock(analysis: Analysis): Analysis {
  return lockUntilStill(analysis, { stretch: false }).last.analysis;
}
