const BLOCK_FLOATS = 16 * 1024;

/** Hands out a clip's key arrays as parts of a few blocks. Allocating hundreds of small arrays costs more than reading them. */
export class KeyPool {
  private block = new ArrayBuffer(0);
  private usedBytes = 0;

  take(floats: number): Float32Array {
    if (floats > BLOCK_FLOATS / 4) return new Float32Array(floats);
    if (this.usedBytes + 4 * floats > this.block.byteLength) {
      this.block = new ArrayBuffer(4 * BLOCK_FLOATS);
      this.usedBytes = 0;
    }
    const values = new Float32Array(this.block, this.usedBytes, floats);
    this.usedBytes += 4 * floats;
    return values;
  }
}
