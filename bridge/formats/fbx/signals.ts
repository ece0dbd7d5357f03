import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { toRadians } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { storeRotation } from '../euler-keys.js';
import { turnAt, vectorAt } from './layers.js';
import { isPivoted, localRotation, localTranslation, type Model } from './models.js';
import type { Animation } from './takes.js';

/** How far a straight blend of two keys may stray from the curves before the frames between them get keys. */
const TOLERANCE = { cm: 0.002, radians: toRadians(0.02), scale: 1e-4 };

/** One channel of a model's local transform, at any time. */
export interface Signal<Value = Vec3 | Quat> {
  at(time: number): Value;
  /** Whether blending `from` and `to` as a linear track does comes close enough to `value`. */
  isBlend(from: Value, to: Value, share: number, value: Value): boolean;
  store(values: Float32Array, key: number, value: Value): void;
}

export function signalsOf(
  model: Model,
  animation: Animation,
  cmPerUnit: number,
): { translation: Signal<Vec3>; rotation: Signal<Quat>; scale: Signal<Vec3> } {
  const { still, order } = model;
  const rotation = (time: number): Quat =>
    localRotation(model, turnAt(animation.rotation, order, still.rotation, time));
  const scale = (time: number): Vec3 => vectorAt(animation.scale, 'scale', still.scale, time);
  const offset = (time: number): Vec3 =>
    vectorAt(animation.translation, 'translation', still.translation, time);
  const translation = isPivoted(model)
    ? (time: number) =>
        localTranslation(model, { translation: offset(time), rotation: rotation(time), scale: scale(time) })
    : (time: number) => vec3.add(offset(time), model.pivots.afterTurning);
  const vectorSignal = (at: (time: number) => Vec3, tolerance: number): Signal<Vec3> => ({
    at,
    isBlend: (from, to, share, value) => vec3.distance(vec3.lerp(from, to, share), value) <= tolerance,
    store: (values, key, value) => values.set(value, key * 3),
  });
  return {
    translation: vectorSignal(translation, TOLERANCE.cm / cmPerUnit),
    scale: vectorSignal(scale, TOLERANCE.scale),
    rotation: {
      at: rotation,
      isBlend: (from, to, share, value) =>
        quat.angle(quat.slerp(from, to, share), value) <= TOLERANCE.radians,
      store: storeRotation,
    },
  };
}
