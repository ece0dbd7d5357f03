import { Vector3, type Color } from 'three';
import type { Playback } from '../../../../core/animation/playback.js';
import { SIDES } from '../../../../core/humanoid/body.js';
import type { Cast } from '../study/cast.js';
import type { Study } from '../study/study.js';
import { colourOf } from './colours.js';
import type { Staging } from './staging.js';
import type { Strokes } from './strokes.js';

/** A trail shows this long before and after the playhead. */
const TRAIL_SECONDS = 1;
/** A gap shorter than this share of the leg is not drawn. */
const VISIBLE_GAP = 0.02;

const CORNERS = [new Vector3(1, 0, 0), new Vector3(0, 0, 1), new Vector3(-1, 0, 0), new Vector3(0, 0, -1)];

/** Each ankle's path, fading with time from the playhead. */
export function drawTrails(
  strokes: Strokes,
  staging: Staging,
  { paths, frameRate }: Study,
  frame: number,
): void {
  if (!paths) return;
  const reach = Math.min(TRAIL_SECONDS * frameRate, 500);
  const [first, last] = [
    Math.max(0, Math.ceil(frame - reach)),
    Math.min(paths.hips.length - 1, frame + reach),
  ];
  for (const side of SIDES) {
    for (let at = first; at + 1 <= last; at++) {
      const colour = colourOf(side)
        .clone()
        .lerp(colourOf('stage'), 0.25 + 0.75 * Math.sqrt(Math.abs(at - frame) / reach));
      strokes.line(staging.place(paths[side][at]), staging.place(paths[side][at + 1]), colour);
    }
  }
}

/** A diamond on each IK bone, and a dashed line to where the clip has its driver. */
export function drawIkBones(strokes: Strokes, staging: Staging, { ikBones }: Cast, authored: Playback): void {
  const { size } = staging;
  for (const { bone, driver, part } of ikBones) {
    const [at, wanted] = [staging.jointIn(authored, bone), staging.jointIn(authored, driver)];
    const isFoot = part !== 'hands';
    drawDiamond(strokes, at, (isFoot ? 0.07 : 0.04) * size, colourOf(part));
    if (at.distanceTo(wanted) < VISIBLE_GAP * size) continue;
    strokes.dashed(at, wanted, isFoot ? colourOf('error') : faded(colourOf(part)), 0.028 * size);
  }
}

/** The legs as they were animated, where the game has pulled them somewhere else. */
export function drawAuthoredLegs(
  strokes: Strokes,
  staging: Staging,
  { body }: Cast,
  authored: Playback,
  solved: Playback,
): void {
  if (!body) return;
  for (const side of SIDES) {
    const { hip, knee, ankle, ball = ankle } = body.legs[side];
    if (
      staging.jointIn(authored, ankle).distanceTo(staging.jointIn(solved, ankle)) <
      VISIBLE_GAP * staging.size
    )
      continue;
    const joints = [hip, knee, ankle, ball].map((bone) => staging.jointIn(authored, bone));
    joints.slice(1).forEach((joint, above) => strokes.line(joints[above], joint, colourOf('ghost')));
  }
}

function drawDiamond(strokes: Strokes, centre: Vector3, radius: number, colour: Color): void {
  const corner = (index: number): Vector3 => centre.clone().addScaledVector(CORNERS[index % 4], radius);
  const tips = [radius, -radius].map((rise) => centre.clone().setY(centre.y + rise));
  for (let index = 0; index < 4; index++) {
    for (const end of [corner(index + 1), ...tips]) strokes.line(corner(index), end, colour);
  }
}

function faded(colour: Color): Color {
  return colour.clone().lerp(colourOf('stage'), 0.6);
}
