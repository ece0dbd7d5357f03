import type { Body, Side } from './body.js';
import { clamp } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { alongAxes, sideAxes, type SideAxes } from './side-axes.js';

export const PIVOTS = ['heel', 'ball', 'tip', 'inner', 'outer'] as const;
export type Pivot = (typeof PIVOTS)[number];

/** The points that a foot pivots on, as vectors from its ankle in the reference pose. All but the ball are on the floor. */
export interface Sole extends Readonly<Record<Pivot, Vec3>> {
  /** The foot's own: a reference pose may turn the toes out. */
  readonly axes: SideAxes;
}

/** An adult's foot, in multiples of the level distance from its ankle to its ball. */
const [HEEL_BEHIND, TIP_AHEAD, HALF_WIDTH] = [0.4, 1.5, 0.33];
/** That distance as a share of the leg's length, for a rig with no ball joint. */
const USUAL_FOOT = 0.16;
/** In leg lengths. A ball that is less far ahead of its ankle shows neither the foot's length nor its direction. */
const SHORTEST_FOOT = 0.02;
/** Where a toe's end bone is believed, in the same multiples as `TIP_AHEAD`. */
const TIP_RANGE = { least: 1.1, most: 2.5 };

/** Rigs seldom have joints at the heel, the tip or the edges, so they are placed by the foot's proportions. */
export function estimateSole(body: Body, side: Side): Sole {
  const { ankle, ball, tip } = body.legs[side];
  const fromAnkle = (bone: number): Vec3 =>
    vec3.subtract(body.referencePose[bone].translation, body.referencePose[ankle].translation);
  const floor = Math.min(0, body.ground - vec3.dot(body.referencePose[ankle].translation, body.up));

  const toBall = ball === undefined ? vec3.ZERO : vec3.reject(fromAnkle(ball), body.up);
  const showsDirection = vec3.dot(toBall, body.forward) > SHORTEST_FOOT * body.legLength;
  const length = showsDirection ? vec3.length(toBall) : USUAL_FOOT * body.legLength;
  const forward = showsDirection ? vec3.normalize(toBall) : body.forward;
  const outward = vec3.normalize(vec3.reject(sideAxes(body, side).outward, forward));
  const axes = { outward, up: body.up, forward };

  const toTip = tip === undefined ? TIP_AHEAD * length : vec3.dot(fromAnkle(tip), forward);
  const onFloor = (out: number, ahead: number): Vec3 => alongAxes(axes, [out, floor, ahead]);
  return {
    axes,
    heel: onFloor(0, -HEEL_BEHIND * length),
    ball: ball === undefined ? onFloor(0, length) : fromAnkle(ball),
    tip: onFloor(0, clamp(toTip, TIP_RANGE.least * length, TIP_RANGE.most * length)),
    inner: onFloor(-HALF_WIDTH * length, length),
    outer: onFloor(HALF_WIDTH * length, length),
  };
}
