import type { Channel } from '../../../core/animation/clip.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { lerp, toRadians } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { rotationAt, vectorAt, type Contribution } from './layers.js';
import { isPivoted, localRotation, localTranslation, type Model } from './models.js';

/**
 * How far a straight blend of two keys may stray from the curves before the frames between them get keys. The errors of
 * a dozen bones add up at a hand, and must stay under what Sync IK Bones calls exact.
 */
const TOLERANCE = { cm: 0.0002, radians: toRadians(0.0005), scale: 1e-5, number: 1e-4 };

/** A value that can be evaluated at any time of a take. */
export interface Signal<Value = Vec3 | Quat | number> {
  /** Numbers in one value. */
  readonly width: number;
  /** What it is computed from. */
  readonly inputs: readonly Contribution[];
  at(time: number): Value;
  /** Whether blending `from` and `to` as a linear track does comes close enough to `value`. */
  isBlend(from: Value, to: Value, share: number, value: Value): boolean;
  store(values: Float32Array, key: number, value: Value): void;
}

/** One channel of a model's local transform. */
export function channelSignal(
  model: Model,
  channel: Channel,
  readChannel: (channel: Channel) => Contribution[],
  cmPerUnit: number,
): Signal {
  const { still, order, pivots } = model;
  const inputs = readChannel(channel);
  const rotationFrom = (layers: Contribution[], time: number): Quat =>
    localRotation(model, rotationAt(layers, order, still.rotation, time));
  if (channel === 'rotation') return rotationSignal(inputs, (time) => rotationFrom(inputs, time));

  const own = (time: number): Vec3 => vectorAt(inputs, channel, still[channel], time);
  if (channel === 'scale') return vectorSignal(inputs, own, TOLERANCE.scale);
  const tolerance = TOLERANCE.cm / cmPerUnit;
  if (!isPivoted(model))
    return vectorSignal(inputs, (time) => vec3.add(own(time), pivots.afterRotating), tolerance);

  const [rotations, scales] = [readChannel('rotation'), readChannel('scale')];
  const aboutPivots = (time: number): Vec3 =>
    localTranslation(model, {
      translation: own(time),
      rotation: rotationFrom(rotations, time),
      scale: vectorAt(scales, 'scale', still.scale, time),
    });
  return vectorSignal([...inputs, ...rotations, ...scales], aboutPivots, tolerance);
}

/** The X of the inputs, which layers add as they do a translation's. */
export function numberSignal(inputs: readonly Contribution[], still: number): Signal<number> {
  return {
    width: 1,
    inputs,
    at: (time) => vectorAt(inputs, 'translation', [still, 0, 0], time)[0],
    isBlend: (from, to, share, value) => Math.abs(lerp(from, to, share) - value) <= TOLERANCE.number,
    store: (values, key, value) => void (values[key] = value),
  };
}

function vectorSignal(
  inputs: readonly Contribution[],
  at: (time: number) => Vec3,
  tolerance: number,
): Signal<Vec3> {
  return {
    width: 3,
    inputs,
    at,
    isBlend: (from, to, share, value) => vec3.distance(vec3.lerp(from, to, share), value) <= tolerance,
    store(values, key, value) {
      for (let axis = 0; axis < 3; axis++) values[3 * key + axis] = value[axis];
    },
  };
}

function rotationSignal(inputs: readonly Contribution[], at: (time: number) => Quat): Signal<Quat> {
  return {
    width: 4,
    inputs,
    at,
    isBlend: (from, to, share, value) => quat.angle(quat.slerp(from, to, share), value) <= TOLERANCE.radians,
    store: (values, key, value) => quat.storeKey(values, 4 * key, value[0], value[1], value[2], value[3]),
  };
}
