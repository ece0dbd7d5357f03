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

/** A solved leg, from FK or IK: each joint's rotation relative to the one above, and a factor on the leg's length. */
export interface Chain extends Readonly<Record<keyof LegJoints, Quat>> {
  readonly lengthFactor: number;
}

/** The leg that the controls give, hung from `pelvis`. */
export function poseLeg(rig: LegRig, pelvis: Joint, controls: LegControls): LegPose {
  const chain = blendedChain(rig, pelvis, controls);
  const ankle = quat.multiply(chain.ankle, fromEuler(rig.sole.axes, controls.ankleLocal));
  const joints = placeJoints(rig, pelvis, controls, { ...chain, ankle });
  const untwist = (rotation: Quat, bone: Vec3): Quat =>
    twistAbout(bone, -quat.twistAngle(rotation, vec3.normalize(bone)));
  const aimed = ({ position, rotation }: Joint, aim: EulerAngles): Joint => ({
    position,
    rotation: quat.multiply(rotation, fromEuler(rig.axes, aim)),
  });
  return {
    hip: aimed(joints.hip, controls.thighAim),
    knee: aimed(joints.knee, controls.shinAim),
    ankle: aimed(joints.ankle, controls.footAim),
    ball: joints.ball,
    hipUnroll: { ...joints.hip, rotation: quat.multiply(joints.hip.rotation, untwist(chain.hip, rig.thigh)) },
    ankleUnroll: {
      ...joints.ankle,
      rotation: quat.multiply(joints.knee.rotation, quat.multiply(untwist(ankle, rig.shin), ankle)),
    },
  };
}

/** The mix of both branches, before the ankle's own extra rotation. */
export function blendedChain(rig: LegRig, pelvis: Joint, controls: LegControls): Chain {
  const fk = fkChain(rig, controls);
  const blend = clamp(controls.blend, 0, 1);
  if (blend === 0) return fk;
  const ik = ikChain(rig, pelvis, controls);
  const mix = (joint: keyof LegJoints): Quat => quat.slerp(fk[joint], ik[joint], blend);
  const lengthFactor = lerp(fk.lengthFactor, ik.lengthFactor, blend);
  return { hip: mix('hip'), knee: mix('knee'), ankle: mix('ankle'), ball: mix('ball'), lengthFactor };
}

export function placeJoints(rig: LegRig, pelvis: Joint, controls: LegControls, chain: Chain): LegJoints {
  const below = (above: Joint, bone: Vec3, length: number, rotation: Quat): Joint => ({
    position: vec3.addScaled(above.position, quat.rotate(above.rotation, bone), length),
    rotation: quat.multiply(above.rotation, rotation),
  });
  const [thigh, shin, foot] = controls.lengths;
  const hip = below(pelvis, vec3.addScaled(rig.socket, controls.hipOffset, 1 / rig.cmPerUnit), 1, chain.hip);
  const knee = below(hip, rig.thigh, thigh * chain.lengthFactor, chain.knee);
  const ankle = below(knee, rig.shin, shin * chain.lengthFactor, chain.ankle);
  return { hip, knee, ankle, ball: below(ankle, rig.foot, foot, chain.ball) };
}

export function toTwoBoneChain(rig: LegRig, { hip, knee, ankle }: LegJoints): TwoBoneChain {
  const facing = quat.rotate(quat.slerp(hip.rotation, knee.rotation, 0.25), rig.kneeFacing);
  return { root: hip.position, middle: knee.position, end: ankle.position, facing };
}

function fkChain({ axes, sole }: LegRig, controls: LegControls): Chain {
  return {
    hip: fromEuler(axes, controls.fkHip),
    knee: fromEuler(axes, controls.fkKnee),
    ankle: fromEuler(axes, controls.fkAnkle),
    ball: fromEuler(sole.axes, controls.fkFoot),
    lengthFactor: controls.fkStretch,
  };
}

const REFERENCE: Chain = {
  hip: quat.IDENTITY,
  knee: quat.IDENTITY,
  ankle: quat.IDENTITY,
  ball: quat.IDENTITY,
  lengthFactor: 1,
};

export function ikChain(rig: LegRig, pelvis: Joint, controls: LegControls): Chain {
  const { axes, sole, cmPerUnit } = rig;
  const targetRotation = quat.multiply(
    fromEuler(axes, controls.targetRotation),
    fromEuler(axes, controls.offsetRotation),
  );
  const rolled = rollFoot(sole, controls);
  const target = vec3.addScaled(
    quat.rotate(targetRotation, rolled.ankle.position),
    vec3.add(controls.target, controls.offset),
    1 / cmPerUnit,
  );

  const limb = toTwoBoneChain(rig, placeJoints(rig, pelvis, controls, REFERENCE));
  const length = vec3.distance(limb.root, limb.middle) + vec3.distance(limb.middle, limb.end);
  const { upperRotation, lowerRotation, lengthFactor } = solveTwoBone(limb, {
    target,
    ...kneeAim(rig, pelvis, controls, target),
    twist: outwardRadians(rig, controls.twist),
    softBand: clamp(controls.softIk, 0, 2) * SOFT_BAND * length,
    stretch: clamp(controls.stretch, 0, 1),
  });

  const twisted = (rotation: Quat, bone: Vec3, degrees: number): Quat =>
    quat.multiply(quat.multiply(rotation, pelvis.rotation), twistAbout(bone, outwardRadians(rig, degrees)));
  const hip = twisted(upperRotation, rig.thigh, controls.thighTwist);
  const knee = twisted(lowerRotation, rig.shin, controls.shinTwist);
  const flex = quat.multiply(
    fromEuler(sole.axes, controls.toeRotation),
    pitchRotation(sole.axes, -controls.toeBend),
  );
  return {
    hip: quat.relative(pelvis.rotation, hip),
    knee: quat.relative(hip, knee),
    ankle: quat.relative(knee, quat.multiply(targetRotation, rolled.ankle.rotation)),
    ball: quat.relative(rolled.ankle.rotation, quat.multiply(rolled.toes, flex)),
    lengthFactor,
  };
}

/** The pole as it is given, or else the FK leg's plane, swung round to the target. */
function kneeAim(
  rig: LegRig,
  pelvis: Joint,
  controls: LegControls,
  target: Vec3,
): Pick<Goal, 'pole' | 'middleOffset'> {
  const unit = 1 / rig.cmPerUnit;
  if (controls.pole) {
    const across = -handedness(rig.axes) * controls.kneeOutward;
    return {
      pole: vec3.scale(controls.pole, unit),
      middleOffset: [controls.kneeForward * unit, across * unit],
    };
  }
  const limb = toTwoBoneChain(rig, placeJoints(rig, pelvis, controls, fkChain(rig, controls)));
  return {
    pole: vec3.add(limb.root, solveTwoBone(limb, { target }).front),
    middleOffset: measureBend(limb).middleOffset,
  };
}

/** The angle about a line that runs down the leg which rotates its front outward by `degrees`. */
export function outwardRadians({ axes }: LegRig, degrees: number): number {
  return -handedness(axes) * toRadians(degrees);
}

function twistAbout(bone: Vec3, radians: number): Quat {
  return quat.fromAxisAngle(vec3.normalize(bone, vec3.Y), radians);
}
