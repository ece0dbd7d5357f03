import { emptyTrack, type Channel, type Clip } from '../../core/animation/clip.js';
import type { Take } from '../../core/animation/take.js';
import * as quat from '../../core/math/quat.js';
import type { Quat } from '../../core/math/quat.js';
import { lerp, toRadians } from '../../core/math/scalar.js';
import { ease } from '../../core/math/series.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { GLTF_SPACE } from '../formats/gltf/read.js';
import { boneNamed, FIGURE, standingPosition } from './figure.js';

const CYCLE_SECONDS = 0.8;
const METRES_A_SECOND = 2.6;
/** The share of a cycle that a foot is planted for. */
const STANCE = 0.34;
const STRIKE_AHEAD = 0.39;
const TURN = 2 * Math.PI;

export interface RunOptions {
  readonly seconds?: number;
  readonly frameRate?: number;
  /** Move the root forward, rather than run on the spot. */
  readonly rootMotion?: boolean;
}

type Pose = [bone: string, channel: Channel, value: readonly number[]][];

/** A looping run whose planted feet do not slide. Like a retargeted clip, it has no keys on the IK bones. */
export function runCycle({
  seconds = CYCLE_SECONDS,
  frameRate = 30,
  rootMotion = false,
}: RunOptions = {}): Clip {
  const times = new Float32Array(Math.round(seconds * frameRate) + 1).map((_, frame) => frame / frameRate);
  const poseAt = (time: number): Pose => [
    ...bodyAt(time / CYCLE_SECONDS),
    ['root', 'translation', [0, 0, rootMotion ? METRES_A_SECOND * time : 0]],
  ];
  const tracks = poseAt(0).map(([bone, channel]) => emptyTrack(boneNamed(bone), channel, times));
  times.forEach((_, frame) =>
    poseAt(frame / frameRate).forEach(([, , value], track) =>
      tracks[track].values.set(value, frame * value.length),
    ),
  );
  return { name: 'Run', tracks, frameRate };
}

/** The figure with that run, in glTF's space. */
export function runnerTake(options?: RunOptions): Take {
  return { space: GLTF_SPACE, skeleton: FIGURE, clip: runCycle(options), fingerprint: 'runner' };
}

function bodyAt(phase: number): Pose {
  const pelvis: Vec3 = [0, 0.88 - 0.025 * Math.cos(2 * TURN * (phase - STANCE / 2)), 0];
  return [
    ['pelvis', 'translation', pelvis],
    ['spine_01', 'rotation', pitch(toRadians(9))],
    ['spine_03', 'rotation', quat.fromAxisAngle(vec3.Y, toRadians(10) * Math.cos(TURN * phase))],
    ['head', 'rotation', quat.fromAxisAngle(vec3.Y, toRadians(-8) * Math.cos(TURN * phase))],
    ...legAt('l', phase % 1, pelvis),
    ...legAt('r', (phase + 0.5) % 1, pelvis),
    ...armAt('l', phase),
    ...armAt('r', phase + 0.5),
  ];
}

function legAt(side: string, phase: number, pelvis: Vec3): Pose {
  const [hip, knee, ankle, ball] = ['thigh', 'calf', 'foot', 'ball'].map((bone) =>
    standingPosition(`${bone}_${side}`),
  );
  const { ahead, lift, heelRaise, toeBend } = footAt(phase);
  const target = vec3.add(
    [ball[0], ball[1] + lift, ahead],
    quat.rotate(pitch(heelRaise), vec3.subtract(ankle, ball)),
  );
  const reach = vec3.subtract(target, vec3.add(pelvis, vec3.subtract(hip, standingPosition('pelvis'))));

  const [thigh, shin, span] = [vec3.distance(hip, knee), vec3.distance(knee, ankle), vec3.length(reach)];
  const cornerBetween = (a: number, b: number, opposite: number): number =>
    Math.acos((a * a + b * b - opposite * opposite) / (2 * a * b));
  const thighPitch = Math.atan2(-reach[2], -reach[1]) - cornerBetween(thigh, span, shin);
  const kneeBend = Math.PI - cornerBetween(thigh, shin, span);
  return [
    [`thigh_${side}`, 'rotation', pitch(thighPitch)],
    [`calf_${side}`, 'rotation', pitch(kneeBend)],
    [`foot_${side}`, 'rotation', pitch(heelRaise - thighPitch - kneeBend)],
    [`ball_${side}`, 'rotation', pitch(-toeBend)],
  ];
}

/** The ball's place relative to the body, and the foot's roll. Planted, it moves back with the ground. */
function footAt(phase: number): { ahead: number; lift: number; heelRaise: number; toeBend: number } {
  const stride = METRES_A_SECOND * CYCLE_SECONDS;
  const pushOff = toRadians(45);
  if (phase < STANCE) {
    const heelRaise = pushOff * ease((2 * phase) / STANCE - 1);
    return { ahead: STRIKE_AHEAD - stride * phase, lift: 0, heelRaise, toeBend: heelRaise };
  }
  const swing = (phase - STANCE) / (1 - STANCE);
  return {
    ahead: STRIKE_AHEAD - stride * phase + stride * ease(swing),
    lift: 0.26 * Math.sin(Math.PI * swing) ** 1.2 * lerp(1.4, 0.6, swing),
    heelRaise: pushOff * (1 - ease(swing) + 0.5 * Math.sin(Math.PI * swing) ** 2),
    toeBend: pushOff * (1 - ease(3 * swing)),
  };
}

function armAt(side: string, phase: number): Pose {
  const outward = side === 'l' ? 1 : -1;
  const lowered = quat.fromAxisAngle(vec3.Z, outward * toRadians(-33));
  const swing = Math.cos(TURN * phase);
  const elbowHinge = vec3.normalize([-1, -outward, 0]);
  return [
    [`upperarm_${side}`, 'rotation', quat.multiply(pitch(toRadians(8 + 34 * swing)), lowered)],
    [`lowerarm_${side}`, 'rotation', quat.fromAxisAngle(elbowHinge, toRadians(85 - 12 * swing))],
  ];
}

/** A positive pitch swings a hanging limb backward. */
function pitch(radians: number): Quat {
  return quat.fromAxisAngle(vec3.X, radians);
}
