import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { clamp, lerp, toRadians } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { pitchRotation, handedness, fromEuler, type EulerAngles } from '../../humanoid/side-axes.js';
import { measureBend, solveTwoBone, type Goal, type TwoBoneChain } from '../two-bone.js';
import { SOFT_BAND, type LegControls } from './controls.js';
import type { Joint, LegRig } from './leg-rig.js';
import { rollFoot } from './reverse-foot.js';

export type LegJoints = Readonly<Record<'hip' | 'knee' | 'ankle' | 'ball', Joint>>;

export interface LegPose extends LegJoints {
  /** The hip without its twist about the thigh, and the ankle without its twist about the shin. */
  readonly hipUnroll: Joint;
  readonly ankleUnroll: Joint;
}

/** What both branches come down to: each joint's turn relative to the one above, and the leg's growth. */
export interface Chain extends Readonly<Record<keyof LegJoints, Quat>> {
  readonly growth: number;
}

/** The leg that the controls give, hung from `pelvis`. */
export function poseLeg(rig: LegRig, pelvis: Joint, controls: LegControls): LegPose {
  const chain = blendedChain(rig, pelvis, controls);
  const ankle = quat.multiply(chain.ankle, fromEuler(rig.sole.axes, controls.ankleLocal));
  const joints = jointsOf(rig, pelvis, controls, { ...chain, ankle });
  const untwist = (turn: Quat, bone: Vec3): Quat =>
    twistAbout(bone, -quat.twistAngle(turn, vec3.normalize(bone)));
  const aimed = ({ position, turn }: Joint, aim: EulerAngles): Joint => ({
    position,
    turn: quat.multiply(turn, fromEuler(rig.axes, aim)),
  });
  return {
    hip: aimed(joints.hip, controls.thighAim),
    knee: aimed(joints.knee, controls.shinAim),
    ankle: aimed(joints.ankle, controls.footAim),
    ball: joints.ball,
    hipUnroll: { ...joints.hip, turn: quat.multiply(joints.hip.turn, untwist(chain.hip, rig.thigh)) },
    ankleUnroll: {
      ...joints.ankle,
      turn: quat.multiply(joints.knee.turn, quat.multiply(untwist(ankle, rig.shin), ankle)),
    },
  };
}

/** The mix of both branches, before the ankle's own extra turn. */
export function blendedChain(rig: LegRig, pelvis: Joint, controls: LegControls): Chain {
  const fk = fkChain(rig, controls);
  const blend = clamp(controls.blend, 0, 1);
  if (blend === 0) return fk;
  const ik = ikChain(rig, pelvis, controls);
  const mix = (joint: keyof LegJoints): Quat => quat.slerp(fk[joint], ik[joint], blend);
  const growth = lerp(fk.growth, ik.growth, blend);
  return { hip: mix('hip'), knee: mix('knee'), ankle: mix('ankle'), ball: mix('ball'), growth };
}

export function jointsOf(rig: LegRig, pelvis: Joint, controls: LegControls, chain: Chain): LegJoints {
  const below = (above: Joint, bone: Vec3, length: number, turn: Quat): Joint => ({
    position: vec3.addScaled(above.position, quat.rotate(above.turn, bone), length),
    turn: quat.multiply(above.turn, turn),
  });
  const [thigh, shin, foot] = controls.lengths;
  const hip = below(pelvis, vec3.addScaled(rig.socket, controls.hipOffset, 1 / rig.cmPerUnit), 1, chain.hip);
  const knee = below(hip, rig.thigh, thigh * chain.growth, chain.knee);
  const ankle = below(knee, rig.shin, shin * chain.growth, chain.ankle);
  return { hip, knee, ankle, ball: below(ankle, rig.foot, foot, chain.ball) };
}

export function limbOf(rig: LegRig, { hip, knee, ankle }: LegJoints): TwoBoneChain {
  const facing = quat.rotate(quat.slerp(hip.turn, knee.turn, 0.25), rig.kneeFacing);
  return { root: hip.position, middle: knee.position, end: ankle.position, facing };
}

