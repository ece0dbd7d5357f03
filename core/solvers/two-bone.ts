import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { clamp } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/** A leg or an arm as it stands before the solve. Any one space will do, of either handedness. */
export interface TwoBoneChain {
  /** Hip or shoulder. */
  readonly root: Vec3;
  /** Knee or elbow. */
  readonly middle: Vec3;
  /** Ankle or wrist. */
  readonly end: Vec3;
  /** The way that the middle joint points. It decides the bend of a limb too straight to show it. */
  readonly facing: Vec3;
}

/** How far the middle joint is from where the pole alone puts it: toward the pole, and across its plane. */
export type MiddleOffset = readonly [toward: number, across: number];

export interface Goal {
  readonly target: Vec3;
  /** A point that the middle joint aims at. Without one, or with one on the limb's line, the limb keeps its plane. */
  readonly pole?: Vec3;
  /** Radians added to that plane, about the line from the root to the target. */
  readonly twist?: number;
  /** None by default with a pole. Without one the limb keeps its own, so that an unmoved target changes nothing. */
  readonly middleOffset?: MiddleOffset;
  /** The length before full reach over which the limb eases straight. The end falls short there, unless stretched. */
  readonly softBand?: number;
  /** 0 (the default) to 1: how much of a shortfall the bones make up by stretching. */
  readonly stretch?: number;
}

export interface Solution {
  readonly middle: Vec3;
  readonly end: Vec3;
  /** The way that the limb now bends, at a right angle to its line. */
  readonly front: Vec3;
  /** Each bone's new rotation is this times its old one, both in the limb's space. */
  readonly upperRotation: Quat;
  readonly lowerRotation: Quat;
  /** What both lengths were multiplied by. */
  readonly lengthFactor: number;
}

/** A limb's plane: its line from root to end, the direction of its bend, and the middle joint's offset from that. */
export interface Bend {
  readonly axis: Vec3;
  readonly front: Vec3;
  readonly middleOffset: MiddleOffset;
}

/** A middle joint this far off the limb's line, as a share of its length, shows the plane by itself (about 23°). */
const CLEAR_BEND = 0.1;

/** Puts the end of a two-bone limb on a target, or as near as its lengths allow. */
export function solveTwoBone(limb: TwoBoneChain, goal: Goal): Solution {
  const upper = vec3.subtract(limb.middle, limb.root);
  const lower = vec3.subtract(limb.end, limb.middle);
  const a = vec3.length(upper);
  const b = vec3.length(lower);
  const before = measureBend(limb);

  const toTarget = vec3.subtract(goal.target, limb.root);
  const wanted = vec3.length(toTarget);
  const axis = wanted > 1e-6 * (a + b) ? vec3.scale(toTarget, 1 / wanted) : before.axis;
  const { softBand = 0 } = goal;
  const span = Math.max(soften(wanted, a + b - softBand, softBand), Math.abs(a - b));
  const lengthFactor = wanted > span && span > 0 ? 1 + (goal.stretch ?? 0) * (wanted / span - 1) : 1;

  let front = quat.rotate(quat.swing(before.axis, axis), before.front);
  if (goal.pole) front = orthogonalize(axis, vec3.subtract(goal.pole, limb.root), front);
  if (goal.twist) front = quat.rotate(quat.fromAxisAngle(axis, goal.twist), front);
  const hinge = vec3.cross(axis, front);

  const along = span > 1e-9 * (a + b) ? clamp((a * a - b * b + span * span) / (2 * span), -a, a) : 0;
  const radius = Math.sqrt(a * a - along * along);
  const middleOffset = goal.middleOffset ?? (goal.pole ? NO_OFFSET : before.middleOffset);
  const outward = vec3.normalize(
    vec3.addScaled(vec3.scale(front, radius + middleOffset[0]), hinge, middleOffset[1]),
    front,
  );
  const newUpper = vec3.addScaled(vec3.scale(axis, along), outward, radius);
  const newLower = vec3.subtract(vec3.scale(axis, span), newUpper);

  const oldHinge = vec3.cross(before.axis, before.front);
  return {
    middle: vec3.addScaled(limb.root, newUpper, lengthFactor),
    end: vec3.addScaled(limb.root, axis, span * lengthFactor),
    front,
    upperRotation: rotationBetween(
      orientBone(upper, oldHinge, before.axis),
      orientBone(newUpper, hinge, axis),
    ),
    lowerRotation: rotationBetween(
      orientBone(lower, oldHinge, before.axis),
      orientBone(newLower, hinge, axis),
    ),
    lengthFactor,
  };
}

/** The plane that a limb bends in. The joints of a nearly straight limb do not define one, so `facing` blends in. */
export function measureBend({ root, middle, end, facing }: TwoBoneChain): Bend {
  const upper = vec3.subtract(middle, root);
  const axis = vec3.normalize(vec3.subtract(end, root), vec3.perpendicular(upper));
  const offLine = vec3.reject(upper, axis);
  const radius = vec3.length(offLine);
  const clear = CLEAR_BEND * (vec3.length(upper) + vec3.distance(end, middle));
  const front = orthogonalize(axis, vec3.addScaled(offLine, facing, poleHintWeight(radius, clear)));
  const middleOffset: MiddleOffset = [
    vec3.dot(offLine, front) - radius,
    vec3.dot(offLine, vec3.cross(axis, front)),
  ];
  return { axis, front, middleOffset };
}

/**
 * How much of `facing` is added to the middle joint's offset from the line. The quartic falloff (1 - x²)² reaches 0
 * at `clear` with no slope, so the plane does not pop. At a straight limb, 4 × `clear` outweighs any such offset.
 */
function poleHintWeight(radius: number, clear: number): number {
  return radius < clear ? 4 * clear * (1 - (radius / clear) ** 2) ** 2 : 0;
}

const NO_OFFSET: MiddleOffset = [0, 0];

/** Andy Nicholas's soft IK: past `start`, the distance approaches `start + band` exponentially. */
export function soften(distance: number, start: number, band: number): number {
  if (distance <= start) return distance;
  return band > 0 ? start + band * (1 - Math.exp((start - distance) / band)) : start;
}

/** The unit vector at a right angle to `axis` that is nearest to `v`. */
function orthogonalize(axis: Vec3, v: Vec3, fallback?: Vec3): Vec3 {
  const square = vec3.reject(v, axis);
  const size = vec3.length(square);
  return size > 1e-7 * vec3.length(v) ? vec3.scale(square, 1 / size) : (fallback ?? vec3.perpendicular(axis));
}

function orientBone(bone: Vec3, hinge: Vec3, ifNoLength: Vec3): Quat {
  const x = vec3.normalize(bone, ifNoLength);
  const y = orthogonalize(x, hinge);
  return quat.fromAxes(x, y, vec3.cross(x, y));
}

function rotationBetween(from: Quat, to: Quat): Quat {
  return quat.multiply(to, quat.invert(from));
}
