import type { Analysis } from '../analysis/analysis.js';
import { floorHeights } from '../analysis/floor.js';
import type { Track } from '../animation/clip.js';
import { emptyMotion, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import { estimateSole } from '../humanoid/sole.js';
import * as quat from '../math/quat.js';
import { clamp, median, toRadians } from '../math/scalar.js';
import { ease, easedCover, minMax } from '../math/series.js';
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

/** Toes are folded if they point down by this much while heel and ball are within `flat` leg lengths of the ground. */
const FOLDED = { radians: toRadians(25), flat: 0.05 };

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
  return rotateToes(playback, bends);
}

/** Rotation tracks that straighten toes which point down even while their foot is flat, as after a bad retarget. */
export function unfoldToes({ body, paths, legPlayback: playback }: Analysis): Track[] {
  const bends = SIDES.flatMap((side) => {
    const toes = findToes(body, side);
    if (!toes) return [];
    const { heel, ball } = paths[side];
    const lowest = minMax(heel[1])[0];
    const whileFlat: number[] = [];
    for (const [window, firstFrame] of playback.windows()) {
      for (let at = 0, frame = firstFrame; at < window.times.length; at++, frame++) {
        if ([heel, ball].every(([, heights]) => Math.abs(heights[frame] - lowest) < FOLDED.flat))
          whileFlat.push(measureBend(window, at, body, side, toes));
      }
    }
    const fold = -median(whileFlat);
    return fold > FOLDED.radians ? { ...toes, angles: paths.times.map(() => fold) } : [];
  });
  return rotateToes(playback, bends);
}

/** How far the toes are bent up from lying flat, in radians. */
function measureBend(
  playback: Playback,
  frame: number,
  body: Body,
  side: Side,
  { ball, hinge }: Toes,
): number {
  const { ankle } = body.legs[side];
  const [foot, toes] = [ankle, ball].map((bone) => rotationAt(playback.component(bone), frame));
  const flat = quat.multiply(
    quat.invert(body.referencePose[ankle].rotation),
    body.referencePose[ball].rotation,
  );
  return quat.twistAngle(quat.multiply(quat.invert(quat.multiply(foot, flat)), toes), hinge);
}

function rotateToes(
  playback: Playback,
  bends: readonly (Toes & { readonly angles: Float64Array })[],
): Track[] {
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
  const [along, across] = [vec3.reject(toes.tip, toes.hinge), vec3.cross(toes.hinge, toes.tip)];
  const angles = new Float64Array(depths.length);
  for (const [window, firstFrame] of playback.windows()) {
    const ball = window.component(toes.ball);
    for (let at = 0, frame = firstFrame; at < window.times.length; at++, frame++) {
      if (depths[frame] <= 0) continue;
      const rotation = rotationAt(ball, at);
      const up = quat.rotate(quat.invert(rotation), body.up);
      // Bent by an angle, the tip lies `reach * sin(pitch - angle)` under the joint.
      const [height, rise] = [vec3.dot(along, up), vec3.dot(across, up)];
      const [reach, pitch] = [Math.hypot(height, rise), Math.atan2(-height, rise)];
      const wanted = pitch - Math.asin(clamp((-height - depths[frame] * body.legLength) / reach, -1, 1));
      const room = MOST_BEND - measureBend(window, at, body, side, toes);
      angles[frame] =
        Math.max(0, Math.min(wanted, room)) * (1 - ease((pitch - INSTEP.from) / INSTEP.over)) || 0;
    }
  }
  return angles;
}
