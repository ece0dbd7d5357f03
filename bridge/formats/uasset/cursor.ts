import { TakeForgeError } from '../../../core/errors.js';

const LARGEST_FLOAT = 3.4028234663852886e38;

export function damaged(cause: string): TakeForgeError {
  return new TakeForgeError(
    'uasset',
    `the package is damaged: ${cause}. Restore it from source control, or save it again in the editor.`,
  );
}

/** Reads a package's little-endian values in order, and never past `end`. */
export class Cursor {
  constructor(
    readonly bytes: Buffer,
    public at = 0,
    readonly end = bytes.length,
    readonly view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
  ) {}

  /** A cursor of its own over part of the same bytes. */
  range(start: number, size: number): Cursor {
    if (!(start >= 0 && size >= 0 && start + size <= this.bytes.length)) throw cutShort();
    return new Cursor(this.bytes, start, start + size, this.view);
  }

  /** Steps over `size` bytes, and returns where they begin. */
  skip(size: number): number {
    const start = this.at;
    if (size < 0 || start + size > this.end) throw cutShort();
    this.at = start + size;
    return start;
  }

  u8(): number {
    return this.bytes[this.skip(1)];
  }

  i32(): number {
    return this.view.getInt32(this.skip(4), true);
  }

  u32(): number {
    return this.i32() >>> 0;
  }

  i64(): number {
    return this.u32() + this.i32() * 2 ** 32;
  }

  f32(): number {
    return finite(this.view.getFloat32(this.skip(4), true));
  }

  f64(): number {
    return finite(this.view.getFloat64(this.skip(8), true));
  }

  /** The length of a list whose items take at least `itemBytes` each, checked against the bytes that are left. */
  count(itemBytes: number): number {
    const count = this.i32();
    if (count < 0 || count * itemBytes > this.end - this.at) throw cutShort();
    return count;
  }

  /** The length of a packed list, which states the size of its items first. */
  packedCount(itemBytes: number): number {
    const stated = this.i32();
    if (stated !== itemBytes) throw damaged(`a list has items of ${stated} bytes, not ${itemBytes}`);
    return this.count(itemBytes);
  }

  string(): string {
    const length = this.i32();
    const start = this.skip(length < 0 ? -2 * length : length);
    if (length < 0) return this.bytes.toString('utf16le', start, this.at - 2);
    return length === 0 ? '' : this.bytes.toString('latin1', start, this.at - 1);
  }

  skipString(): void {
    const length = this.i32();
    this.skip(length < 0 ? -2 * length : length);
  }
}

/** Refuses a number that single precision, in which keys are kept, cannot hold. */
export function finite(value: number): number {
  if (!(Math.abs(value) <= LARGEST_FLOAT)) throw damaged('a number is out of range');
  return value;
}

function cutShort(): TakeForgeError {
  return damaged('its data ends too soon');
}
