import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import type { Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Thresholds } from '../thresholds.js';
import { emptyPath, limbPaths, mapPaths, pointAt, setPoint, type Path, type Paths } from './paths.js';

/** A clip's paths as a game plays them. A loop has one more cycle on each side, so that its seam is like any frame. */
export interface Timeline {
  readonly paths: Paths;
  /** Where the clip's first frame is among the paths' frames. It is -1 when that frame is no part of the motion. */
  readonly start: number;
  /** The frames in one cycle, if the clip loops. */
  readonly period?: number;
  /** The body's rotation about the up axis over that cycle. */
  readonly rotation?: Quat;
}

interface TimelineHints {
  /** The first frame is a reference pose. */
  readonly skipsFirstFrame: boolean;
  /** Where the user or the clip states it. */
  readonly loops?: boolean;
  readonly thresholds: Thresholds;
}

/** A cycle that was resampled may miss its first pose by this share of one frame's movement as well. */
const RESAMPLING_SLACK = 0.4;
/** A longer take is a capture that nothing blends with, and unrolling it would triple its memory. */
const LONGEST_CYCLE_SECONDS = { guessed: 60, stated: 600 };

/**
 * Unrolls a stated loop. Unless a clip is stated not to loop, legs that end as they began are unrolled too, whatever
 * the rest of the body does: other clips blend with that pose, so a repair must leave both ends alike.
 */
export function buildTimeline(clip: Paths, { skipsFirstFrame, loops, thresholds }: TimelineHints): Timeline {
  const frames = clip.times.length;
  if (skipsFirstFrame && frames > 2) {
    const rest = ([x, y, z]: Path): Path => [x.subarray(1), y.subarray(1), z.subarray(1)];
    return { paths: mapPaths(clip, clip.times.subarray(1), rest), start: -1 };
  }
  const isTooLong =
    clip.times[frames - 1] - clip.times[0] > LONGEST_CYCLE_SECONDS[loops ? 'stated' : 'guessed'];
  if (frames < 4 || loops === false || isTooLong) return { paths: clip, start: 0 };

  const { legCycleGap } = thresholds;
  const closed = measureSeam(clip, legCycleGap, (path) => pointAt(path, frames - 1));
  // Some exporters leave out the last frame of a cycle, since it would repeat the first.
  const open = measureSeam(clip, legCycleGap, (path) =>
    vec3.add(pointAt(path, frames - 1), stepAcrossSeam(path)),
  );
  const isOpen = open.gap < closed.gap / 2;
  const { gap, rotation } = isOpen ? open : closed;
  const step = Math.max(
    ...limbPaths(clip).map((path) => vec3.distance(stepAcrossSeam(path), stepAcrossSeam(clip.hips))),
  );
  if (!loops && gap > legCycleGap + RESAMPLING_SLACK * step) return { paths: clip, start: 0 };
  const period = isOpen ? frames : frames - 1;
  return {
    paths: repeat(isOpen ? withClosingFrame(clip, open) : clip, rotation),
    start: period,
    period,
    rotation,
  };
}

/** The frames of the paths that are the clip's own: all of them, or a loop's middle cycle with both its ends. */
export function ownFrames({ paths, period }: Timeline): Run {
  return period ? { first: period, end: 2 * period + 1 } : { first: 0, end: paths.times.length };
}

/** Makes a loop's outer cycles the same as its middle one, and so its last frame the same as its first. */
export function repeatCycle<Values extends Uint8Array | Float64Array>(
  values: Values,
  { period }: Timeline,
): Values {
  if (period) for (const at of [0, 2 * period, 3 * period]) values.copyWithin(at, period, 2 * period);
  return values;
}

/** The mean of the last step and the first. */
function stepAcrossSeam(path: Path): Vec3 {
  const step = (from: number): Vec3 => vec3.subtract(pointAt(path, from + 1), pointAt(path, from));
  return vec3.lerp(step(0), step(path[0].length - 2), 0.5);
}

interface Seam {
  /** How far the legs end from their first pose, once the cycle's travel and rotation are taken out. */
  readonly gap: number;
  readonly rotation: Quat;
  /** Where a point of the first frame is one cycle later. */
  readonly advance: (point: Vec3) => Vec3;
}

function measureSeam(paths: Paths, tolerance: number, endPoint: (path: Path) => Vec3): Seam {
  const across = (at: (path: Path) => Vec3): Vec3 => vec3.subtract(at(paths.left.hip), at(paths.right.hip));
  const heading = vec3.signedAngle(
    across((path) => pointAt(path, 0)),
    across(endPoint),
    vec3.Y,
  );
  const [from, to] = [pointAt(paths.hips, 0), endPoint(paths.hips)];
  const [straight, turning] = [quat.IDENTITY, quat.fromAxisAngle(vec3.Y, heading)].map((rotation) => {
    const advance = (point: Vec3): Vec3 => vec3.add(to, quat.rotate(rotation, vec3.subtract(point, from)));
    const gaps = limbPaths(paths).map((path) => vec3.distance(advance(pointAt(path, 0)), endPoint(path)));
    return { gap: Math.max(...gaps), rotation, advance };
  });
  return straight.gap > tolerance && turning.gap < straight.gap / 2 ? turning : straight;
}

function withClosingFrame(paths: Paths, { advance }: Seam): Paths {
  const frames = paths.times.length;
  const times = new Float64Array(frames + 1);
  times.set(paths.times);
  times[frames] = 2 * times[frames - 1] - times[frames - 2];
  return mapPaths(paths, times, (path) => {
    const closed = emptyPath(frames + 1);
    closed.forEach((values, axis) => values.set(path[axis]));
    setPoint(closed, frames, advance(pointAt(path, 0)));
    return closed;
  });
}

/** Three cycles end to end. Each point carries on from where it ended, so a seam that is not exact leaves no jump. */
function repeat(paths: Paths, rotation: Quat): Paths {
  const period = paths.times.length - 1;
  const seconds = paths.times[period] - paths.times[0];
  const times = new Float64Array(3 * period + 1);
  for (let frame = 0; frame <= period; frame++) {
    for (let cycle = 0; cycle < 3; cycle++)
      times[cycle * period + frame] = paths.times[frame] + (cycle - 1) * seconds;
  }
  const [cosine, , sine] = quat.rotate(rotation, vec3.X);
  return mapPaths(paths, times, (path) => {
    const out = emptyPath(times.length);
    const [x, y, z] = path;
    const copy = (at: number, from: number, to: number, sine: number): void => {
      for (let frame = 0; frame <= period; frame++) {
        const dx = x[frame] - x[from];
        const dz = z[frame] - z[from];
        out[0][at + frame] = x[to] + cosine * dx - sine * dz;
        out[1][at + frame] = y[to] + y[frame] - y[from];
        out[2][at + frame] = z[to] + sine * dx + cosine * dz;
      }
    };
    copy(0, period, 0, -sine);
    copy(2 * period, 0, period, sine);
    out.forEach((values, axis) => values.set(path[axis], period));
    return out;
  });
}
