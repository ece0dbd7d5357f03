import { isMoving, type Track } from '../../animation/clip.js';
import { emptyMotion, positionAt, rotationAt, scaleAt, type Motion } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { sampleTrack } from '../../animation/sampling.js';
import * as quat from '../../math/quat.js';
import { toDegrees } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Measured } from '../../../schemas/generated/check-report.js';
import { inCm, inDegrees } from './fault.js';
import { controlsOf } from './parts.js';
import type { ClipSubject } from './subject.js';

/** One track on every frame, as changes that can be added and compared whatever its channel. */
export interface Curve {
  readonly track: Track;
  /** From one frame to another, along the parent's axes: in degrees, or in centimetres. */
  readonly change: (from: number, to: number) => Vec3;
  readonly measured: (size: number) => Measured;
}

/** The bones' moving rotations and translations, sampled one at a time so that a long take fits in memory. */
export function* curvesOf(subject: ClipSubject): Generator<Curve> {
  const { take, skeleton, space, playback } = subject;
  // Nobody sees a control, and an IK bone would only repeat its driver's faults.
  const unseen = new Set(controlsOf(subject));
  const rest = Playback.atRest(take);
  for (const track of take.clip.tracks) {
    const { parent, kind } = skeleton[track.bone];
    if (track.channel === 'scale' || kind === 'object' || unseen.has(track.bone) || !isMoving(track))
      continue;
    const motion = emptyMotion(playback.times.length);
    sampleTrack(motion, track, playback.times);
    if (track.channel === 'rotation') {
      yield { track, change: (from, to) => turnBetween(motion, from, to), measured: inDegrees };
    } else {
      const cm = vec3.scale(scaleAt(rest.component(parent), 0), space.cmPerUnit);
      const change = (from: number, to: number): Vec3 =>
        vec3.multiply(vec3.subtract(positionAt(motion, to), positionAt(motion, from)), cm);
      yield { track, change, measured: inCm };
    }
  }
}

/** Along the axis of the shorter turn, and as long as its angle in degrees. */
function turnBetween(motion: Motion, from: number, to: number): Vec3 {
  const [x, y, z, w] = quat.multiply(rotationAt(motion, to), quat.invert(rotationAt(motion, from)));
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = sine > 0 ? ((w < 0 ? -2 : 2) * toDegrees(Math.atan2(sine, Math.abs(w)))) / sine : 0;
  return [x * factor, y * factor, z * factor];
}
