import { lastKeyAt } from '../../animation/sampling.js';
import type { Contact } from '../../animation/take.js';
import { hypot, mean } from '../../math/scalar.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Gait } from './gait.js';
import type { Path, Paths } from './paths.js';

/** What the planted point does during one contact, against the ground. */
export interface ContactSlide {
  /** Its mean level speed. */
  readonly cmPerSecond: number;
  /** The furthest that it gets from where it landed. */
  readonly driftCm: number;
  /** Its mean height. 0 is where it is when the foot stands flat on the floor. */
  readonly heightCm: number;
}

export interface Slide {
  /** The mean level speed of the balls over all their contacts, or 0 if they have none. */
  readonly cmPerSecond: number;
  /** One for each contact, in the same order. */
  readonly contacts: readonly ContactSlide[];
}

/** How far the feet in `paths` slide on a gait's ground. */
export function measureSlide(
  paths: Paths,
  contacts: readonly Contact[],
  { groundVelocity, floor }: Pick<Gait, 'groundVelocity' | 'floor'>,
  legCm: number,
): Slide {
  const { times } = paths;
  const frameAt = (time: number): number => lastKeyAt(times, time + 1e-5);
  let [ballDistance, ballSeconds] = [0, 0];
  const slides = contacts.map(({ side, part, start, end }) => {
    const [first, last] = [frameAt(start), frameAt(end)];
    const path = paths[side][part];
    const { distance, drift } = followSlip(times, path, groundVelocity, first, last);
    const seconds = times[last] - times[first];
    if (part === 'ball') [ballDistance, ballSeconds] = [ballDistance + distance, ballSeconds + seconds];
    return {
      cmPerSecond: seconds > 0 ? (distance * legCm) / seconds : 0,
      driftCm: drift * legCm,
      heightCm: (mean(path[1].subarray(first, last + 1)) - floor) * legCm,
    };
  });
  return { cmPerSecond: ballSeconds > 0 ? (ballDistance * legCm) / ballSeconds : 0, contacts: slides };
}

/** The length of a point's level path over the ground, and the furthest that it gets from its start. */
function followSlip(
  times: Float64Array,
  path: Path,
  groundVelocity: Vec3,
  first: number,
  last: number,
): { distance: number; drift: number } {
  const slip = { distance: 0, drift: 0 };
  for (let frame = first + 1, left = 0, forward = 0; frame <= last; frame++) {
    const seconds = times[frame] - times[frame - 1];
    const x = path[0][frame] - path[0][frame - 1] - groundVelocity[0] * seconds;
    const z = path[2][frame] - path[2][frame - 1] - groundVelocity[2] * seconds;
    slip.distance += hypot(x, z);
    slip.drift = Math.max(slip.drift, hypot((left += x), (forward += z)));
  }
  return slip;
}
