/** Short lists are cut from a block of this many numbers. Allocating each one costs more than a short clip's maths. */
const BLOCK = 16_384;

let block = new Float64Array(0);
let used = 0;

/** A new list. It may share its buffer with others, so it is never to be transferred. */
export function zeros(length: number): Float64Array {
  if (length > BLOCK / 8) return new Float64Array(length);
  if (used + length > block.length) [block, used] = [new Float64Array(BLOCK), 0];
  return block.subarray(used, (used += length));
}
