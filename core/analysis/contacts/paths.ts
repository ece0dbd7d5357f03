import { STRIDE, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import { lesser, minMax } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { zeros } from '../../math/zeros.js';
import { estimateSole } from '../../humanoid/sole.js';

/** A point on each frame, in leg lengths: to the body's left, above the ground, and forward. */
export type Path = readonly [left: Float64Array, up: Float64Array, forward: Float64Array];

const POINTS = ['hip', 'knee', 'ankle', 'heel', 'ball', 'tip'] as const;

/** The heel, the ball and the tip are each at height 0 when the foot stands flat on the ground. */
export type LegPaths = Readonly<Record<(typeof POINTS)[number], Path>>;

/** All that contacts are judged from. It is free of the rig's units, axes and size. */
export interface Paths extends Readonly<Record<Side, LegPaths>> {
  readonly times: Float64Array;
  /** Midway between the hip joints. */
  readonly hips: Path;
}

export function emptyPath(frames: number): Path {
  const values = zeros(3 * frames);
  return [values.subarray(0, frames), values.subarray(frames, 2 * frames), values.subarray(2 * frames)];
}

/** The distance between two paths on each frame. */
export function measureDistances(a: Path, b: Path): Float64Array {
  const out = zeros(a[0].length);
  for (let frame = 0; frame < out.length; frame++) {
    const x = b[0][frame] - a[0][frame];
    const y = b[1][frame] - a[1][frame];
    const z = b[2][frame] - a[2][frame];
    out[frame] = Math.sqrt(x * x + y * y + z * z);
  }
  return out;
}

export function pointAt(path: Path, frame: number): Vec3 {
  return [path[0][frame], path[1][frame], path[2][frame]];
}

export function setPoint(path: Path, frame: number, point: Vec3): void {
  path[0][frame] = point[0];
  path[1][frame] = point[1];
  path[2][frame] = point[2];
}

/** A vector along the axes of a path, in component space. */
export function inComponentSpace({ left, up, forward, legLength }: Body, v: Vec3): Vec3 {
  return vec3.scale(
    vec3.addScaled(vec3.addScaled(vec3.scale(left, v[0]), up, v[1]), forward, v[2]),
    legLength,
  );
}

export function inPathSpace({ left, up, forward, legLength }: Body, v: Vec3): Vec3 {
  return [vec3.dot(v, left) / legLength, vec3.dot(v, up) / legLength, vec3.dot(v, forward) / legLength];
}

export function mapPaths(paths: Paths, times: Float64Array, map: (path: Path) => Path): Paths {
  const [left, right] = SIDES.map((side) => legPaths((point) => map(paths[side][point])));
  return { times, hips: map(paths.hips), left, right };
}

/** The points by which two poses of the legs are compared. */
export function limbPaths(paths: Paths): Path[] {
  return SIDES.flatMap((side) => [paths[side].knee, paths[side].heel, paths[side].ball]);
}

export function tracePaths(playback: Playback, body: Body): Paths {
  const frames = playback.times.length;
  const [left, right] = SIDES.map(() => legPaths(() => emptyPath(frames)));
  for (const [window, firstFrame] of playback.windows()) {
    traceLeg(left, firstFrame, window, body, 'left');
    traceLeg(right, firstFrame, window, body, 'right');
  }
  const hips = emptyPath(frames);
  hips.forEach((values, axis) => storeMidway(values, left.hip[axis], right.hip[axis]));
  return { times: Float64Array.from(playback.times), hips, left, right };
}

function storeMidway(out: Float64Array, a: Float64Array, b: Float64Array): void {
  for (let frame = 0; frame < out.length; frame++) out[frame] = (a[frame] + b[frame]) / 2;
}

function legPaths(createPath: (point: keyof LegPaths) => Path): LegPaths {
  const [hip, knee, ankle, heel, ball, tip] = POINTS.map(createPath);
  return { hip, knee, ankle, heel, ball, tip };
}

function traceLeg(paths: LegPaths, firstFrame: number, playback: Playback, body: Body, side: Side): void {
  const { hip, knee, ankle, ball = ankle } = body.legs[side];
  const sole = estimateSole(body, side);
  const trace = (path: Path, bone: number, fromAnkle?: Vec3): void => {
    const { translation, rotation } = body.referencePose[bone];
    const standing = fromAnkle ? vec3.add(body.referencePose[ankle].translation, fromAnkle) : translation;
    const offset = quat.rotate(quat.invert(rotation), vec3.subtract(standing, translation));
    const floor = fromAnkle ? vec3.dot(standing, body.up) : body.ground;
    tracePoint(path, firstFrame, playback.component(bone), offset, body, floor);
  };
  trace(paths.hip, hip);
  trace(paths.knee, knee);
  trace(paths.ankle, ankle);
  trace(paths.heel, ankle, sole.heel);
  trace(paths.ball, ball, sole.ball);
  trace(paths.tip, ball, sole.tip);
}

/** Follows the point at `offset` from a bone. It is written out because every tool that looks at feet starts here. */
export function tracePoint(
  path: Path,
  firstFrame: number,
  motion: Motion,
  offset: Vec3,
  body: Body,
  floor: number,
): void {
  // Destructuring as arrays would go through iterators, which take longer to compile than this loop takes to run.
  const { 0: lefts, 1: heights, 2: forwards } = path;
  const { 0: ax, 1: ay, 2: az } = offset;
  const { 0: lx, 1: ly, 2: lz } = body.left;
  const { 0: ux, 1: uy, 2: uz } = body.up;
  const { 0: fx, 1: fy, 2: fz } = body.forward;
  const perUnit = 1 / body.legLength;
  for (let at = 0, frame = firstFrame; at < motion.length; at += STRIDE, frame++) {
    const qx = motion[at + 3];
    const qy = motion[at + 4];
    const qz = motion[at + 5];
    const qw = motion[at + 6];
    const tx = 2 * (qy * az - qz * ay);
    const ty = 2 * (qz * ax - qx * az);
    const tz = 2 * (qx * ay - qy * ax);
    const x = motion[at] + ax + qw * tx + qy * tz - qz * ty;
    const y = motion[at + 1] + ay + qw * ty + qz * tx - qx * tz;
    const z = motion[at + 2] + az + qw * tz + qx * ty - qy * tx;
    lefts[frame] = (x * lx + y * ly + z * lz) * perUnit;
    heights[frame] = (x * ux + y * uy + z * uz - floor) * perUnit;
    forwards[frame] = (x * fx + y * fy + z * fz) * perUnit;
  }
}

/** On each frame, the height of the sole's lowest point. */
export function soleHeights({ heel, ball, tip }: LegPaths): Float64Array {
  return lesser(lesser(heel[1], ball[1]), tip[1]);
}

/** The diagonal of the patch of ground that a path covers. */
export function measureExtent([left, , forward]: Path): number {
  return Math.hypot(...[minMax(left), minMax(forward)].map(([low, high]) => high - low));
}
