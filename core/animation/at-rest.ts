import type { Transform } from '../math/transform.js';
import { isMoving, widthOf, type Track } from './clip.js';

/** Whether a track only holds its bone's rest value, with each number within `tolerance`. */
export function holdsRest(track: Track, rest: Transform, tolerance: number): boolean {
  const { channel, interpolation, values } = track;
  const first = interpolation === 'cubic' ? widthOf(channel) : 0;
  const matches = (sign: number): boolean =>
    rest[channel].every((value, at) => Math.abs(sign * values[first + at] - value) <= tolerance);
  return !isMoving(track) && (matches(1) || (channel === 'rotation' && matches(-1)));
}
