import type { Analysis } from '../../../../core/analysis/analysis.js';
import { ownSteps } from '../../../../core/analysis/contacts/gait.js';
import { tracePaths, type Paths } from '../../../../core/analysis/contacts/paths.js';
import { floorHeights, lowestSole } from '../../../../core/analysis/floor.js';
import { traceRoot } from '../../../../core/analysis/root.js';
import type { Numbers } from '../../../../core/animation/clip.js';
import { createClipContext } from '../../../../core/checks/context.js';
import { heightLimit } from '../../../../core/checks/foot-height.js';
import { AIRBORNE, onStandingLevel } from '../../../../core/checks/footing.js';
import { findLevels } from '../../../../core/checks/levels.js';
import { SIDES } from '../../../../core/humanoid/body.js';
import { minMax } from '../../../../core/math/series.js';
import type { CheckCode, Finding } from '../../../../schemas/generated/check-report.js';
import { timeToSample } from './clock.js';
import type { Series } from './rig-info.js';

type Level = 'below' | 'above';

/** The level that each finding about a foot's height is measured from. */
const LEVEL_OF_CODE: Partial<Record<CheckCode, Level>> = {
  'foot-float': 'above',
  'foot-sink': 'below',
  'toe-sink': 'below',
};

/** Above the floor, as the checks measure them. A foot and its toes can sink on one frame, each by its own depth. */
export interface FootHeights {
  /** Of each sole's lowest point. Under the floor that is the heel or the ball, since the tip is only an estimate. */
  readonly heights: Series;
  /** The same, but of the tip of the toes while a finding is about it. Only a foot with such a finding has it. */
  readonly tips: Series;
}

export function measureHeights(analysis: Analysis, findings: readonly Finding[]): FootHeights {
  const { playback, body, floor, legCm, take } = analysis;
  const paths = tracePaths(playback, body);
  const floors = floorHeights(floor, paths);
  const rises = measureRootRise(analysis, paths);
  const found = findings.filter(({ code }) => code in LEVEL_OF_CODE);
  const levelAt = found.length > 0 ? traceLevels(analysis) : undefined;
  const [heights, tips]: Series[] = [{}, {}];
  for (const side of SIDES) {
    const bones = [body.legs[side].ankle, body.legs[side].ball ?? -1].map(
      (bone) => take.skeleton[bone]?.name,
    );
    const own = found.filter(({ bone }) => bones.includes(bone!));
    // During a finding the floor is the level that the check chose, which on a climb may not be the root's.
    const levels = rises.slice();
    for (const finding of own) {
      for (const frame of listFrames(playback.times, finding))
        levels[frame] = levelAt!(LEVEL_OF_CODE[finding.code]!, playback.times[frame]);
    }
    const [heel, ball, tip] = [paths[side].heel, paths[side].ball, paths[side].tip].map(([, up]) =>
      up.map((height, frame) => (height - floors[frame] - levels[frame]) * legCm),
    );
    const sole = heel.map((height, frame) => Math.min(height, ball[frame], Math.max(tip[frame], 0)));
    heights[side] = sole;
    for (const dip of own.filter(({ code }) => code === 'toe-sink'))
      for (const frame of listFrames(playback.times, dip)) (tips[side] ??= sole.slice())[frame] = tip[frame];
  }
  return { heights, tips };
}

/** In leg lengths above the floor, on each frame. Only a root that climbs or drops far, as the feet do, takes the floor along. */
function measureRootRise({ playback, body, floor }: Analysis, paths: Paths): Float64Array {
  const rises = traceRoot(playback, body)?.path[1].map((height) => height - floor.height);
  const goesFar = (heights: Float64Array): boolean => {
    const [low, high] = minMax(heights);
    return high - low > AIRBORNE;
  };
  return rises && goesFar(rises) && goesFar(lowestSole(paths))
    ? rises
    : new Float64Array(playback.times.length);
}

/** By time, the lowest or the highest level that the check lets a foot stand on, in leg lengths above the floor. */
function traceLevels(analysis: Analysis): (which: Level, time: number) => number {
  const context = createClipContext(analysis.take, analysis.overrides, analysis);
  const { gait } = onStandingLevel(context.analysis);
  const { first, end } = ownSteps(gait);
  const times = gait.paths.times.subarray(first, end + 1);
  const levels = findLevels(context, gait, heightLimit(context));
  return (which, time) => levels[which][Math.round(timeToSample({ times }, time))];
}

function listFrames(times: Numbers, { seconds }: Finding): number[] {
  const [first, last] = minMax(Float64Array.from(Object.values(seconds!)));
  const [from, to] = [first, last].map((time) => Math.round(timeToSample({ times }, time)));
  return Array.from({ length: to - from + 1 }, (_, step) => from + step);
}
