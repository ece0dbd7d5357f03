import { inflateSync } from 'node:zlib';
import { TakeForgeError } from '../../../core/errors.js';
import { decodeText } from '../text.js';
import {
  checkRecordCount,
  damaged,
  narrow,
  type FbxFile,
  type FbxRecord,
  type NumberList,
  type Value,
} from './records.js';

const MAGIC = 'Kaydara FBX Binary';
const HEADER_BYTES = 27;
/** From this version on, a record's header holds 64-bit sizes. */
const WIDE_VERSION = 7500;
const BYTES_OF_TYPE: Partial<Record<string, number>> = { B: 1, C: 1, Z: 1, Y: 2, I: 4, F: 4, D: 8, L: 8 };
/** Longer strings are embedded files, not names. */
const LONGEST_STRING = 1 << 16;

export function isBinary(bytes: Uint8Array): boolean {
  const start = String.fromCharCode(...bytes.subarray(0, MAGIC.length));
  return start.length > 0 && MAGIC.startsWith(start);
}

export function parseBinary(bytes: Uint8Array): FbxFile {
  if (bytes.length < HEADER_BYTES) throw cutShort(bytes.length);
  const parser = new BinaryParser(bytes);
  return { version: parser.version, records: parser.records(HEADER_BYTES, Infinity) };
}

class BinaryParser {
  readonly version: number;
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly isLittleEndian: boolean;

  constructor(bytes: Uint8Array) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.isLittleEndian = bytes[22] === 0;
    this.version = this.uint32(23);
  }

  /** The records from `start` up to `end`, or up to the empty record that closes a list. */
  records(start: number, end: number): FbxRecord[] {
    const sizeBytes = this.version >= WIDE_VERSION ? 8 : 4;
    const size = (at: number): number =>
      sizeBytes === 4 ? this.uint32(at) : Number(this.view.getBigUint64(at, this.isLittleEndian));
    const records: FbxRecord[] = [];
    for (let at = start; at < end;) {
      const nameStart = this.within(at + 3 * sizeBytes + 1, end, at);
      if (size(at) === 0) break;
      const recordEnd = this.within(size(at), end, at);
      const valuesStart = nameStart + this.bytes[nameStart - 1];
      const valuesEnd = this.within(valuesStart + size(at + 2 * sizeBytes), recordEnd, at);
      records.push({
        name: this.bytes.toString('latin1', nameStart, valuesStart),
        values: this.values(valuesStart, valuesEnd),
        children: () => this.records(valuesEnd, recordEnd),
      });
      checkRecordCount(records.length);
      at = recordEnd;
    }
    return records;
  }

  private values(start: number, end: number): Value[] {
    const values: Value[] = [];
    for (let at = start; at < end;) {
      const type = String.fromCharCode(this.bytes[at++]);
      const from = at;
      const width = BYTES_OF_TYPE[type];
      if (width) {
        at = this.within(from + width, end, from);
        values.push(this.scalar(type, from));
      } else if (type === 'S' || type === 'R') {
        const body = this.within(from + 4, end, from);
        at = this.within(body + this.uint32(from), end, from);
        values.push(type === 'S' && at - body <= LONGEST_STRING ? this.string(body, at) : undefined);
      } else if ('bcifdl'.includes(type)) {
        const body = this.within(from + 12, end, from);
        at = this.within(body + this.uint32(from + 8), end, from);
        values.push(this.list(type, from, at));
      } else {
        throw damaged(`the value at byte ${from - 1} is of no known type`);
      }
      checkRecordCount(values.length);
    }
    return values;
  }

  private scalar(type: string, at: number): number | bigint {
    const { view, isLittleEndian } = this;
    if (type === 'D') return view.getFloat64(at, isLittleEndian);
    if (type === 'I') return view.getInt32(at, isLittleEndian);
    if (type === 'L') return narrow(view.getBigInt64(at, isLittleEndian));
    if (type === 'F') return view.getFloat32(at, isLittleEndian);
    return type === 'Y' ? view.getInt16(at, isLittleEndian) : view.getUint8(at);
  }

  private string(start: number, end: number): string {
    const text = this.bytes.toString('utf8', start, end);
    return text.includes('\ufffd') ? decodeText(this.bytes.subarray(start, end)) : text;
  }

  private list(type: string, start: number, end: number): NumberList {
    const length = this.uint32(start);
    const read: NumberList['read'] = () => {
      const width = BYTES_OF_TYPE[type.toUpperCase()] ?? 1;
      const stored = this.bytes.subarray(start + 12, end);
      const plain = this.uint32(start + 4) === 0 ? stored : inflate(stored, length * width);
      if (plain?.length !== length * width) {
        throw damaged(`the list at byte ${start} does not hold the ${length} numbers that it claims`);
      }
      if (width === 1) return Int32Array.from(plain);
      // The copy is aligned, as typed arrays must be.
      const { buffer } = new Uint8Array(plain);
      if (!this.isLittleEndian) Buffer.from(buffer)[width === 4 ? 'swap32' : 'swap64']();
      if (type === 'f') return new Float32Array(buffer);
      if (type === 'd') return new Float64Array(buffer);
      return type === 'i' ? new Int32Array(buffer) : wideIntegers(buffer);
    };
    return { length, isIntegral: () => type !== 'f' && type !== 'd', read };
  }

  /** Returns `offset`, once it is known to lie inside the file and inside what ends at `end`. */
  private within(offset: number, end: number, at: number): number {
    if (offset > end) throw damaged(`the sizes at byte ${at} do not add up`);
    if (offset > this.bytes.length) throw cutShort(this.bytes.length);
    return offset;
  }

  private uint32(at: number): number {
    return this.view.getUint32(at, this.isLittleEndian);
  }
}

/** Undefined if the data is not zlib's, or would grow past `size`. */
function inflate(stored: Uint8Array, size: number): Uint8Array | undefined {
  try {
    return inflateSync(stored, { maxOutputLength: Math.max(size, 1), chunkSize: Math.max(size + 1, 64) });
  } catch {
    return undefined;
  }
}

/** Converts 64-bit integers in place. Doubles hold two days of FBX's ticks exactly. */
function wideIntegers(buffer: ArrayBuffer): Float64Array {
  const halves = new Int32Array(buffer);
  const numbers = new Float64Array(buffer);
  for (let i = 0; i < numbers.length; i++) numbers[i] = halves[2 * i + 1] * 2 ** 32 + (halves[2 * i] >>> 0);
  return numbers;
}

function cutShort(length: number): TakeForgeError {
  return new TakeForgeError('fbx', `the file is cut short at byte ${length}. Copy or export it again.`);
}
