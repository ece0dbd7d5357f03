import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { type Body } from '../humanoid/body.js';
import { findTopBone } from '../humanoid/pose.js';
import * as quat from '../math/quat.js';
import { lerp, toRadians, wrapAngle } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/**
 * Which way each part of the body faces on each frame, in radians to the left of the reference pose. They are not
 * wrapped, and they start within half a turn of the hips. Travel plays no part, so a strafe faces ahead.
 */
export type Headings = Readonly<Record<'hips' | 'shoulders' | 'head' | 'feet', Float64Array>>;

/** A body has a heading while its trunk is within this angle of upright. In a roll it has none. */
const UPRIGHT = toRadians(65);
/** A line across the body shows a heading while it is within this angle of level. */
const LEVEL = toRadians(50);

/** The axis of a turn to the body's left, whatever the handedness of the space. */
export function turnAxis({ forward, left }: Body): Vec3 {
  return vec3.cross(forward, left);
}

/** @param firstFrame Where the motion begins. Earlier frames get its heading. */
export function traceHeadings(playback: Playback, body: Body, firstFrame: number): Headings {
  const { up, left, legs, arms, referencePose } = body;
  const axis = turnAxis(body);
  const { times } = playback;
  const [hips, shoulders, head, feet] = [0, 1, 2, 3].map(() => new Float64Array(times.length));
  const [isUpright, isProne] = [new Uint8Array(times.length), new Uint8Array(times.length)];
  const top = findTopBone(body);
  const measure = (line: Vec3): number =>
    Math.abs(vec3.angle(line, up) - Math.PI / 2) < LEVEL ? vec3.signedAngle(left, line, axis) : NaN;
  for (const [window, first] of playback.windows()) {
    for (let frame = 0; frame < window.times.length; frame++) {
      const at = (bone: number): Vec3 => positionAt(window.component(bone), frame);
      const carried = (bone: number, direction: Vec3): Vec3 =>
        quat.rotate(
          rotationAt(window.component(bone), frame),
          quat.rotate(quat.invert(referencePose[bone].rotation), direction),
        );
      const across = (from: number, to: number): number => measure(vec3.subtract(at(from), at(to)));
      const index = first + frame;
      hips[index] = across(legs.left.hip, legs.right.hip);
      shoulders[index] =
        arms.left && arms.right ? across(arms.left.shoulder, arms.right.shoulder) : hips[index];
      head[index] = body.head === undefined ? shoulders[index] : measure(carried(body.head, left));
      feet[index] = measure(vec3.add(carried(legs.left.ankle, left), carried(legs.right.ankle, left)));
      const trunk = top === body.hips ? carried(top, up) : vec3.subtract(at(top), at(body.hips));
      isUpright[index] = Number(vec3.angle(trunk, up) < UPRIGHT);
      isProne[index] = Number(vec3.dot(carried(body.hips, body.forward), up) < 0);
    }
  }
  // A body that is never upright crawls or swims, and has its heading while it faces the floor.
  const hasHeading = (isUpright.includes(1, firstFrame) ? isUpright : isProne).fill(0, 0, firstFrame);
  const join = (angles: Float64Array, near: number): Float64Array =>
    unwrap(
      times,
      angles.map((angle, frame) => (hasHeading[frame] ? angle : NaN)),
      near,
    );
  const joined = join(hips, 0);
  return {
    hips: joined,
    shoulders: join(shoulders, joined[0]),
    head: join(head, joined[0]),
    feet: join(feet, joined[0]),
  };
}

/** Each angle within half a turn of the last, and the first of `near`. A gap of NaN is bridged the short way round. */
export function unwrap(times: ArrayLike<number>, angles: Float64Array, near = 0): Float64Array {
  const out = new Float64Array(angles.length).fill(near);
  let last = -1;
  angles.forEach((angle, frame) => {
    if (Number.isNaN(angle)) return;
    const before = last < 0 ? near : out[last];
    out[frame] = before + wrapAngle(angle - before);
    for (let gap = last + 1; gap < frame; gap++)
      out[gap] =
        last < 0
          ? out[frame]
          : lerp(before, out[frame], (times[gap] - times[last]) / (times[frame] - times[last]));
    last = frame;
  });
  return last < 0 ? out : out.fill(out[last], last);
}
