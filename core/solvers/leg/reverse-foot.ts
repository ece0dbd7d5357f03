import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { clamp } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { leanRotation, pitchRotation, yawRotation } from '../../humanoid/side-axes.js';
import type { Sole } from '../../humanoid/sole.js';
import type { LegControls } from './controls.js';
import type { Joint } from './leg-rig.js';

/** In the frame of the IK target, whose origin is the ankle of the flat foot. */
export interface RolledFoot {
  readonly ankle: Joint;
  /** The rotation of the toes, which stay down while the foot rolls over the ball. */
  readonly toes: Quat;
}

/** Rotates a foot about its pivots. Twists come first, so that they are about the vertical however it is rolled. */
export function rollFoot(sole: Sole, controls: LegControls): RolledFoot {
  const { axes } = sole;
  const { heel, ball, tip } = shareRoll(controls);
  const bank = clamp(controls.bank, -90, 90);
  let toes: Joint = { position: vec3.ZERO, rotation: quat.IDENTITY };
  toes = rotateAbout(toes, sole.heel, yawRotation(axes, controls.heelTwist));
  toes = rotateAbout(toes, sole.tip, yawRotation(axes, controls.tipTwist));
  toes = rotateAbout(toes, sole.ball, yawRotation(axes, controls.ballTwist));
  toes = rotateAbout(toes, bank > 0 ? sole.outer : sole.inner, leanRotation(axes, bank));
  toes = rotateAbout(toes, sole.heel, pitchRotation(axes, heel - controls.heelRoll));
  toes = rotateAbout(toes, sole.tip, pitchRotation(axes, tip + controls.tipCounterRoll));
  return {
    ankle: rotateAbout(toes, sole.ball, pitchRotation(axes, ball + controls.ballRoll)),
    toes: toes.rotation,
  };
}

/** The three shares always add up to the roll. Softness rounds the corner at which the tip takes over. */
function shareRoll({ roll, toesBrake, rollSoftness }: LegControls): Record<'heel' | 'ball' | 'tip', number> {
  const forward = Math.max(roll, 0);
  const brake = Math.max(toesBrake, 0);
  const band = clamp(rollSoftness, 0, 1) * brake;
  const past = forward - brake;
  const tip = Math.abs(past) < band ? (past + band) ** 2 / (4 * band) : Math.max(past, 0);
  return { heel: Math.min(roll, 0), ball: forward - tip, tip };
}

function rotateAbout(frame: Joint, pivot: Vec3, rotation: Quat): Joint {
  const shift = vec3.subtract(pivot, quat.rotate(rotation, pivot));
  return {
    position: vec3.add(frame.position, quat.rotate(frame.rotation, shift)),
    rotation: quat.multiply(frame.rotation, rotation),
  };
}
