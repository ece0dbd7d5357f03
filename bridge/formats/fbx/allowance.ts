import { TakeForgeError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';

/** Real files come to less than one key for each of their bytes. */
const KEYS_PER_BYTE = 10;

/**
 * The keys that a file may unpack and bake in all. Compression, shared curves and sparse keys would otherwise
 * let a small file fill the memory with curves that each keep within the limits.
 */
export class Allowance {
  private readonly total: number;
  private spent = 0;

  constructor(fileBytes: number) {
    this.total = LIMITS.keys + KEYS_PER_BYTE * fileBytes;
  }

  /** Call it before allocating for the keys. */
  spend(keys: number): void {
    this.spent += keys;
    if (this.spent <= this.total) return;
    throw new TakeForgeError(
      'limit',
      `the takes come to over ${this.total} keys, past the limit for a file of this size. ` +
        'If it is not damaged, export it with the animation baked, or in smaller parts.',
    );
  }
}
