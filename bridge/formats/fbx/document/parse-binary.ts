import { inflateSync } from 'node:zlib';
import { TakeForgeError } from '../../../../core/errors.js';
import { decodeText } from '../../text.js';
import {
  checkRecordCount,
  damaged,
  narrow,
  type FbxFile,
  type FbxRecord,
  type NumberList,
  type Value,
} from './records.js';

export const MAGIC = 'Kaydara FBX Binary';
export const HEADER_BYTES = 27;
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
  const records = parser.records(HEADER_BYTES, Infinity);
  return { encoding: 'binary', bytes: parser.bytes, version: parser.layout.version, records };
}

/** How a binary file stores its numbers. */
export class Layout {
  readonly version: number;
  readonly isLittleEndian: boolean;
  /** Of each of the three numbers that begin a record: its end, its count of values, and their bytes. */
  readonly sizeBytes: number;
  /** Of a record up to its name, and so of the null record that closes a list. */
  readonly headerBytes: number;

  constructor(file: Buffer) {
    this.isLittleEndian = file[22] === 0;
    this.version = this.isLittleEndian ? file.readUInt32LE(23) : file.readUInt32BE(23);
    this.sizeBytes = this.version >= WIDE_VERSION ? 8 : 4;
    this.headerBytes = 3 * this.sizeBytes + 1;
  }

  readSize(view: DataView, at: number): number {
    const first = view.getUint32(at, this.isLittleEndian);
    if (this.sizeBytes === 4) return first;
    const second = view.getUint32(at + 4, this.isLittleEndian);
    return this.isLittleEndian ? second * 2 ** 32 + first : first * 2 ** 32 + second;
  }

  /** Files are under 2 GB, so the upper half of a 64-bit size stays zero. */
  writeSize(view: DataView, at: number, size: number): void {
    view.setUint32(this.isLittleEndian ? at : at + this.sizeBytes - 4, size, this.isLittleEndian);
  }
}

export function viewBytes(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

class BinaryRecord implements FbxRecord {
  constructor(
    private readonly parser: BinaryParser,
    readonly name: string,
    readonly values: readonly Value[],
    readonly start: number,
    readonly bodyStart: number,
    readonly end: number,
  ) {}

  children(): FbxRecord[] {
    return this.parser.records(this.bodyStart, this.end);
  }
}

class BinaryParser {
  readonly bytes: Buffer;
  readonly layout: Layout;
  private readonly view: DataView;
  private readonly isLittleEndian: boolean;
  /** A file repeats a few dozen words thousands of times, and decoding each anew is most of the cost of parsing. */
  private readonly recentWords = new Array<string>(1024).fill('');

  constructor(bytes: Uint8Array) {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    this.view = viewBytes(bytes);
    this.layout = new Layout(this.bytes);
    this.isLittleEndian = this.layout.isLittleEndian;
  }

  /** The records from `start` up to `end`, or up to the empty record that closes a list. */
  records(start: number, end: number): FbxRecord[] {
    const { layout, view } = this;
    const records: FbxRecord[] = [];
    for (let at = start; at < end;) {
      const nameStart = this.within(at + layout.headerBytes, end, at);
      const recordEnd = this.within(layout.readSize(view, at), end, at);
      if (recordEnd === 0) break;
      const valuesStart = nameStart + this.bytes[nameStart - 1];
      const valuesEnd = this.within(
        valuesStart + layout.readSize(view, at + 2 * layout.sizeBytes),
        recordEnd,
        at,
      );
      const [name, values] = [this.string(nameStart, valuesStart), this.values(valuesStart, valuesEnd)];
      records.push(new BinaryRecord(this, name, values, at, valuesEnd, recordEnd));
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
    if (type === 'L') {
      const high = view.getInt32(isLittleEndian ? at + 4 : at, isLittleEndian);
      return Math.abs(high) < 2 ** 20
        ? high * 2 ** 32 + this.uint32(isLittleEndian ? at : at + 4)
        : narrow(view.getBigInt64(at, isLittleEndian));
    }
    if (type === 'F') return view.getFloat32(at, isLittleEndian);
    return type === 'Y' ? view.getInt16(at, isLittleEndian) : view.getUint8(at);
  }

  private string(start: number, end: number): string {
    const { bytes, recentWords } = this;
    const length = end - start;
    if (length === 0) return '';
    const slot = (length * 97 + bytes[start] * 31 + bytes[start + (length >> 1)] * 7 + bytes[end - 1]) & 1023;
    const word = recentWords[slot];
    let same = 0;
    while (same < word.length && bytes[start + same] < 0x80 && word.charCodeAt(same) === bytes[start + same])
      same++;
    if (same === length && same === word.length) return word;
    const text = bytes.toString('utf8', start, end);
    return (recentWords[slot] = text.includes('\ufffd') ? decodeText(bytes.subarray(start, end)) : text);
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
    return { start: start - 1, end, length, isIntegral: () => type !== 'f' && type !== 'd', read };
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
