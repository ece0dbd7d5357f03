import { lastKeyAt } from '../../animation/sampling.js';
import type { Contact } from '../../animation/take.js';
import type { Gait } from './gait.js';
import type { Paths } from './paths.js';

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
    const [x, y, z] = paths[side][part];
    const [first, last] = [frameAt(start), frameAt(end)];
    const slip = (from: number, to: number): number => {
      const left = x[to] - x[from] - groundVelocity[0] * (times[to] - times[from]);
      const forward = z[to] - z[from] - groundVelocity[2] * (times[to] - times[from]);
      return Math.sqrt(left * left + forward * forward) * legCm;
    };
    let [distance, driftCm, heights] = [0, 0, y[first]];
    for (let frame = first + 1; frame <= last; frame++) {
      distance += slip(frame - 1, frame);
      driftCm = Math.max(driftCm, slip(first, frame));
      heights += y[frame];
    }
    const seconds = times[last] - times[first];
    if (part === 'ball') [ballDistance, ballSeconds] = [ballDistance + distance, ballSeconds + seconds];
    return {
      cmPerSecond: seconds > 0 ? distance / seconds : 0,
      driftCm,
      heightCm: (heights / (last - first + 1) - floor) * legCm,
    };
  });
  return { cmPerSecond: ballSeconds > 0 ? ballDistance / ballSeconds : 0, contacts: slides };
}
