import { positionAt, rotationAt } from '../animation/motion.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import { findHand } from '../humanoid/parts.js';
import { between } from '../humanoid/pose.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { toDegrees } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { kneeFacing } from '../humanoid/knee.js';
import { findEpisodes, inDegrees, measureFrames, spoken, type Fault } from './fault.js';
import type { ClipContext, Humanoid } from './context.js';

/** Degrees from straight, or from the standing pose. Each is well past what a supple adult can do. */
const LIMITS = {
  knee: 15,
  elbow: 20,
  ankle: { up: 70, down: 80, sideways: 55, twist: 65 },
  wrist: { bend: 95, twist: 135 },
};
/** A joint that seems bent backwards by more than this is folded shut the right way. */
const FOLDED = 150;

type Subject = Humanoid<ClipContext>;
type Limit = readonly [degrees: number, verb: string, measure: (turn: Quat) => number];

export function findJointFaults(subject: Subject): Fault[] {
  return SIDES.flatMap((side) => [...legFaults(subject, side), ...armFaults(subject, side)]);
}

function legFaults(subject: Subject, side: Side): Fault[] {
  const { body } = subject;
  const { hip, knee, ankle } = body.legs[side];
  const { up, down, sideways, twist } = LIMITS.ankle;
  const shin = vec3.normalize(between(body.referencePose, knee, ankle));
  // The shin as the foot sees it: leaning toward the toes is the toes raised.
  const lean = (turn: Quat): Vec3 => quat.rotate(quat.invert(turn), vec3.scale(shin, -1));
  const pitch = (turn: Quat): number =>
    Math.atan2(vec3.dot(lean(turn), body.forward), -vec3.dot(lean(turn), shin));
  return [
    ...hingeFaults(subject, [hip, knee, ankle], vec3.scale(kneeFacing(body, side), -1), LIMITS.knee),
    ...socketFaults(subject, knee, ankle, [
      [up, 'bends up', pitch],
      [down, 'bends down', (turn) => -pitch(turn)],
      [sideways, 'bends sideways', (turn) => Math.abs(Math.PI / 2 - vec3.angle(lean(turn), body.left))],
      [twist, 'twists', (turn) => Math.abs(quat.twistAngle(turn, shin))],
    ]),
  ];
}

function armFaults(subject: Subject, side: Side): Fault[] {
  const { body, skeleton } = subject;
  const { shoulder, elbow, wrist } = body.arms[side] ?? {};
  if (shoulder === undefined || elbow === undefined || wrist === undefined) return [];
  const forearm = vec3.normalize(between(body.referencePose, elbow, wrist));
  return [
    ...hingeFaults(subject, [shoulder, elbow, wrist], elbowFold(body, shoulder, elbow, wrist), LIMITS.elbow),
    ...socketFaults(subject, elbow, findHand(skeleton, wrist), [
      [LIMITS.wrist.bend, 'bends', (turn) => vec3.angle(forearm, quat.rotate(turn, forearm))],
      [LIMITS.wrist.twist, 'twists', (turn) => Math.abs(quat.twistAngle(turn, forearm))],
    ]),
  ];
}

/** Where the forearm goes as the elbow bends: the way that the stance has begun, else forward. */
function elbowFold(
  { referencePose: stance, forward }: Body,
  shoulder: number,
  elbow: number,
  wrist: number,
): Vec3 {
  const upperArm = vec3.normalize(between(stance, shoulder, elbow));
  const begun = vec3.reject(vec3.normalize(between(stance, elbow, wrist)), upperArm);
  return vec3.length(begun) > 0.2 && vec3.dot(begun, forward) > 0 ? begun : forward;
}

/** @param fold The way that the lower bone rightly swings, in the stance. */
function hingeFaults(
  subject: Subject,
  [upper, middle, end]: readonly number[],
  fold: Vec3,
  limit: number,
): Fault[] {
  const {
    body: { referencePose: stance },
    playback,
  } = subject;
  const along = vec3.normalize(between(stance, upper, middle));
  const backLocal = quat.rotate(
    quat.invert(stance[upper].rotation),
    vec3.normalize(vec3.reject(vec3.scale(fold, -1), along)),
  );
  const degrees = measureFrames(playback, (stretch) => {
    const [a, b, c] = [upper, middle, end].map((bone) => stretch.component(bone));
    return (frame) => {
      const first = vec3.normalize(vec3.subtract(positionAt(b, frame), positionAt(a, frame)));
      const second = vec3.normalize(vec3.subtract(positionAt(c, frame), positionAt(b, frame)));
      const back = vec3.dot(second, quat.rotate(rotationAt(a, frame), backLocal));
      const bend = vec3.angle(first, second);
      // A limb that bends mostly to the side has had its upper bone rolled, which says nothing about the joint.
      const isBackwards = back > 0.7 * Math.sin(bend) && toDegrees(bend) < FOLDED;
      return isBackwards ? toDegrees(bend) : 0;
    };
  });
  return faultsPast(subject, middle, degrees, limit, 'bends backwards');
}

/** Each limit measures the joint's turn since the stance, in the stance's component space. */
function socketFaults(subject: Subject, above: number, joint: number, limits: readonly Limit[]): Fault[] {
  const {
    body: { referencePose: stance },
    playback,
  } = subject;
  const fromStance = quat.invert(stance[joint].rotation);
  return limits.flatMap(([limit, verb, measure]) => {
    const degrees = measureFrames(playback, (stretch) => {
      const [parent, child] = [stretch.component(above), stretch.component(joint)];
      return (frame) => {
        const local = quat.multiply(quat.invert(rotationAt(parent, frame)), rotationAt(child, frame));
        return toDegrees(measure(quat.multiply(quat.multiply(stance[above].rotation, local), fromStance)));
      };
    });
    return faultsPast(subject, joint, degrees, limit, verb);
  });
}

function faultsPast(
  { playback }: Subject,
  bone: number,
  degrees: Float64Array,
  limit: number,
  verb: string,
): Fault[] {
  return findEpisodes(playback.times, degrees, limit).map(({ seconds, peak }) => {
    const measured = inDegrees(peak);
    return {
      code: 'joint-range',
      bone,
      seconds,
      measured,
      says: `${verb} by ${spoken(measured)}, past the limit of ${limit}°.`,
    };
  });
}
