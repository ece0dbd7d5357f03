import type { Analysis } from '../analysis/analysis.js';
import { floorHeights } from '../analysis/floor.js';
import type { Track } from '../animation/clip.js';
import { rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import { estimateSole } from '../humanoid/sole.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { clamp, hypot, median, toRadians } from '../math/scalar.js';
import { ease, easedCover, minMax, subtract } from '../math/series.js';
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
  readonly ankle: number;
  readonly ball: number;
  /** The ball bone's rotation against the ankle's, where the toes lie flat. */
  readonly flat: Quat;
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
    const depths = subtract(floors, paths[side].tip[1]);
    const toes = minMax(depths)[1] > TOLERANCE ? findToes(body, side) : undefined;
    if (!toes) return [];
    const angles = measureBends(playback, body, toes, depths, subtract(floors, paths[side].ball[1]));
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
          whileFlat.push(measureToeBend(window, at, toes));
      }
    }
    const fold = -median(whileFlat);
    return fold > FOLDED.radians ? { ...toes, angles: paths.times.map(() => fold) } : [];
  });
  return rotateToes(playback, bends);
}

/** How far the toes are bent up from lying flat, in radians. */
function measureToeBend(playback: Playback, frame: number, { ankle, ball, hinge, flat }: Toes): number {
  const lying = quat.multiply(rotationAt(playback.component(ankle), frame), flat);
  return quat.twistAngle(quat.relative(lying, rotationAt(playback.component(ball), frame)), hinge);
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
          const own = window.component(ball);
          const bent = own.slice();
          for (let frame = 0; frame < window.times.length; frame++) {
            const angle = angles[firstFrame + frame];
            if (angle !== 0)
              place(
                bent,
                frame,
                vec3.ZERO,
                quat.multiply(rotationAt(own, frame), quat.fromAxisAngle(hinge, angle)),
              );
          }
          return [ball, bent];
        }),
      ),
    bends.map(({ ball }) => ball),
  );
}

function findToes(body: Body, side: Side): Toes | undefined {
  const { ankle, ball } = body.legs[side];
  if (ball === undefined) return undefined;
  const sole = estimateSole(body, side);
  const toBall = quat.invert(body.referencePose[ball].rotation);
  return {
    ankle,
    ball,
    flat: quat.relative(body.referencePose[ankle].rotation, body.referencePose[ball].rotation),
    tip: quat.rotate(toBall, vec3.subtract(sole.tip, sole.ball)),
    hinge: quat.rotate(toBall, vec3.cross(sole.axes.forward, sole.axes.up)),
  };
}

/** On each frame, the least bend that lifts the tip by its depth, which is in leg lengths. */
function measureBends(
  playback: Playback,
  body: Body,
  toes: Toes,
  depths: Float64Array,
  ballDepths: Float64Array,
): Float64Array {
  const [along, across] = [vec3.reject(toes.tip, toes.hinge), vec3.cross(toes.hinge, toes.tip)];
  const angles = new Float64Array(depths.length);
  const bendAt = (window: Playback, at: number, frame: number): number => {
    const up = quat.rotate(quat.invert(rotationAt(window.component(toes.ball), at)), body.up);
    // Bent by an angle, the tip lies `reach * sin(pitch - angle)` under the joint.
    const height = vec3.dot(along, up);
    const rise = vec3.dot(across, up);
    const pitch = Math.atan2(-height, rise);
    const wanted =
      pitch - Math.asin(clamp((-height - depths[frame] * body.legLength) / hypot(height, rise), -1, 1));
    const room = MOST_BEND - measureToeBend(window, at, toes);
    const share =
      (1 - ease((pitch - INSTEP.from) / INSTEP.over)) *
      (1 - ease((ballDepths[frame] - BELOW_FLOOR.from) / BELOW_FLOOR.over));
    return Math.max(0, Math.min(wanted, room)) * share || 0;
  };
  for (const [window, firstFrame] of playback.windows()) {
    for (let at = 0, frame = firstFrame; at < window.times.length; at++, frame++)
      if (depths[frame] > 0) angles[frame] = bendAt(window, at, frame);
  }
  return angles;
}
