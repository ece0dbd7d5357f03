import type { Channel } from '../../../core/animation/clip.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { clamp } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import type { AxisOrder } from '../euler-keys.js';
import type { Curve } from './curve.js';
import { turnOf } from './models.js';

export interface Layer {
  /** `replace` ignores the weight. */
  readonly mode: 'add' | 'replace' | 'blend';
  /** In percent. */
  readonly weight: Curve | number;
  /** Whether the layer's rotations are whole turns and its scales are factors. If not, each axis is a plain number. */
  readonly composes: Readonly<Record<Channel, boolean>>;
}

/** What one layer says about one property of a model. */
export interface Contribution {
  readonly layer: Layer;
  readonly axes: readonly (Curve | number)[];
}

export function curvesOf(contributions: readonly Contribution[]): Curve[] {
  return contributions
    .flatMap(({ layer, axes }) => [...axes, layer.weight])
    .filter((input) => typeof input !== 'number');
}

/** `Lcl Translation` or `Lcl Scaling` at a time, once each layer has had its say. */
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

/** `Lcl Rotation` at a time. After a layer of whole turns there are no angles left to add to, so the rest compose too. */
export function turnAt(
  contributions: readonly Contribution[],
  order: AxisOrder,
  still: Vec3,
  time: number,
): Quat {
  let degrees = still;
  let turn: Quat | undefined;
  for (const contribution of contributions) {
    const { mode, composes, weight } = contribution.layer;
    if (mode === 'replace' || !(turn || composes.rotation)) {
      degrees = mix(degrees, contribution, 'rotation', time);
      turn = undefined;
    } else {
      const below: Quat = turn ?? turnOf(order, degrees);
      const own = turnOf(order, ownValue(contribution, time));
      turn = quat.slerp(below, mode === 'add' ? quat.multiply(below, own) : own, shareOf(weight, time));
    }
  }
  return turn ?? turnOf(order, degrees);
}

function mix(below: Vec3, contribution: Contribution, channel: Channel, time: number): Vec3 {
  const own = ownValue(contribution, time);
  const { mode, composes, weight } = contribution.layer;
  if (mode === 'replace') return own;
  const share = shareOf(weight, time);
  const kept = mode === 'add' ? 1 : 1 - share;
  if (channel !== 'scale' || !composes.scale) return vec3.addScaled(vec3.scale(below, kept), own, share);
  const power = (base: number, exponent: number): number =>
    (base < 0 && exponent > 0 ? -1 : 1) * Math.abs(base) ** exponent;
  const factor = (axis: number): number => power(below[axis], kept) * power(own[axis], share);
  return [factor(0), factor(1), factor(2)];
}

function ownValue({ axes }: Contribution, time: number): Vec3 {
  return [numberAt(axes[0], time), numberAt(axes[1], time), numberAt(axes[2], time)];
}

function shareOf(weight: Curve | number, time: number): number {
  return clamp(numberAt(weight, time) / 100, 0, 1);
}

function numberAt(input: Curve | number, time: number): number {
  return typeof input === 'number' ? input : input.valueAt(time);
}
