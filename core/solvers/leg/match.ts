import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { clamp } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { toEuler, handedness, fromEuler, type EulerAngles } from '../../humanoid/side-axes.js';
import { measureBend } from '../two-bone.js';
import { NEUTRAL, SOFT_BAND, type LegControls } from './controls.js';
import type { Joint, LegRig } from './leg-rig.js';
import {
  blendedChain,
  ikChain,
  placeJoints,
  toTwoBoneChain,
  outwardRadians,
  type Chain,
  type LegJoints,
} from './pose.js';
import { rollFoot } from './reverse-foot.js';

/** Less than this is the noise of single-precision keys, and not a bone that was moved or stretched. */
const NOISE_CM = 0.001;

/** The controls for which both branches give these joints. */
export function matchLeg(rig: LegRig, pelvis: Joint, { hip, knee, ankle, ball }: LegJoints): LegControls {
  const socket = quat.rotate(quat.invert(pelvis.rotation), vec3.subtract(hip.position, pelvis.position));
  const hipOffset = vec3.scale(vec3.subtract(socket, rig.socket), rig.cmPerUnit);
  const thigh = fitBone(rig, rig.thigh, hip, knee);
  const shin = fitBone(rig, rig.shin, knee, ankle);
  const foot = fitBone(rig, rig.foot, ankle, ball);
  const controls: LegControls = {
    ...NEUTRAL,
    target: vec3.ZERO,
    hipOffset: vec3.length(hipOffset) < NOISE_CM ? vec3.ZERO : hipOffset,
    lengths: [thigh.length, shin.length, foot.length],
    thighAim: thigh.aim,
    shinAim: shin.aim,
    footAim: foot.aim,
  };
  const chain = {
    hip: quat.relative(pelvis.rotation, thigh.rotation),
    knee: quat.relative(thigh.rotation, shin.rotation),
    ankle: quat.relative(shin.rotation, foot.rotation),
    ball: quat.relative(foot.rotation, ball.rotation),
    lengthFactor: 1,
  };
  return matchIk(rig, pelvis, matchFk(rig, controls, chain), chain);
}

/** Hands the leg to one branch, whose controls are set so that no joint moves. The other's stay as they are. */
export function switchLeg(rig: LegRig, pelvis: Joint, controls: LegControls, to: 'fk' | 'ik'): LegControls {
  if (controls.blend === (to === 'fk' ? 0 : 1)) return controls;
  const chain = blendedChain(rig, pelvis, controls);
  if (to === 'fk') return { ...matchFk(rig, controls, chain), blend: 0 };
  return { ...matchIk(rig, pelvis, controls, chain), blend: 1 };
}

/**
 * A clip may key a joint's position too, so that the bone above no longer points at it. The rig works on the line
 * from joint to joint: this gives that line's rotation and length, and as `aim` the bone's own rotation from it.
 */
function fitBone(
  rig: LegRig,
  bone: Vec3,
  start: Joint,
  end: Joint,
): { rotation: Quat; length: number; aim: EulerAngles } {
  const [rigid, actual] = [quat.rotate(start.rotation, bone), vec3.subtract(end.position, start.position)];
  const isRigid = vec3.distance(rigid, actual) * rig.cmPerUnit < NOISE_CM || vec3.length(bone) === 0;
  if (isRigid) return { rotation: start.rotation, length: 1, aim: vec3.ZERO };
  const rotation = quat.multiply(quat.swing(rigid, actual), start.rotation);
  return {
    rotation,
    length: vec3.length(actual) / vec3.length(bone),
    aim: toEuler(rig.axes, quat.relative(rotation, start.rotation)),
  };
}

function matchFk({ axes, sole }: LegRig, controls: LegControls, chain: Chain): LegControls {
  return {
    ...controls,
    fkHip: toEuler(axes, chain.hip),
    fkKnee: toEuler(axes, chain.knee),
    fkAnkle: toEuler(axes, chain.ankle),
    fkFoot: toEuler(sole.axes, chain.ball),
    fkStretch: chain.lengthFactor,
  };
}

/** Roll, offset and twist keep their values: the target and the pole are placed so as to undo them. */
function matchIk(rig: LegRig, pelvis: Joint, controls: LegControls, chain: Chain): LegControls {
  const joints = placeJoints(rig, pelvis, controls, chain);
  const [thigh, shin, foot] = controls.lengths;
  const aimed: LegControls = {
    ...controls,
    ...matchFoot(rig, controls, joints),
    ...matchKnee(rig, controls, joints),
    lengths: [thigh * chain.lengthFactor, shin * chain.lengthFactor, foot],
    fkStretch: controls.fkStretch / chain.lengthFactor,
    thighTwist: 0,
    shinTwist: 0,
  };
  // The joints are now in place, and each bone can differ only by a twist about its own length.
  const untwisted = placeJoints(rig, pelvis, aimed, ikChain(rig, pelvis, aimed));
  const twistLeft = (joint: 'hip' | 'knee', bone: Vec3): number =>
    quat.twistAngle(quat.relative(untwisted[joint].rotation, joints[joint].rotation), vec3.normalize(bone)) /
    outwardRadians(rig, 1);
  return { ...aimed, thighTwist: twistLeft('hip', rig.thigh), shinTwist: twistLeft('knee', rig.shin) };
}

function matchFoot(rig: LegRig, controls: LegControls, { ankle, ball }: LegJoints): Partial<LegControls> {
  const rolled = rollFoot(rig.sole, controls);
  const targetRotation = quat.multiply(ankle.rotation, quat.invert(rolled.ankle.rotation));
  const target = vec3.subtract(ankle.position, quat.rotate(targetRotation, rolled.ankle.position));
  const withoutOffset = quat.multiply(
    targetRotation,
    quat.invert(fromEuler(rig.axes, controls.offsetRotation)),
  );
  const [pitch, yaw, lean] = toEuler(
    rig.sole.axes,
    quat.relative(quat.multiply(targetRotation, rolled.toes), ball.rotation),
  );
  return {
    target: vec3.subtract(vec3.scale(target, rig.cmPerUnit), controls.offset),
    targetRotation: toEuler(rig.axes, withoutOffset),
    toeBend: -pitch,
    toeRotation: [0, yaw, lean],
  };
}

function matchKnee(rig: LegRig, controls: LegControls, joints: LegJoints): Partial<LegControls> {
  const limb = toTwoBoneChain(rig, joints);
  const { axis, front, middleOffset } = measureBend(limb);
  const thigh = vec3.distance(limb.root, limb.middle);
  const length = thigh + vec3.distance(limb.middle, limb.end);
  const toKnee = vec3.subtract(limb.middle, limb.root);
  const along = vec3.dot(toKnee, axis);
  const untwist = quat.fromAxisAngle(axis, -outwardRadians(rig, controls.twist));
  const out = vec3.scale(quat.rotate(untwist, front), thigh + vec3.length(vec3.reject(toKnee, axis)));
  // No target gives a straight knee inside the soft band, so the band shrinks to leave this pose outside it.
  const slack = 1 - vec3.distance(limb.root, limb.end) / length;
  return {
    pole: vec3.scale(vec3.add(vec3.addScaled(limb.root, axis, along), out), rig.cmPerUnit),
    kneeForward: middleOffset[0] * rig.cmPerUnit,
    kneeOutward: -handedness(rig.axes) * middleOffset[1] * rig.cmPerUnit,
    softIk: clamp(slack / SOFT_BAND, 0, controls.softIk),
  };
}
