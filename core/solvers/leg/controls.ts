import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { EulerAngles } from '../../humanoid/side-axes.js';

/**
 * One leg's controls at one moment. Positions are centimetres along the axes of component space, and angles
 * are degrees from the reference pose, mirrored between the sides. schemas/stored/leg-controls.schema.json describes each.
 */
export interface LegControls extends Readonly<typeof NEUTRAL> {
  readonly target: Vec3;
  /** Without one, the IK knee points as the FK knee does. */
  readonly pole?: Vec3;
}

export interface PelvisControls {
  readonly position: Vec3;
  readonly rotation: EulerAngles;
  readonly offset: Vec3;
  readonly offsetRotation: EulerAngles;
}

const LEVEL: EulerAngles = [0, 0, 0];

/** Every control that has a default of its own. With the target on the ankle, these give the reference pose. */
export const NEUTRAL = {
  blend: 1,
  stretch: 1,
  softIk: 0,
  offset: vec3.ZERO,
  offsetRotation: LEVEL,
  twist: 0,
  roll: 0,
  toesBrake: 40,
  rollSoftness: 0,
  heelRoll: 0,
  ballRoll: 0,
  tipCounterRoll: 0,
  bank: 0,
  heelTwist: 0,
  ballTwist: 0,
  tipTwist: 0,
  ankleLocal: LEVEL,
  hipOffset: vec3.ZERO,
  targetRotation: LEVEL,
  toeBend: 0,
  toeRotation: LEVEL,
  kneeForward: 0,
  kneeOutward: 0,
  thighTwist: 0,
  shinTwist: 0,
  fkHip: LEVEL,
  fkKnee: LEVEL,
  fkAnkle: LEVEL,
  fkFoot: LEVEL,
  lengths: vec3.ONE,
  fkStretch: 1,
  thighAim: LEVEL,
  shinAim: LEVEL,
  footAim: LEVEL,
};

/** The controls that version 2 of the file adds. */
export const AIM_CONTROLS = ['thighAim', 'shinAim', 'footAim'] as const;

/** The band that a Soft IK of 1 eases over, as a share of the leg's length. */
export const SOFT_BAND = 0.05;
