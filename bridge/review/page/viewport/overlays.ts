import { Vector3, type Color } from 'three';
import type { Playback } from '../../../../core/animation/playback.js';
import { SIDES } from '../../../../core/humanoid/body.js';
import { timeToSample } from '../analysis/clock.js';
import { listLimbs } from '../analysis/in-game.js';
import type { RigInfo } from '../analysis/rig-info.js';
import type { Metrics } from '../analysis/metrics.js';
import { themeColour } from './colours.js';
import type { Placement } from './placement.js';
import type { Strokes } from './strokes.js';

/** A trail shows this long before and after the playhead. */
const TRAIL_SECONDS = 1;
/** Of a trail on each side of the playhead, and of the root's path. */
const MOST_SEGMENTS = 500;
/** The length of the heading's arrow, in leg lengths. */
const ARROW_LEGS = 0.45;
/** A gap shorter than this share of the leg is not drawn. */
const VISIBLE_GAP = 0.02;

const CORNERS = [new Vector3(1, 0, 0), new Vector3(0, 0, 1), new Vector3(-1, 0, 0), new Vector3(0, 0, -1)];

/** Each ankle's path, fading with time from the playhead. */
export function drawTrails(strokes: Strokes, placement: Placement, metrics: Metrics, time: number): void {
  const { paths, grid } = metrics;
  if (!paths) return;
  const now = timeToSample(metrics, time);
  const reach = Math.min(TRAIL_SECONDS * grid.rate, MOST_SEGMENTS);
  const [first, last] = [Math.max(0, Math.ceil(now - reach)), Math.min(paths.hips.length - 1, now + reach)];
  for (const side of SIDES) {
    for (let at = first; at + 1 <= last; at++) {
      const colour = fade(themeColour(side), 0.25 + 0.75 * Math.sqrt(Math.abs(at - now) / reach));
      strokes.line(placement.place(paths[side][at]), placement.place(paths[side][at + 1]), colour);
    }
  }
}

/** The root's whole path on the floor, an arrow for its heading now, and a line up to a root that is off the floor. */
export function drawTrajectory(strokes: Strokes, placement: Placement, metrics: Metrics, time: number): void {
  const { trajectory } = metrics;
  if (!trajectory) return;
  const [colour, { size }] = [themeColour('root'), placement];
  const onFloor = (at: number): Vector3 =>
    placement.place(trajectory[Math.min(at, trajectory.length - 1)].position).setY(0.005 * size);
  const stride = Math.ceil(trajectory.length / MOST_SEGMENTS);
  for (let at = 0; at < trajectory.length - 1; at += stride)
    strokes.line(onFloor(at), onFloor(at + stride), fade(colour, 0.4));

  const sample = timeToSample(metrics, time);
  const { position, heading } = trajectory[Math.round(sample)];
  const tail = onFloor(Math.floor(sample)).lerp(onFloor(Math.ceil(sample)), sample % 1);
  const forward = placement
    .direction(heading)
    .setY(0)
    .setLength(ARROW_LEGS * size);
  const [tip, across] = [tail.clone().add(forward), new Vector3(forward.z, 0, -forward.x)];
  strokes.line(tail, tip, colour);
  for (const side of [-1, 1])
    strokes.line(
      tip,
      tail
        .clone()
        .addScaledVector(forward, 0.72)
        .addScaledVector(across, 0.16 * side),
      colour,
    );
  const height = placement.place(position).y;
  if (Math.abs(height) > VISIBLE_GAP * size)
    strokes.dashed(tail, tail.clone().setY(height), colour, 0.028 * size);
}

/** A diamond on each IK bone, and a dashed line to where the clip has its driver. */
export function drawIkBones(
  strokes: Strokes,
  placement: Placement,
  { ikBones }: RigInfo,
  authored: Playback,
): void {
  const { size } = placement;
  for (const { bone, driver, part } of ikBones) {
    const [at, wanted] = [placement.jointIn(authored, bone), placement.jointIn(authored, driver)];
    const isFoot = part !== 'hands';
    drawDiamond(strokes, at, (isFoot ? 0.07 : 0.04) * size, themeColour(part));
    if (at.distanceTo(wanted) < VISIBLE_GAP * size) continue;
    strokes.dashed(at, wanted, isFoot ? themeColour('error') : fade(themeColour(part), 0.6), 0.028 * size);
  }
}

/** The legs and arms as they were animated, where the game has pulled them somewhere else. */
export function drawAuthoredLimbs(
  strokes: Strokes,
  placement: Placement,
  { body }: RigInfo,
  authored: Playback,
  solved: Playback,
): void {
  for (const { joints } of body ? listLimbs(body, true) : []) {
    const [upper, lower, end] = joints.map((bone) => placement.jointIn(authored, bone));
    if (end.distanceTo(placement.jointIn(solved, joints[2])) < VISIBLE_GAP * placement.size) continue;
    strokes.line(upper, lower, themeColour('ghost'));
    strokes.line(lower, end, themeColour('ghost'));
  }
}

function drawDiamond(strokes: Strokes, centre: Vector3, radius: number, colour: Color): void {
  const corner = (index: number): Vector3 => centre.clone().addScaledVector(CORNERS[index % 4], radius);
  const tips = [radius, -radius].map((rise) => centre.clone().setY(centre.y + rise));
  for (let index = 0; index < 4; index++) {
    for (const end of [corner(index + 1), ...tips]) strokes.line(corner(index), end, colour);
  }
}

function fade(colour: Color, share: number): Color {
  return colour.clone().lerp(themeColour('stage'), share);
}
