import { storeKey, type Quat } from '../../core/math/quat.js';

/** Indices of X (0), Y (1) and Z (2), outermost rotation first: as BVH lists them, and the reverse of FBX's names. */
export type AxisOrder = readonly number[];

/** The rotation that is being put together. A long capture has millions, so they share it. */
const q = new Float64Array(4);

/** @param degrees One angle for each of `axes`, in the same order. */
export function fromEuler(axes: AxisOrder, degrees: ArrayLike<number>): Quat {
  combine(axes, degrees);
  return [q[0], q[1], q[2], q[3]];
}

/** Stores that rotation as a key, with the sign of the key before, so that no player goes the long way round. */
export function storeEuler(values: Float32Array, key: number, axes: AxisOrder, degrees: Float64Array): void {
  combine(axes, degrees);
  storeKey(values, key * 4, q[0], q[1], q[2], q[3]);
}

function combine(axes: AxisOrder, degrees: ArrayLike<number>): void {
  q[0] = q[1] = q[2] = 0;
  q[3] = 1;
  for (let index = 0; index < axes.length; index++) {
    if (degrees[index] === 0) continue;
    const half = degrees[index] * (Math.PI / 360);
    const sine = Math.sin(half);
    const cosine = Math.cos(half);
    const axis = axes[index];
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const along = q[axis];
    const across = q[next];
    q[axis] = along * cosine + q[3] * sine;
    q[3] = q[3] * cosine - along * sine;
    q[next] = across * cosine + q[last] * sine;
    q[last] = q[last] * cosine - across * sine;
  }
}
