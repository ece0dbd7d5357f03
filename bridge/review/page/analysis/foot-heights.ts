import type { Analysis } from '../../../../core/analysis/analysis.js';
import { tracePaths } from '../../../../core/analysis/contacts/paths.js';
import { floorHeights } from '../../../../core/analysis/floor.js';
import { traceRoot } from '../../../../core/analysis/root.js';
import { AIRBORNE } from '../../../../core/checks/footing.js';
import { SIDES } from '../../../../core/humanoid/body.js';
import { round } from '../../../../core/math/scalar.js';
import { minMax } from '../../../../core/math/series.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import type { Series } from './rig-info.js';

/** Above the floor, as the checks measure them. A foot and its toes can sink on one frame, each by its own depth. */
export interface FootHeights {
  /** Of each sole's lowest point. Under the floor that is the heel or the ball, since the tip is only an estimate. */
  readonly heights: Series;
  /** The same, but of the tip of the toes while a finding is about it. Only a foot with such a finding has it. */
  readonly tips: Series;
}

/** A root that climbs or drops far takes the floor along. */
export function measureHeights(analysis: Analysis, findings: readonly Finding[]): FootHeights {
  const { playback, body, floor, legCm, take } = analysis;
  const paths = tracePaths(playback, body);
  const rootHeights = traceRoot(playback, body)?.path[1];
  const [low, high] = rootHeights ? minMax(rootHeights) : [0, 0];
  const floors = floorHeights(floor, paths).map((height, frame) =>
    high - low > AIRBORNE ? height + rootHeights![frame] - floor.height : height,
  );
  const [heights, tips]: Series[] = [{}, {}];
  for (const side of SIDES) {
    const [heel, ball, tip] = [paths[side].heel, paths[side].ball, paths[side].tip].map(([, up]) =>
      up.map((height, frame) => (height - floors[frame]) * legCm),
    );
    const sole = heel.map((height, frame) => Math.min(height, ball[frame], Math.max(tip[frame], 0)));
    const toes = take.skeleton[body.legs[side].ball ?? -1]?.name;
    const dips = findings.flatMap(
      ({ code, bone, seconds }) => (code === 'toe-sink' && bone === toes && seconds) || [],
    );
    const isDipping = (time: number): boolean =>
      dips.some(({ first, last }) => first <= time && time <= last);
    heights[side] = sole;
    if (dips.length > 0)
      tips[side] = sole.map((height, frame) =>
        isDipping(round(playback.times[frame], 4)) ? tip[frame] : height,
      );
  }
  return { heights, tips };
}
