import type { Rig } from '../../animation/take.js';
import type { Body, LegBones, Side } from '../../humanoid/body.js';
import { between } from '../../humanoid/pose.js';
import type { Quat } from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { alongAxes, sideAxes, type SideAxes } from '../../humanoid/side-axes.js';
import { kneeFacing } from '../../humanoid/knee.js';
import { estimateSole, PIVOTS, type Pivot, type Sole } from '../../humanoid/sole.js';

/** A joint in component space: its position, and its rotation away from the reference pose. */
export interface Joint {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** What one leg's controls act on. Vectors are those of the reference pose, in component space and its units. */
export interface LegRig {
  readonly bones: LegBones;
  readonly axes: SideAxes;
  readonly cmPerUnit: number;
  /** From the pelvis to the hip. */
  readonly socket: Vec3;
  readonly thigh: Vec3;
  readonly shin: Vec3;
  /** From the ankle to the ball joint. */
  readonly foot: Vec3;
  readonly kneeFacing: Vec3;
  readonly sole: Sole;
}

/** Pivots to use in place of the estimates: centimetres outward, up and forward of the ankle, so fit for either foot. */
export type PivotsCm = Readonly<Partial<Record<Pivot, Vec3>>>;

export function buildLegRig({ space }: Rig, body: Body, side: Side, pivotsCm: PivotsCm = {}): LegRig {
  const bones = body.legs[side];
  const estimate = estimateSole(body, side);
  const sole = { ...estimate };
  for (const pivot of PIVOTS) {
    const given = pivotsCm[pivot];
    if (given) sole[pivot] = alongAxes(sole.axes, vec3.scale(given, 1 / space.cmPerUnit));
  }
  return {
    bones,
    axes: sideAxes(body, side),
    cmPerUnit: space.cmPerUnit,
    socket: between(body.referencePose, body.hips, bones.hip),
    thigh: between(body.referencePose, bones.hip, bones.knee),
    shin: between(body.referencePose, bones.knee, bones.ankle),
    foot: estimate.ball,
    kneeFacing: kneeFacing(body, side),
    sole,
  };
}

/** The rig's pivots, in the form that overrides them. */
export function measurePivotsCm({ sole, cmPerUnit }: LegRig): Required<PivotsCm> {
  const { outward, up, forward } = sole.axes;
  const cm = (v: Vec3): Vec3 =>
    vec3.scale([vec3.dot(v, outward), vec3.dot(v, up), vec3.dot(v, forward)], cmPerUnit);
  return {
    heel: cm(sole.heel),
    ball: cm(sole.ball),
    tip: cm(sole.tip),
    inner: cm(sole.inner),
    outer: cm(sole.outer),
  };
}
