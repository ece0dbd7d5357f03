import { storeKey, type Quat } from '../math/quat.js';
import { COLLAPSED, type Transform } from '../math/transform.js';
import type { Vec3 } from '../math/vec3.js';
import { zeros } from '../math/zeros.js';
import { CHANNELS, emptyTrack, type Channel, type Numbers, type Track } from './clip.js';

/** One bone's transform at each of a list of times: ten numbers a frame, laid out as `OFFSET` says. */
export type Motion = Float64Array;

export const STRIDE = 10;
export const OFFSET = { translation: 0, rotation: 3, scale: 7 } as const;

export function emptyMotion(frames: number): Motion {
  return zeros(frames * STRIDE);
}

export function frameCount(motion: Motion): number {
  return motion.length / STRIDE;
}

export function buildMotion(frames: number, transformAt: (frame: number) => Transform): Motion {
  const motion = emptyMotion(frames);
  for (let frame = 0; frame < frames; frame++) setTransform(motion, frame, transformAt(frame));
  return motion;
}

export function positionAt(motion: Motion, frame: number): Vec3 {
  const at = frame * STRIDE;
  return [motion[at], motion[at + 1], motion[at + 2]];
}

export function rotationAt(motion: Motion, frame: number): Quat {
  const at = frame * STRIDE + OFFSET.rotation;
  return [motion[at], motion[at + 1], motion[at + 2], motion[at + 3]];
}

export function scaleAt(motion: Motion, frame: number): Vec3 {
  const at = frame * STRIDE + OFFSET.scale;
  return [motion[at], motion[at + 1], motion[at + 2]];
}

export function transformAt(motion: Motion, frame: number): Transform {
  return {
    translation: positionAt(motion, frame),
    rotation: rotationAt(motion, frame),
    scale: scaleAt(motion, frame),
  };
}

function setTransform(motion: Motion, frame: number, { translation, rotation, scale }: Transform): void {
  const at = frame * STRIDE;
  for (let i = 0; i < 3; i++) motion[at + i] = translation[i];
  for (let i = 0; i < 4; i++) motion[at + OFFSET.rotation + i] = rotation[i];
  for (let i = 0; i < 3; i++) motion[at + OFFSET.scale + i] = scale[i];
}

/** The same transform on every frame. */
export function holdMotion(frames: number, transform: Transform): Motion {
  const motion = emptyMotion(frames);
  if (frames > 0) setTransform(motion, 0, transform);
  for (let filled = STRIDE; filled < motion.length; filled *= 2) motion.copyWithin(filled, 0, filled);
  return motion;
}

/**
 * `transform.compose` on every frame. It is written out because much of a tool's time is spent here.
 * @param out It may be `child` itself.
 */
export function composeMotion(parent: Motion, child: Motion, out = emptyMotion(frameCount(child))): Motion {
  for (let at = 0; at < out.length; at += STRIDE) {
    const x = child[at] * parent[at + 7];
    const y = child[at + 1] * parent[at + 8];
    const z = child[at + 2] * parent[at + 9];
    rotateInto(out, at, parent, 1, x, y, z, child);
    out[at] += parent[at];
    out[at + 1] += parent[at + 1];
    out[at + 2] += parent[at + 2];
    out[at + 7] = parent[at + 7] * child[at + 7];
    out[at + 8] = parent[at + 8] * child[at + 8];
    out[at + 9] = parent[at + 9] * child[at + 9];
  }
  return out;
}

/** `transform.relative` on every frame. */
export function relativeMotion(parent: Motion, target: Motion): Motion {
  const out = emptyMotion(frameCount(target));
  for (let at = 0; at < out.length; at += STRIDE) {
    const x = target[at] - parent[at];
    const y = target[at + 1] - parent[at + 1];
    const z = target[at + 2] - parent[at + 2];
    rotateInto(out, at, parent, -1, x, y, z, target);
    for (let i = 0; i < 3; i++) {
      const scale = parent[at + 7 + i];
      const isCollapsed = Math.abs(scale) <= COLLAPSED;
      out[at + i] = isCollapsed ? 0 : out[at + i] / scale;
      out[at + 7 + i] = isCollapsed ? 1 : target[at + 7 + i] / scale;
    }
  }
  return out;
}

/** Writes a vector and `other`'s rotation, each rotated by `by`'s rotation (`sense` 1) or by its inverse (-1). */
function rotateInto(
  out: Motion,
  at: number,
  by: Motion,
  sense: number,
  x: number,
  y: number,
  z: number,
  other: Motion,
): void {
  const qx = by[at + 3] * sense;
  const qy = by[at + 4] * sense;
  const qz = by[at + 5] * sense;
  const qw = by[at + 6];
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[at] = x + qw * tx + qy * tz - qz * ty;
  out[at + 1] = y + qw * ty + qz * tx - qx * tz;
  out[at + 2] = z + qw * tz + qx * ty - qy * tx;
  const ox = other[at + 3];
  const oy = other[at + 4];
  const oz = other[at + 5];
  const ow = other[at + 6];
  out[at + 3] = qw * ox + qx * ow + qy * oz - qz * oy;
  out[at + 4] = qw * oy - qx * oz + qy * ow + qz * ox;
  out[at + 5] = qw * oz + qx * oy - qy * ox + qz * ow;
  out[at + 6] = qw * ow - qx * ox - qy * oy - qz * oz;
}

/** Moves each frame along `direction`, by that frame's amount times its length. */
export function moveAlong(motion: Motion, direction: Vec3, amounts: Float64Array): void {
  for (let at = 0, frame = 0; at < motion.length; at += STRIDE, frame++) {
    motion[at] += direction[0] * amounts[frame];
    motion[at + 1] += direction[1] * amounts[frame];
    motion[at + 2] += direction[2] * amounts[frame];
  }
}

/** Linear tracks for a bone's parent-relative motion. */
export function bakeTracks(bone: number, times: Numbers, local: Motion, channels = CHANNELS): Track[] {
  return channels.map((channel) => {
    const track = emptyTrack(bone, channel, times);
    storeKeys(track.values, 0, local, channel);
    return track;
  });
}

/** Copies one channel into keys from `firstKey` on. Rotations get unit length and the sign of the key before. */
export function storeKeys(values: Numbers, firstKey: number, local: Motion, channel: Channel): void {
  if (channel === 'rotation') storeRotations(values, 4 * firstKey, local, OFFSET.rotation);
  else storeVectors(values, 3 * firstKey, local, OFFSET[channel]);
}

function storeVectors(values: Numbers, to: number, local: Motion, from: number): void {
  for (; from < local.length; from += STRIDE, to += 3) {
    values[to] = local[from];
    values[to + 1] = local[from + 1];
    values[to + 2] = local[from + 2];
  }
}

function storeRotations(values: Numbers, to: number, local: Motion, from: number): void {
  for (; from < local.length; from += STRIDE, to += 4) {
    const x = local[from];
    const y = local[from + 1];
    const z = local[from + 2];
    const w = local[from + 3];
    const factor = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    storeKey(values, to, x * factor, y * factor, z * factor, w * factor);
  }
}
