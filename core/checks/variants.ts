import type { Analysis } from '../analysis/analysis.js';
import { footLock } from '../solvers/foot-lock/foot-lock.js';

// Other views of a clip that several foot checks need. Each is made once for a clip.

/** In leg lengths. Feet that stand further than this from the floor come near the height at which contacts are lost. */
const OFF_FLOOR = 0.05;

/** The clip with its floor where its feet stand. One that floats or sinks as a whole has contacts only there. */
export const onStandingLevel = oncePerClip((analysis) => {
  const { floor, body, take } = analysis;
  if (Math.abs(floor.standingHeight - floor.height) <= OFF_FLOOR) return analysis;
  return analysis.stating({
    floor: (body.ground + floor.standingHeight * body.legLength) * take.space.cmPerUnit,
  });
});

/** The clip as Foot Lock would leave it. A finding names that repair only if it has been seen to work. */
export const afterFootLock = oncePerClip((analysis) =>
  analysis.after(footLock(analysis.take, { syncIk: false }, analysis).edits),
);

function oncePerClip(derive: (analysis: Analysis) => Analysis): (analysis: Analysis) => Analysis {
  const known = new WeakMap<Analysis, Analysis>();
  return (analysis) => {
    if (!known.has(analysis)) known.set(analysis, derive(analysis));
    return known.get(analysis)!;
  };
}
