import type { Analysis } from '../../analysis/analysis.js';
import type { Path } from '../../analysis/contacts/paths.js';
import { traceRoot } from '../../analysis/root.js';
import { toDegrees } from '../../math/scalar.js';
import { minMax } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Options } from './presets.js';

/** How the game moves the character, on each frame of the clip. */
export interface Trajectory {
  readonly source: 'root' | 'hips' | 'feet' | 'none';
  /** Centimetres along the level path, from the first frame. */
  readonly distances: Float64Array;
  /** Centimetres a second. */
  readonly speeds: Float64Array;
  /** Degrees from the first frame, positive to the right as in Unreal, and not wrapped. */
  readonly yaws: Float64Array;
}

/** In leg lengths. A root, or hips, that never get this far from their first place are taken to stand. */
const LEAST_TRAVEL = { root: 0.02, hips: 0.5 };
/** A frame that is slower than this share of the top speed counts as standing. */
const STANDING_SHARE = 0.25;

export function traceTrajectory(analysis: Analysis): Trajectory {
  const { take, body, playback, legCm } = analysis;
  const { times } = playback;
  const first = Math.min(Number(analysis.referenceFrame.isPresent), times.length - 1);
  const reach = ([left, , forward]: Path): number =>
    left.reduce(
      (most, x, frame) =>
        frame > first ? Math.max(most, Math.hypot(x - left[first], forward[frame] - forward[first])) : 0,
      0,
    );
  const root = traceRoot(playback, body);
  const isRootDriven = root !== undefined && reach(root.path) > LEAST_TRAVEL.root;
  const groundSpeed = isRootDriven ? 0 : vec3.length(analysis.groundVelocity) * take.space.cmPerUnit;
  const { path } = isRootDriven ? root : traceRoot(playback, { ...body, root: body.hips })!;
  const source = isRootDriven
    ? 'root'
    : groundSpeed > 0
      ? 'feet'
      : reach(path) > LEAST_TRAVEL.hips
        ? 'hips'
        : 'none';

  const [left, , forward] = path;
  const [distances, yaws] = [new Float64Array(times.length), new Float64Array(times.length)];
  for (let frame = first + 1; frame < times.length; frame++) {
    const step =
      source === 'root' || source === 'hips'
        ? Math.hypot(left[frame] - left[frame - 1], forward[frame] - forward[frame - 1]) * legCm
        : groundSpeed * (times[frame] - times[frame - 1]);
    distances[frame] = distances[frame - 1] + step;
    yaws[frame] = root ? toDegrees(root.yaws[first] - root.yaws[frame]) : 0;
  }
  const speeds = distances.map((_, frame) => {
    const [before, after] = [Math.max(frame - 1, 0), Math.min(frame + 1, times.length - 1)];
    return after > before ? (distances[after] - distances[before]) / (times[after] - times[before]) : 0;
  });
  return { source, distances, speeds, yaws };
}

/** The frame that distance is counted from: where a start begins, a stop ends, or a pivot turns. */
export function findDistanceZero(
  { speeds }: Trajectory,
  wanted: Options['distanceZero'],
): { frame: number; kind: Exclude<Options['distanceZero'], 'auto'> } {
  const last = speeds.length - 1;
  const standing = STANDING_SHARE * minMax(speeds)[1];
  const slowest = speeds.reduce((best, speed, frame) => (speed < speeds[best] ? frame : best), 0);
  const guess =
    speeds[0] <= standing
      ? 'start'
      : speeds[last] <= standing
        ? 'end'
        : speeds[slowest] <= standing
          ? 'slowest'
          : 'start';
  const kind = wanted === 'auto' ? guess : wanted;
  return { frame: { start: 0, end: last, slowest }[kind], kind };
}
