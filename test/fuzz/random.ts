import { createHash } from 'node:crypto';

/** The same choices for the same seed and case, so that any case can be run again by itself. */
export function randomFor(seed, index) {
  let state = createHash('sha256').update(`${seed} ${index}`).digest().readUInt32LE() | 1;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * count);
  };
  return { below, pick: (items) => items[below(items.length)], oneIn: (count) => below(count) === 0 };
}
