import { isMoving, type Numbers, type Track } from '../animation/clip.js';
import { scaleAt } from '../animation/motion.js';
import { Playback } from '../animation/playback.js';
import { sampleKeys, valueKind } from '../animation/sampling.js';
import type { Skeleton } from '../animation/skeleton.js';
import type { Take } from '../animation/take.js';
import type { Body } from '../humanoid/body.js';
import { findBodyChain, findControls } from '../humanoid/parts.js';
import * as quat from '../math/quat.js';
import { toDegrees, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

/** One track at a list of times, as changes that can be added and compared whatever its channel. */
export interface SampledChannel {
  readonly track: Track;
  /** From one sample to another, along the parent's axes: in degrees, or in centimetres. */
  readonly change: (from: number, to: number) => Vec3;
  /** The samples that are at least `size` from the one before. It is far cheaper than asking each `change`. */
  readonly findSteps: (size: number) => number[];
}

/** The moving rotations and translations of the bones that show. They come one at a time, to bound memory. */
export function* sampleVisibleChannels(
  take: Take,
  body: Body | undefined,
  times: Numbers,
  isWanted: (bone: number) => boolean = () => true,
): Generator<SampledChannel> {
  const { skeleton, space } = take;
  const isVisible = findVisibleBones(skeleton, body);
  const rest = Playback.atRest(take);
  for (const track of take.clip.tracks) {
    if (track.channel === 'scale' || !isVisible[track.bone] || !isWanted(track.bone) || !isMoving(track))
      continue;
    const values = sampleKeys(track, valueKind(track.channel), times);
    if (track.channel === 'rotation') {
      const change = (from: number, to: number): Vec3 => rotationVector(values, from, to);
      yield { track, change, findSteps: (degrees) => findTurns(values, Math.cos(toRadians(degrees) / 2)) };
    } else {
      const cm = vec3.scale(scaleAt(rest.component(skeleton[track.bone].parent), 0), space.cmPerUnit);
      const change = (from: number, to: number): Vec3 => moveBetween(values, cm, from, to);
      yield { track, change, findSteps: (size) => findMoves(values, cm, size) };
    }
  }
}

/** @param cosine Of half the least turn. */
function findTurns(rotations: Float64Array, cosine: number): number[] {
  const frames: number[] = [];
  for (let at = 4; at < rotations.length; at += 4) {
    let dot = 0;
    for (let i = at; i < at + 4; i++) dot += rotations[i] * rotations[i - 4];
    if (Math.abs(dot) <= cosine) frames.push(at / 4);
  }
  return frames;
}

function findMoves(positions: Float64Array, cm: Vec3, size: number): number[] {
  const frames: number[] = [];
  for (let frame = 1; frame < positions.length / 3; frame++)
    if (vec3.length(moveBetween(positions, cm, frame - 1, frame)) >= size) frames.push(frame);
  return frames;
}

/** @param cm The length of one unit along each axis. */
function moveBetween(positions: Float64Array, cm: Vec3, from: number, to: number): Vec3 {
  return [
    (positions[3 * to] - positions[3 * from]) * cm[0],
    (positions[3 * to + 1] - positions[3 * from + 1]) * cm[1],
    (positions[3 * to + 2] - positions[3 * from + 2]) * cm[2],
  ];
}

/** Nobody sees a control, a camera, or a marker beside a skeleton. An IK bone would only repeat its driver's faults. */
function findVisibleBones(skeleton: Skeleton, body: Body | undefined): boolean[] {
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const isVisible = skeleton.map(({ kind }) => (kind === undefined ? !hasJoints : kind !== 'object'));
  for (const bone of body ? findBodyChain(skeleton, body) : []) isVisible[bone] = true;
  for (let bone = skeleton.length - 1; bone >= 0; bone--) {
    if (isVisible[bone] && skeleton[bone].parent >= 0) isVisible[skeleton[bone].parent] = true;
  }
  for (const bone of findControls({ skeleton, body })) isVisible[bone] = false;
  return isVisible;
}

/** The shortest rotation between two frames, as its axis scaled by its angle in degrees. */
function rotationVector(rotations: Float64Array, from: number, to: number): Vec3 {
  const change = quat.multiply(quat.keyAt(rotations, 4 * to), quat.invert(quat.keyAt(rotations, 4 * from)));
  return vec3.scale(quat.toVector(change), toDegrees(1));
}
