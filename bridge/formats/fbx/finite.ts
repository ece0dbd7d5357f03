import { damaged } from './document/records.js';

/** Far past any real length, angle or tick count, and small enough to fit single precision. */
export const LARGEST_NUMBER = 1e20;

/** Numbers that are each in range can still overflow once they are multiplied. */
export function outOfRange(boneName: string): Error {
  return damaged(`the transform of ${JSON.stringify(boneName)} is out of range`);
}

/** In single precision. */
export function areFinite(numbers: ArrayLike<number>): boolean {
  for (let at = 0; at < numbers.length; at++) if (!Number.isFinite(Math.fround(numbers[at]))) return false;
  return true;
}
