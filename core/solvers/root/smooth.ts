import { emptyPath, pointAt, setPoint, type Path } from '../../analysis/contacts/paths.js';
import { lastKeyAt } from '../../animation/sampling.js';
import { clamp, lerp } from '../../math/scalar.js';
import { movingAverage } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';

/** Sway is averaged over a stride. What goes beyond sway is followed, and only rounded off over `corner`. */
const SECONDS = { stride: 1.1, corner: 0.25 };

/** Where a point of a cycle is one cycle later (1) or earlier (-1). */
export type Advance = (point: Vec3, cycles: 1 | -1) => Vec3;

/**
 * The path without its sway. Averaging alone would cut the corners of a start or a pivot, so the result is drawn back
 * to within about `sway` of the path. A cycle is continued by `advance`. Any other path is continued by point
 * reflection, and so keeps its ends.
 */
export function removeSway(times: Float64Array, path: Path, sway: number, advance?: Advance): Path {
  const last = times.length - 1;
  const step = (times[last] - times[0]) / last;
  if (!(step > 0)) return path;
  const margin = Math.ceil((SECONDS.stride + SECONDS.corner) / step) + 2;
  const even = Float64Array.from(
    { length: last + 1 + 2 * margin },
    (_, at) => times[0] + (at - margin) * step,
  );
  const padded = emptyPath(even.length);
  for (let at = margin; at <= margin + last; at++) setPoint(padded, at, sample(times, path, even[at]));
  for (let away = 1; away <= margin; away++) {
    for (const [end, sense] of [
      [margin, -1],
      [margin + last, 1],
    ] as const) {
      const at = end + sense * away;
      const point = advance
        ? advance(pointAt(padded, at - sense * last), sense)
        : vec3.lerp(pointAt(padded, end - sense * away), pointAt(padded, end), 2);
      setPoint(padded, at, point);
    }
  }

  const blur = (values: Float64Array, seconds: number): Float64Array =>
    movingAverage(even, movingAverage(even, values, seconds), seconds);
  const smooth = mapAxes(padded, (values) => blur(values, SECONDS.stride));
  const excess = emptyPath(even.length);
  even.forEach((_, at) => {
    const off = vec3.subtract(pointAt(padded, at), pointAt(smooth, at));
    setPoint(excess, at, vec3.scale(off, Math.max(1 - sway / vec3.length(off), 0)));
  });
  const followed = mapAxes(excess, (values, axis) =>
    blur(values, SECONDS.corner).map((value, at) => value + smooth[axis][at]),
  );
  const result = emptyPath(times.length);
  times.forEach((time, frame) => setPoint(result, frame, sample(even, followed, time)));
  return result;
}

export function mapAxes(path: Path, map: (values: Float64Array, axis: number) => Float64Array): Path {
  return [map(path[0], 0), map(path[1], 1), map(path[2], 2)];
}

/** From the first value to the last at a steady rate. */
export function straighten(times: Float64Array, values: Float64Array): Float64Array {
  const last = times.length - 1;
  return times.map((time) =>
    lerp(values[0], values[last], (time - times[0]) / (times[last] - times[0] || 1)),
  );
}

function sample(times: Float64Array, path: Path, time: number): Vec3 {
  const key = clamp(lastKeyAt(times, time), 0, times.length - 2);
  return vec3.lerp(
    pointAt(path, key),
    pointAt(path, key + 1),
    (time - times[key]) / (times[key + 1] - times[key] || 1),
  );
}
