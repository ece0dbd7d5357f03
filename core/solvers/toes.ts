import type { Analysis } from '../analysis/analysis.js';
import { ease, easedCover } from '../analysis/contacts/series.js';
import { floorHeights } from '../analysis/floor.js';
import type { Track } from '../animation/clip.js';
import { emptyMotion, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import { estimateSole } from '../humanoid/sole.js';
import * as quat from '../math/quat.js';
import { clamp, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { place, placeBones } from './place-bones.js';

/** In leg lengths. A foot whose tips never go deeper than this is left as it is. */
const TOLERANCE = 0.005;
/** Toes bend up by at most this much from lying flat. */
const MOST_BEND = toRadians(80);
/** Toes that point back beyond straight down lie on their instep, as in kneeling. The bend fades out over this range. */
const INSTEP = { from: toRadians(110), over: toRadians(30) };
/** In leg lengths. A ball this far under the floor is not on that floor: it has fallen past it, or gone downstairs. */
const BELOW_FLOOR = { from: 0.08, over: 0.08 };
/** The bend is widened by this much, so that toes do not snap straight as they leave the floor. */
const EASE_SECONDS = 0.02;

/** A foot's toes, in the frame of its ball bone. */
interface Toes {
  readonly ball: number;
  /** From the joint to the tip of the sole. */
  readonly tip: Vec3;
  /** A positive rotation about it raises the tip. */
  readonly hinge: Vec3;
}

/** Rotation tracks that bend the toes up wherever their tips would go through the floor. Nothing else moves. */
export function bendToes(analysis: Analysis): Track[] {
  const { body, paths, legPlayback: playback } = analysis;
  const floors = floorHeights(analysis.floor, paths);
  const bends = SIDES.flatMap((side) => {
    const depths = paths[side].tip[1].map((height, frame) => floors[frame] - height);
    const toes = depths.some((depth) => depth > TOLERANCE) ? findToes(body, side) : undefined;
    if (!toes) return [];
    const angles = measureBends(playback, body, side, toes, depths).map(
      (angle, frame) =>
        angle *
        (1 - ease((floors[frame] - paths[side].ball[1][frame] - BELOW_FLOOR.from) / BELOW_FLOOR.over)),
    );
    return { ...toes, angles: easedCover(paths.times, angles, EASE_SECONDS) };
  });
  if (bends.length === 0) return [];
  return placeBones(
    playback,
    (window, firstFrame) =>
      new Map(
        bends.map(({ ball, hinge, angles }) => {
          const [own, bent] = [window.component(ball), emptyMotion(window.times.length)];
          for (let frame = 0; frame < window.times.length; frame++) {
            const bend = quat.fromAxisAngle(hinge, angles[firstFrame + frame]);
            place(bent, frame, vec3.ZERO, quat.multiply(rotationAt(own, frame), bend));
          }
          return [ball, bent];
        }),
      ),
    bends.map(({ ball }) => ball),
  );
}

function findToes(body: Body, side: Side): Toes | undefined {
  const { ball } = body.legs[side];
  if (ball === undefined) return undefined;
  const sole = estimateSole(body, side);
  const toBall = quat.invert(body.referencePose[ball].rotation);
  return {
    ball,
    tip: quat.rotate(toBall, vec3.subtract(sole.tip, sole.ball)),
    hinge: quat.rotate(toBall, vec3.cross(sole.axes.forward, sole.axes.up)),
  };
}

/** On each frame, the least bend that lifts the tip by its depth, which is in leg lengths. */
function measureBends(
  playback: Playback,
  body: Body,
  side: Side,
  toes: Toes,
  depths: Float64Array,
): Float64Array {
  const { ankle } = body.legs[side];
  const flat = quat.multiply(
    quat.invert(body.referencePose[ankle].rotation),
    body.referencePose[toes.ball].rotation,
  );
  const [along, across] = [vec3.reject(toes.tip, toes.hinge), vec3.cross(toes.hinge, toes.tip)];
  const angles = new Float64Array(depths.length);
  for (const [window, firstFrame] of playback.windows()) {
    const [foot, ball] = [window.component(ankle), window.component(toes.ball)];
    for (let at = 0, frame = firstFrame; at < window.times.length; at++, frame++) {
      if (depths[frame] <= 0) continue;
      const rotation = rotationAt(ball, at);
      const up = quat.rotate(quat.invert(rotation), body.up);
      // Bent by an angle, the tip lies `reach * sin(pitch - angle)` under the joint.
      const [height, rise] = [vec3.dot(along, up), vec3.dot(across, up)];
      const [reach, pitch] = [Math.hypot(height, rise), Math.atan2(-height, rise)];
      const wanted = pitch - Math.asin(clamp((-height - depths[frame] * body.legLength) / reach, -1, 1));
      const unbent = quat.multiply(rotationAt(foot, at), flat);
      const room = MOST_BEND - quat.twistAngle(quat.multiply(quat.invert(unbent), rotation), toes.hinge);
      angles[frame] =
        Math.max(0, Math.min(wanted, room)) * (1 - ease((pitch - INSTEP.from) / INSTEP.over)) || 0;
    }
  }
  return angles;
}
