import type { Analysis } from '../../analysis/analysis.js';
import { positionAt, rotationAt } from '../../animation/motion.js';
import * as quat from '../../math/quat.js';
import { toDegrees } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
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

/** In leg lengths. A root that goes less far is taken to stand, and hips must end twice this many times as far away. */
const LEAST_TRAVEL = { root: 0.02, hips: 0.5 };
/** A frame that is slower than this share of the top speed counts as standing. */
const STANDING_SHARE = 0.25;

export function traceTrajectory(analysis: Analysis): Trajectory {
  const { take, body, playback, legCm } = analysis;
  const { times } = playback;
  const { up, left } = body;
  const first = Number(analysis.referenceFrame.isPresent);
  const trace = (bone: number): { points: Vec3[]; rotations: quat.Quat[] } => {
    const [points, rotations]: [Vec3[], quat.Quat[]] = [[], []];
    for (const [window] of playback.windows()) {
      window.times.forEach((_, frame) => {
        points.push(
          vec3.scale(vec3.reject(positionAt(window.component(bone), frame), up), take.space.cmPerUnit),
        );
        rotations.push(rotationAt(window.component(bone), frame));
      });
    }
    if (first) [points[0], rotations[0]] = [points[1], rotations[1]];
    return { points, rotations };
  };
  const root = body.root === undefined ? undefined : trace(body.root);
  const reach = (points: readonly Vec3[]): number =>
    points.reduce((most, point) => Math.max(most, vec3.distance(point, points[0])), 0) / legCm;
  const hips = trace(body.hips).points;
  const groundSpeed = vec3.length(analysis.groundVelocity) * take.space.cmPerUnit;
  const source =
    root && reach(root.points) > LEAST_TRAVEL.root
      ? 'root'
      : groundSpeed > 0
        ? 'feet'
        : reach(hips) > LEAST_TRAVEL.hips
          ? 'hips'
          : 'none';

  const points = source === 'root' ? root!.points : source === 'hips' ? hips : undefined;
  const [distances, yaws] = [new Float64Array(times.length), new Float64Array(times.length)];
  // Right is the way from forward to minus left, whatever the handedness of the space.
  const rightAxis = vec3.cross(left, body.forward);
  for (let frame = 1; frame < times.length; frame++) {
    const step = points
      ? vec3.distance(points[frame], points[frame - 1])
      : groundSpeed * (times[frame] - times[frame - 1]);
    distances[frame] = distances[frame - 1] + step;
    const change = root && quat.multiply(root.rotations[frame], quat.invert(root.rotations[frame - 1]));
    yaws[frame] = yaws[frame - 1] + (change ? toDegrees(quat.twistAngle(change, rightAxis)) : 0);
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
  const standing = STANDING_SHARE * speeds.reduce((a, b) => Math.max(a, b));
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
