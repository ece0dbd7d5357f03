import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import type { Body } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import { quantile, toDegrees } from '../math/scalar.js';
import { movingAverage, subtract } from '../math/series.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { emptyPath, inPathSpace, setPoint, type Path, type Paths } from './contacts/paths.js';
import { turnAxis, unwrap } from './heading.js';

/** Where a root is on each frame. */
export interface RootPath {
  /** In leg lengths, like the other paths. Its height is that above its place in the reference pose. */
  readonly path: Path;
  /** Radians to the left of its heading in the reference pose, and not wrapped. */
  readonly yaws: Float64Array;
}

export interface TracedRoot extends RootPath {
  /** Degrees from level. */
  readonly tilts: Float64Array;
}

/**
 * The root carries the hips' sway if it strays by `least` leg lengths from its own path, averaged over `seconds`, while
 * the hips stray from the root by less than `hipsShare` of that, and by less than `stiff`. Below `speed`, in leg
 * lengths a second, its path has no direction.
 */
const SWAY = { seconds: 0.6, least: 0.008, hipsShare: 0.2, stiff: 0.003, speed: 0.25 };

export function traceRoot(playback: Playback, body: Body): TracedRoot | undefined {
  const { root, up } = body;
  if (root === undefined) return undefined;
  const reference = body.referencePose[root];
  const [path, tilts] = [emptyPath(playback.times.length), new Float64Array(playback.times.length)];
  const upInRoot = quat.rotate(quat.invert(reference.rotation), up);
  const raised = vec3.scale(up, vec3.dot(reference.translation, up));
  const [yaws, axis] = [new Float64Array(playback.times.length), turnAxis(body)];
  for (const [window, first] of playback.windows()) {
    const motion = window.component(root);
    for (let frame = 0; frame < window.times.length; frame++) {
      setPoint(path, first + frame, inPathSpace(body, vec3.subtract(positionAt(motion, frame), raised)));
      tilts[first + frame] = toDegrees(vec3.angle(quat.rotate(rotationAt(motion, frame), upInRoot), up));
      const turned = quat.multiply(rotationAt(motion, frame), quat.invert(reference.rotation));
      yaws[first + frame] = quat.twistAngle(turned, axis);
    }
  }
  return { path, yaws: unwrap(playback.times, yaws), tilts };
}

/** A vector along the axes of a path, turned to the left. */
export function rotateAboutUp(v: Vec3, yaw: number): Vec3 {
  return quat.rotate(quat.fromAxisAngle(vec3.Y, yaw), v);
}

/** How far a root that carries the hips' sway strays from its trajectory, in leg lengths. Undefined for any other. */
export function measureSway(
  { times, hips }: Paths,
  { path }: RootPath,
): { usual: number; strays: Float64Array } | undefined {
  const [pathX, , pathZ] = path;
  const last = times.length - 1;
  const reach = Math.round((SWAY.seconds * last) / (times[last] - times[0] || 1));
  // Across the path only: a crawl or a limp rightly surges along it.
  const measureStrays = (x: Float64Array, z: Float64Array): Float64Array => {
    const [meanX, meanZ] = [x, z].map((values) => movingAverage(times, values, SWAY.seconds));
    return x.map((_, frame) => {
      const [from, to] = [Math.max(frame - reach, 0), Math.min(frame + reach, last)];
      const [aheadX, aheadZ] = [pathX[to] - pathX[from], pathZ[to] - pathZ[from]];
      const [offX, offZ, step] = [
        x[frame] - meanX[frame],
        z[frame] - meanZ[frame],
        Math.hypot(aheadX, aheadZ),
      ];
      const travels = step > SWAY.speed * (times[to] - times[from]);
      return travels ? Math.abs(offX * aheadZ - offZ * aheadX) / step : Math.hypot(offX, offZ);
    });
  };
  const strays = measureStrays(pathX, pathZ);
  const usual = quantile(strays, 0.75);
  if (usual < SWAY.least) return undefined;
  const [onRootX, onRootZ] = [0, 2].map((axis) => subtract(hips[axis], path[axis]));
  const hipsSway = quantile(measureStrays(onRootX, onRootZ), 0.75);
  return hipsSway > Math.min(SWAY.hipsShare * usual, SWAY.stiff) ? undefined : { usual, strays };
}
