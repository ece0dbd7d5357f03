import { isMoving, type Track } from '../animation/clip.js';
import { emptyMotion, positionAt, rotationAt, scaleAt, type Motion } from '../animation/motion.js';
import { Playback } from '../animation/playback.js';
import { sampleTrack } from '../animation/sampling.js';
import * as quat from '../math/quat.js';
import { toDegrees } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Measured } from '../../schemas/generated/check-report.js';
import { inCm, inDegrees } from './fault.js';
import { controlsOf, frameOf } from './parts.js';
import type { ClipContext } from './context.js';

/** One track on every frame, as changes that can be added and compared whatever its channel. */
export interface Curve {
  readonly track: Track;
  /** From one frame to another, along the parent's axes: in degrees, or in centimetres. */
  readonly change: (from: number, to: number) => Vec3;
  readonly measured: (size: number) => Measured;
}

/** The bones' moving rotations and translations, sampled one at a time so that a long take fits in memory. */
export function* curvesOf(subject: ClipContext): Generator<Curve> {
  const { take, skeleton, space, playback } = subject;
  const isSeen = seenBones(subject);
  const rest = Playback.atRest(take);
  for (const track of take.clip.tracks) {
    if (track.channel === 'scale' || !isSeen[track.bone] || !isMoving(track)) continue;
    const motion = emptyMotion(playback.times.length);
    sampleTrack(motion, track, playback.times);
    if (track.channel === 'rotation') {
      yield { track, change: (from, to) => turnBetween(motion, from, to), measured: inDegrees };
    } else {
      const cm = vec3.scale(scaleAt(rest.component(skeleton[track.bone].parent), 0), space.cmPerUnit);
      const change = (from: number, to: number): Vec3 =>
        vec3.multiply(vec3.subtract(positionAt(motion, to), positionAt(motion, from)), cm);
      yield { track, change, measured: inCm };
    }
  }
}

/** Nobody sees a control, a camera, or a marker beside a skeleton. An IK bone would only repeat its driver's faults. */
function seenBones(subject: ClipContext): boolean[] {
  const { skeleton, body } = subject;
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const isSeen = skeleton.map(({ kind }) => (kind === undefined ? !hasJoints : kind !== 'object'));
  for (const bone of body ? frameOf(skeleton, body) : []) isSeen[bone] = true;
  for (let bone = skeleton.length - 1; bone >= 0; bone--) {
    if (isSeen[bone] && skeleton[bone].parent >= 0) isSeen[skeleton[bone].parent] = true;
  }
  for (const bone of controlsOf(subject)) isSeen[bone] = false;
  return isSeen;
}

/** Along the axis of the shorter turn, and as long as its angle in degrees. */
function turnBetween(motion: Motion, from: number, to: number): Vec3 {
  const [x, y, z, w] = quat.multiply(rotationAt(motion, to), quat.invert(rotationAt(motion, from)));
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = sine > 0 ? ((w < 0 ? -2 : 2) * toDegrees(Math.atan2(sine, Math.abs(w)))) / sine : 0;
  return [x * factor, y * factor, z * factor];
}
