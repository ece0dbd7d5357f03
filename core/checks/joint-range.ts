import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import { findHand } from '../humanoid/parts.js';
import { between } from '../humanoid/pose.js';
import { OUTWARD } from '../humanoid/side.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { toDegrees, toRadians } from '../math/scalar.js';
import { minMax } from '../math/series.js';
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
  wrist: { bend: 95, twist: 145 },
};
/** A wrist's twist is measured from this many degrees toward palm up, since rigs rest near palm down, at one end of its range. */
const WRIST_NEUTRAL = 45;
/** A wrist that is past its limit for less than `seconds` must go `times` as far to be seen. */
const GLIMPSE = { seconds: 0.15, times: 1.5 };
/** A joint that seems bent backwards by more than this is folded shut the right way. */
const FOLDED = 150;
/** A joint bends backwards only if this share of its bend points that way. */
const BACKWARD_SHARE = 0.7;
/** The sine of the least bend of an elbow that shows which way it folds. */
const VISIBLE_BEND = 0.2;

type Limit = readonly [degrees: number, verb: string, measure: (rotation: Quat) => number, atRest?: number];

export function findJointFaults(context: Humanoid<ClipContext>): Fault[] {
  return SIDES.flatMap((side) => [...legFaults(context, side), ...armFaults(context, side)]);
}

function legFaults(context: Humanoid<ClipContext>, side: Side): Fault[] {
  const { body } = context;
  const { hip, knee, ankle } = body.legs[side];
  const { up, down, sideways, twist } = LIMITS.ankle;
  const shin = vec3.normalize(between(body.referencePose, knee, ankle));
  // The shin as the foot sees it: leaning toward the toes is the toes raised.
  const lean = (rotation: Quat): Vec3 => quat.rotate(quat.invert(rotation), vec3.scale(shin, -1));
  const pitch = (rotation: Quat): number =>
    Math.atan2(vec3.dot(lean(rotation), body.forward), -vec3.dot(lean(rotation), shin));
  return [
    ...hingeFaults(context, [hip, knee, ankle], vec3.scale(kneeFacing(body, side), -1), LIMITS.knee),
    ...socketFaults(context, knee, ankle, [
      [up, 'bends up', pitch],
      [down, 'bends down', (rotation) => -pitch(rotation)],
      [
        sideways,
        'bends sideways',
        (rotation) => Math.abs(Math.PI / 2 - vec3.angle(lean(rotation), body.left)),
      ],
      [twist, 'twists', (rotation) => Math.abs(quat.twistAngle(rotation, shin))],
    ]),
  ];
}

function armFaults(context: Humanoid<ClipContext>, side: Side): Fault[] {
  const { body, skeleton } = context;
  const { shoulder, elbow, wrist } = body.arms[side] ?? {};
  if (shoulder === undefined || elbow === undefined || wrist === undefined) return [];
  const forearm = vec3.normalize(between(body.referencePose, elbow, wrist));
  const palmUp = Math.sign(vec3.dot(vec3.cross(body.up, body.left), body.forward)) * OUTWARD[side];
  const toNeutral = quat.fromAxisAngle(forearm, -palmUp * toRadians(WRIST_NEUTRAL));
  return [
    ...hingeFaults(context, [shoulder, elbow, wrist], elbowFold(body, shoulder, elbow, wrist), LIMITS.elbow),
    ...socketFaults(
      context,
      elbow,
      findHand(skeleton, wrist),
      [
        [LIMITS.wrist.bend, 'bends', (rotation) => vec3.angle(forearm, quat.rotate(rotation, forearm))],
        [
          LIMITS.wrist.twist,
          'twists from neutral',
          (rotation) => Math.abs(quat.twistAngle(quat.multiply(rotation, toNeutral), forearm)),
          WRIST_NEUTRAL,
        ],
      ],
      2,
    ),
  ];
}

