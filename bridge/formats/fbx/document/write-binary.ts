import { deflateSync } from 'node:zlib';
import { checkLimit } from '../../../../core/limits.js';
import { isFromFile, type NewRecord, type NewValue, type RecordEdit, type RecordEdits } from './edits.js';
import { HEADER_BYTES, Layout, MAGIC, viewBytes } from './parse-binary.js';
import { damaged, type FbxRecord } from './records.js';

const FOOTER_ID_BYTES = 16;
/** The version, 120 zeros and this. */
const FOOTER_END = Buffer.from('f85a8c6adef5d97eece90ce3758f290b', 'hex');
const FOOTER_TAIL_BYTES = 4 + 120 + FOOTER_END.length;
/** Shorter lists gain too little from compression to be worth its time. */
const COMPRESS_FROM_BYTES = 2048;
/** Longer runs of bytes, such as meshes, media and long curves, go into the result as views and are not copied. */
const SHARE_FROM_BYTES = 1 << 14;
/** New records are gathered in buffers of this size. */
const CHUNK_BYTES = 1 << 16;

/** The file with the edits made. Each record states where it ends in the file, so all that moves is re-addressed. */
export function writeBinary(edits: RecordEdits): Uint8Array[] {
  const { bytes, records } = edits.file;
  const writer = new BinaryWriter(bytes, edits.list());
  writer.putBytes(bytes.subarray(0, HEADER_BYTES));
  const end = writer.putEdited(HEADER_BYTES, records[records.length - 1].end);
  return writer.finish(bytes.subarray(end + writer.layout.headerBytes));
}

/** @param footerId It must belong to the `FileId` and `CreationTime` records, or the FBX SDK loads an empty scene. */
export function createBinary(version: number, records: readonly NewRecord[], footerId: Uint8Array): Buffer {
  const header = Buffer.from(`${MAGIC}  \0\x1a\0....`, 'latin1');
  header.writeUInt32LE(version, HEADER_BYTES - 4);
  const writer = new BinaryWriter(header, []);
  writer.putBytes(header);
  for (const record of records) writer.putRecord(record);
  const tail = [header.subarray(-4), Buffer.alloc(120), FOOTER_END];
  return Buffer.concat(writer.finish(Buffer.concat([footerId, Buffer.alloc(4), ...tail])));
}

/** Room in the output, to be filled now or later. */
interface Slot {
  readonly view: DataView;
  readonly bytes: Buffer;
  readonly at: number;
}

class BinaryWriter {
  readonly layout: Layout;
  private readonly source: DataView;
  private readonly parts: Uint8Array[] = [];
  private position = 0;
  private chunk = { bytes: Buffer.alloc(0), view: viewBytes(Buffer.alloc(0)), start: 0, used: 0 };
  private nextEdit = 0;
  /** Curves share their lists of times. */
  private readonly encodedLists = new WeakMap<object, Buffer>();

  constructor(
    private readonly bytes: Buffer,
    private readonly edits: readonly RecordEdit[],
  ) {
    this.layout = new Layout(bytes);
    this.source = viewBytes(bytes);
  }

  /** Puts the source's records from `start` on, up to `end` or a null record. Returns where they stopped. */
  putEdited(start: number, end: number): number {
    const { layout, source, edits } = this;
    let [copyFrom, at] = [start, start];
    for (let next; at < end && (next = layout.readSize(source, at)) !== 0; at = next) {
      if (!(edits[this.nextEdit]?.record.start < next)) continue;
      this.putMoved(copyFrom, at);
      copyFrom = next;
      const edit = edits[this.nextEdit].record.start === at ? edits[this.nextEdit++] : undefined;
      if (edit?.replacement) for (const record of edit.replacement) this.putRecord(record);
      else this.putParent(at, next, edit?.appended ?? []);
      while (edits[this.nextEdit]?.record.start < next) this.nextEdit++;
    }
    this.putMoved(copyFrom, at);
    return at;
  }

  putRecord(record: NewRecord | FbxRecord): void {
    if (isFromFile(record)) return this.putMoved(record.start, record.end);
    const { layout } = this;
    const { view, bytes, at } = this.reserve(layout.headerBytes + record.name.length);
    bytes[at + layout.headerBytes - 1] = bytes.write(record.name, at + layout.headerBytes, 'latin1');
    const valuesStart = this.position;
    for (const value of record.values) this.putValue(value);
    layout.writeSize(view, at + layout.sizeBytes, record.values.length);
    layout.writeSize(view, at + 2 * layout.sizeBytes, this.position - valuesStart);
    if (record.children) {
      for (const child of record.children) this.putRecord(child);
      this.reserve(layout.headerBytes);
    }
    layout.writeSize(view, at, this.position);
  }

  putBytes(bytes: Uint8Array): void {
    if (bytes.length <= SHARE_FROM_BYTES) {
      const slot = this.reserve(bytes.length);
      return slot.bytes.set(bytes, slot.at);
    }
    this.flush();
    this.parts.push(bytes);
    this.position += bytes.length;
  }

  /** Closes the top-level list. The zeros after the footer's id bring the file to a multiple of 16 bytes. */
  finish(footer: Buffer): Uint8Array[] {
    this.reserve(this.layout.headerBytes);
    const padding = footer.subarray(FOOTER_ID_BYTES, -FOOTER_TAIL_BYTES);
    const isUsual = padding.length >= 4 && footer.subarray(-FOOTER_END.length).equals(FOOTER_END);
    if (isUsual && padding.every((byte) => byte === 0)) {
      this.putBytes(footer.subarray(0, FOOTER_ID_BYTES));
      this.reserve(16 - (this.position % 16) + 4);
      this.putBytes(footer.subarray(-FOOTER_TAIL_BYTES));
    } else {
      this.putBytes(footer);
    }
    this.flush();
    checkLimit('fileBytes', this.position, 'the result');
    return this.parts;
  }

