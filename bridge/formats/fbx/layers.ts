import type { Channel } from '../../../core/animation/clip.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { clamp } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import type { AxisOrder } from '../euler-keys.js';
import type { Curve } from './curve.js';
import { eulerToRotation } from './models.js';

export interface Layer {
  /** `replace` drops the layers below whatever its weight. `blend` keeps of them what its weight leaves. */
  readonly mode: 'add' | 'replace' | 'blend';
  /** In percent. */
  readonly weight: Curve | number;
  /** Whether the layer's rotations multiply as rotations, and its scales as factors. If not, each axis is added by itself. */
  readonly composes: Readonly<Record<Channel, boolean>>;
}

/** One layer's curves, or constants, for one property of a model. */
export interface Contribution {
  readonly layer: Layer;
  readonly axes: readonly (Curve | number)[];
}

export function listCurves(contributions: readonly Contribution[]): Curve[] {
  const curves: Curve[] = [];
  for (const { layer, axes } of contributions) {
    for (const input of axes) if (typeof input !== 'number') curves.push(input);
    if (typeof layer.weight !== 'number') curves.push(layer.weight);
  }
  return curves;
}

/** `Lcl Translation` or `Lcl Scaling` at a time, with all layers applied. */
export function vectorAt(
  contributions: readonly Contribution[],
  channel: Channel,
  still: Vec3,
  time: number,
): Vec3 {
  let value = still;
  for (const contribution of contributions) value = mix(value, contribution, channel, time);
  return value;
}

/** `Lcl Rotation` at a time. Once a layer has multiplied rotations there are no Euler angles to add to, so the layers above it multiply too. */
export function rotationAt(
  contributions: readonly Contribution[],
  order: AxisOrder,
  still: Vec3,
  time: number,
): Quat {
  let degrees = still;
  let rotation: Quat | undefined;
  for (const contribution of contributions) {
    const { mode, composes, weight } = contribution.layer;
    if (mode === 'replace' && composes.rotation) {
      // The FBX SDK applies no weight here.
      degrees = ownValue(contribution, time);
      rotation = undefined;
    } else if (mode === 'replace' || !(rotation || composes.rotation)) {
      degrees = mix(degrees, contribution, 'rotation', time);
      rotation = undefined;
    } else {
      const below: Quat = rotation ?? eulerToRotation(order, degrees);
      const own = eulerToRotation(order, ownValue(contribution, time));
      rotation = quat.slerp(below, mode === 'add' ? quat.multiply(below, own) : own, weightAt(weight, time));
    }
  }
  return rotation ?? eulerToRotation(order, degrees);
}

function mix(below: Vec3, contribution: Contribution, channel: Channel, time: number): Vec3 {
  const own = ownValue(contribution, time);
  const { mode, composes, weight } = contribution.layer;
  if (mode === 'replace' && weight === 100) return own;
  const share = weightAt(weight, time);
  const kept = mode === 'add' ? 1 : mode === 'blend' ? 1 - share : 0;
  if (channel !== 'scale' || !composes.scale) return vec3.addScaled(vec3.scale(below, kept), own, share);
  const power = (base: number, exponent: number): number =>
    (base < 0 && exponent > 0 ? -1 : 1) * Math.abs(base) ** exponent;
  const factor = (axis: number): number => power(below[axis], kept) * power(own[axis], share);
  return [factor(0), factor(1), factor(2)];
}

function ownValue({ axes }: Contribution, time: number): Vec3 {
  return [numberAt(axes[0], time), numberAt(axes[1], time), numberAt(axes[2], time)];
}

function weightAt(weight: Curve | number, time: number): number {
  return clamp(numberAt(weight, time) / 100, 0, 1);
}

function numberAt(input: Curve | number, time: number): number {
  return typeof input === 'number' ? input : input.valueAt(time);
}