/** Where the forearm goes as the elbow bends: the way that it is already bent in the reference pose, else forward. */
function elbowFold({ referencePose, forward }: Body, shoulder: number, elbow: number, wrist: number): Vec3 {
  const upperArm = vec3.normalize(between(referencePose, shoulder, elbow));
  const begun = vec3.reject(vec3.normalize(between(referencePose, elbow, wrist)), upperArm);
  return vec3.length(begun) > VISIBLE_BEND && vec3.dot(begun, forward) > 0 ? begun : forward;
}

/** @param fold The way that the lower bone rightly swings, in the reference pose. */
function hingeFaults(
  context: Humanoid<ClipContext>,
  [upper, middle, end]: readonly number[],
  fold: Vec3,
  limit: number,
): Fault[] {
  const {
    body: { referencePose },
    playback,
  } = context;
  const along = vec3.normalize(between(referencePose, upper, middle));
  const backLocal = quat.rotate(
    quat.invert(referencePose[upper].rotation),
    vec3.normalize(vec3.reject(vec3.scale(fold, -1), along)),
  );
  const degrees = measureFrames(playback, (window) => {
    const [a, b, c] = [upper, middle, end].map((bone) => window.component(bone));
    return (frame) => {
      const second = vec3.subtract(positionAt(c, frame), positionAt(b, frame));
      const back = vec3.dot(second, quat.rotate(rotationAt(a, frame), backLocal)) / vec3.length(second);
      if (!(back > 0)) return 0;
      const bend = vec3.angle(vec3.subtract(positionAt(b, frame), positionAt(a, frame)), second);
      // A limb that bends mostly to the side has had its upper bone rolled, which says nothing about the joint.
      const isBackwards = back > BACKWARD_SHARE * Math.sin(bend) && toDegrees(bend) < FOLDED;
      return isBackwards ? toDegrees(bend) : 0;
    };
  });
  return faultsPast(context, middle, degrees, limit, 'bends backwards');
}

/** Each limit measures the joint's rotation since the reference pose, in the reference pose's component space. */
function socketFaults(
  context: Humanoid<ClipContext>,
  above: number,
  joint: number,
  limits: readonly Limit[],
  leeway = 1,
): Fault[] {
  const {
    body: { referencePose },
    playback,
  } = context;
  const fromReference = quat.invert(referencePose[joint].rotation);
  const rotationsIn = (window: Playback): ((frame: number) => Quat) => {
    const [parent, child] = [window.component(above), window.component(joint)];
    return (frame) => {
      const local = quat.relative(rotationAt(parent, frame), rotationAt(child, frame));
      return quat.multiply(quat.multiply(referencePose[above].rotation, local), fromReference);
    };
  };
  const toParent = quat.multiply(fromReference, referencePose[above].rotation);
  const cosines = measureFrames(playback, (window) => {
    const [parent, child] = [window.component(above), window.component(joint)];
    return (frame) =>
      Math.abs(quat.dot(rotationAt(parent, frame), quat.multiply(rotationAt(child, frame), toParent)));
  });
  // No part of a rotation is larger than the whole, and most joints never come near a limit.
  const largest = toDegrees(2 * Math.acos(Math.min(minMax(cosines)[0], 1)));
  return limits.flatMap(([limit, verb, measure, atRest = 0]) => {
    if (largest + atRest < limit) return [];
    const degrees = measureFrames(playback, (window) => {
      const rotation = rotationsIn(window);
      return (frame) => toDegrees(measure(rotation(frame)));
    });
    return faultsPast(context, joint, degrees, limit, verb, leeway);
  });
}

function faultsPast(
  { playback, limits }: Humanoid<ClipContext>,
  bone: number,
  degrees: Float64Array,
  limit: number,
  verb: string,
  leeway = 1,
): Fault[] {
  return findEpisodes(playback.times, degrees, limit).map(({ seconds, peak }) => {
    const isGlimpse = leeway > 1 && seconds.last - seconds.first < GLIMPSE.seconds;
    const measured = inDegrees(peak);
    return {
      code: 'joint-range',
      bone,
      seconds,
      measured,
      isMinor: peak < limit + leeway * limits.jointExcess * (isGlimpse ? GLIMPSE.times : 1),
      says: `${verb} by ${spoken(measured)}, past the limit of ${limit}°.`,
    };
  });
}