function fkChain({ axes, sole }: LegRig, controls: LegControls): Chain {
  return {
    hip: fromEuler(axes, controls.fkHip),
    knee: fromEuler(axes, controls.fkKnee),
    ankle: fromEuler(axes, controls.fkAnkle),
    ball: fromEuler(sole.axes, controls.fkFoot),
    growth: controls.fkStretch,
  };
}

const STANDING: Chain = {
  hip: quat.IDENTITY,
  knee: quat.IDENTITY,
  ankle: quat.IDENTITY,
  ball: quat.IDENTITY,
  growth: 1,
};

export function ikChain(rig: LegRig, pelvis: Joint, controls: LegControls): Chain {
  const { axes, sole, cmPerUnit } = rig;
  const targetTurn = quat.multiply(
    fromEuler(axes, controls.targetRotation),
    fromEuler(axes, controls.offsetRotation),
  );
  const rolled = rollFoot(sole, controls);
  const target = vec3.addScaled(
    quat.rotate(targetTurn, rolled.ankle.position),
    vec3.add(controls.target, controls.offset),
    1 / cmPerUnit,
  );

  const limb = limbOf(rig, jointsOf(rig, pelvis, controls, STANDING));
  const length = vec3.distance(limb.root, limb.middle) + vec3.distance(limb.middle, limb.end);
  const { upperTurn, lowerTurn, growth } = solveTwoBone(limb, {
    target,
    ...kneeAim(rig, pelvis, controls, target),
    twist: outwardRadians(rig, controls.twist),
    softBand: clamp(controls.softIk, 0, 2) * SOFT_BAND * length,
    stretch: clamp(controls.stretch, 0, 1),
  });

  const twisted = (turn: Quat, bone: Vec3, degrees: number): Quat =>
    quat.multiply(quat.multiply(turn, pelvis.turn), twistAbout(bone, outwardRadians(rig, degrees)));
  const hip = twisted(upperTurn, rig.thigh, controls.thighTwist);
  const knee = twisted(lowerTurn, rig.shin, controls.shinTwist);
  const flex = quat.multiply(
    fromEuler(sole.axes, controls.toeRotation),
    pitchRotation(sole.axes, -controls.toeBend),
  );
  return {
    hip: turnFrom(pelvis.turn, hip),
    knee: turnFrom(hip, knee),
    ankle: turnFrom(knee, quat.multiply(targetTurn, rolled.ankle.turn)),
    ball: turnFrom(rolled.ankle.turn, quat.multiply(rolled.toes, flex)),
    growth,
  };
}

/** The pole as it is given, or else the FK leg's plane, swung round to the target. */
function kneeAim(
  rig: LegRig,
  pelvis: Joint,
  controls: LegControls,
  target: Vec3,
): Pick<Goal, 'pole' | 'stray'> {
  const unit = 1 / rig.cmPerUnit;
  if (controls.pole) {
    const across = -handedness(rig.axes) * controls.kneeOutward;
    return { pole: vec3.scale(controls.pole, unit), stray: [controls.kneeForward * unit, across * unit] };
  }
  const limb = limbOf(rig, jointsOf(rig, pelvis, controls, fkChain(rig, controls)));
  return { pole: vec3.add(limb.root, solveTwoBone(limb, { target }).front), stray: measureBend(limb).stray };
}

/** The angle about a line that runs down the leg which turns its front outward by `degrees`. */
export function outwardRadians({ axes }: LegRig, degrees: number): number {
  return -handedness(axes) * toRadians(degrees);
}

/** The turn that follows `above` to give `turn`. */
export function turnFrom(above: Quat, turn: Quat): Quat {
  return quat.multiply(quat.invert(above), turn);
}

function twistAbout(bone: Vec3, radians: number): Quat {
  return quat.fromAxisAngle(vec3.normalize(bone, vec3.Y), radians);
}
