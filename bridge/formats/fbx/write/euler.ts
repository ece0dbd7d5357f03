import * as quat from '../../../../core/math/quat.js';
import type { Quat } from '../../../../core/math/quat.js';
import { toDegrees, toRadians } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import type { AxisOrder } from '../../euler-keys.js';

const AXES = [vec3.X, vec3.Y, vec3.Z];
/** The cosine of the middle angle below which the outer one is only rounding noise: 0.001° from gimbal lock. */
const GIMBAL_LOCK = 2e-5;

/**
 * The angles about X, Y and Z, in degrees, that give the rotation and lie nearest to `previous`. A rotation has two
 * sets of angles, each repeating every 360°. In gimbal lock it has infinitely many, and the outer angle is kept.
 */
export function toEuler(order: AxisOrder, rotation: Quat, previous: Vec3): Vec3 {
  const [outer, middle, inner] = order;
  const parity = (outer + 1) % 3 === middle ? 1 : -1;
  // The inner rotation leaves its own axis alone, so that axis shows the other two angles.
  const axis = quat.rotate(rotation, AXES[inner]);
  const [sine, cosine] = [-parity * axis[middle], axis[inner]];
  const first =
    sine * sine + cosine * cosine > GIMBAL_LOCK ** 2 ? Math.atan2(sine, cosine) : toRadians(previous[outer]);
  const second = Math.atan2(parity * axis[outer], cosine * Math.cos(first) + sine * Math.sin(first));
  const both = quat.multiply(
    quat.fromAxisAngle(AXES[outer], first),
    quat.fromAxisAngle(AXES[middle], second),
  );
  const third = quat.twistAngle(quat.relative(both, rotation), AXES[inner]);

  const unwind = (a: number, b: number, c: number): Vec3 => {
    const angles: [number, number, number] = [0, 0, 0];
    angles[outer] = a;
    angles[middle] = b;
    angles[inner] = c;
    for (let i = 0; i < 3; i++) angles[i] += 360 * Math.round((previous[i] - angles[i]) / 360);
    return angles;
  };
  const [a, b, c] = [toDegrees(first), toDegrees(second), toDegrees(third)];
  const [direct, flipped] = [unwind(a, b, c), unwind(a + 180, 180 - b, c + 180)];
  return vec3.distance(direct, previous) <= vec3.distance(flipped, previous) ? direct : flipped;
}