  /** A record of the source that has edits among its children. */
  private putParent(start: number, end: number, appended: readonly NewRecord[]): void {
    const bodyStart = this.findBody(start);
    const { view, bytes, at } = this.reserve(bodyStart - start);
    this.bytes.copy(bytes, at, start, bodyStart);
    this.putEdited(bodyStart, end);
    for (const record of appended) this.putRecord(record);
    this.reserve(this.layout.headerBytes);
    this.layout.writeSize(view, at, this.position);
  }

  /** Copies whole records of the source, and corrects the end that each of them, and of their descendants, states. */
  private putMoved(start: number, end: number): void {
    const { layout, source } = this;
    const shift = this.position - start;
    if (shift === 0) return this.putBytes(this.bytes.subarray(start, end));
    let copied = start;
    const headers: number[] = [];
    const copyUpTo = (stop: number): void => {
      const { view, bytes, at } = this.reserve(stop - copied);
      this.bytes.copy(bytes, at, copied, stop);
      for (const header of headers.splice(0))
        layout.writeSize(view, at + header - copied, layout.readSize(source, header) + shift);
    };
    // After a record's values comes its first child, a null record or its next sibling, so no recursion is needed.
    for (let at = start, next; at < end; at = next) {
      const stated = at + layout.headerBytes <= end ? layout.readSize(source, at) : Infinity;
      next = stated === 0 || stated > end ? at + layout.headerBytes : this.findBody(at);
      if (stated === 0) continue;
      if (!(next <= stated && stated <= end)) throw damaged(`the sizes at byte ${at} do not add up`);
      headers.push(at);
      if (next - at <= SHARE_FROM_BYTES) continue;
      copyUpTo(at + layout.headerBytes);
      this.putBytes(this.bytes.subarray(at + layout.headerBytes, next));
      copied = next;
    }
    copyUpTo(end);
  }

  private findBody(start: number): number {
    const { layout } = this;
    const nameStart = start + layout.headerBytes;
    return nameStart + this.bytes[nameStart - 1] + layout.readSize(this.source, start + 2 * layout.sizeBytes);
  }

  private putValue(value: NewValue): void {
    const { isLittleEndian } = this.layout;
    if (typeof value === 'string') return this.putSized('S', Buffer.from(value));
    switch (value.type) {
      case 'name':
        return this.putValue(`${value.name}\0\x01${value.className}`);
      case 'R':
        return this.putSized('R', value.value);
      case 'I':
      case 'D':
      case 'L': {
        const { view, bytes, at } = this.reserve(value.type === 'I' ? 5 : 9);
        bytes[at] = value.type.charCodeAt(0);
        if (value.type === 'L') view.setBigInt64(at + 1, BigInt(value.value), isLittleEndian);
        else if (value.type === 'I') view.setInt32(at + 1, value.value, isLittleEndian);
        else view.setFloat64(at + 1, value.value, isLittleEndian);
        return;
      }
      default:
        if (!this.encodedLists.has(value.value))
          this.encodedLists.set(
            value.value,
            this.encodeList(value.type === 'bits' ? 'f' : value.type, value.value),
          );
        return this.putBytes(this.encodedLists.get(value.value)!);
    }
  }

  private putSized(type: string, data: Uint8Array): void {
    const { view, bytes, at } = this.reserve(5);
    bytes[at] = type.charCodeAt(0);
    view.setUint32(at + 1, data.length, this.layout.isLittleEndian);
    this.putBytes(data);
  }

  private encodeList(type: 'i' | 'l' | 'f' | 'd', numbers: ArrayLike<number>): Buffer {
    const { isLittleEndian } = this.layout;
    const width = type === 'i' || type === 'f' ? 4 : 8;
    const plain = Buffer.allocUnsafe(13 + numbers.length * width);
    const view = viewBytes(plain);
    for (let index = 0, at = 13; index < numbers.length; index++, at += width) {
      if (type === 'f') view.setFloat32(at, numbers[index], isLittleEndian);
      else if (type === 'i') view.setInt32(at, numbers[index], isLittleEndian);
      else if (type === 'd') view.setFloat64(at, numbers[index], isLittleEndian);
      else view.setBigInt64(at, BigInt(numbers[index]), isLittleEndian);
    }
    const isCompressed = plain.length >= COMPRESS_FROM_BYTES;
    const list = isCompressed
      ? Buffer.concat([plain.subarray(0, 13), deflateSync(plain.subarray(13), { level: 1 })])
      : plain;
    list[0] = type.charCodeAt(0);
    [numbers.length, Number(isCompressed), list.length - 13].forEach((number, field) =>
      viewBytes(list).setUint32(1 + 4 * field, number, isLittleEndian),
    );
    return list;
  }

  /** The room is all zeros. */
  private reserve(length: number): Slot {
    if (this.chunk.used + length > this.chunk.bytes.length) {
      this.flush();
      const bytes = Buffer.alloc(Math.max(length, CHUNK_BYTES));
      this.chunk = { bytes, view: viewBytes(bytes), start: 0, used: 0 };
    }
    const { view, bytes, used } = this.chunk;
    this.chunk.used += length;
    this.position += length;
    return { view, bytes, at: used };
  }

  private flush(): void {
    const { bytes, start, used } = this.chunk;
    if (used > start) this.parts.push(bytes.subarray(start, used));
    this.chunk.start = used;
  }
}
