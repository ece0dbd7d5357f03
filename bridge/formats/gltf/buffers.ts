import { checkLimit } from '../../../core/limits.js';
import { COMPRESSION_EXTENSIONS, type ByteRange } from './accessors.js';
import { align, toDataUri, totalBytes } from './container.js';
import type { Draft } from './draft.js';
import { isObject } from './json.js';
import type { Gltf } from './read.js';
import { findForeign, findUsed, mapReferences } from './references.js';

/**
 * The buffers of a draft. One of them, the target, takes all new data and is stored within the file. A side buffer
 * (.bin) is never rewritten, since other files may share it and two files cannot be replaced in one atomic step.
 */
export class Buffers {
  /** One past the last buffer if none of them will do. */
  readonly target: number;
  /** The target's content, once it has changed. */
  private parts?: Uint8Array[];
  private length = 0;

  /** @param isBinary Whether the result is a .glb, whose binary chunk the target then becomes. */
  constructor(
    private readonly draft: Draft,
    private readonly gltf: Gltf,
    private readonly isBinary: boolean,
  ) {
    const { embedded, isBinary: wasBinary } = gltf.container;
    const usable = [...embedded.keys()].filter(
      (buffer) => this.isPlain(buffer) && (isBinary || embedded[buffer]),
    );
    this.target = usable.at(isBinary || wasBinary ? 0 : -1) ?? embedded.length;
  }

  /** Whether the buffer has data of its own. A meshopt fallback buffer has not: loaders that decompress skip it. */
  isPlain(buffer: number): boolean {
    const entry = this.draft.original.buffers?.[buffer];
    const isFallback = COMPRESSION_EXTENSIONS.map((name) => entry?.extensions?.[name]).some(
      (mark) => isObject(mark) && mark.fallback,
    );
    return !isFallback && (entry?.uri ?? this.gltf.container.embedded[buffer]) !== undefined;
  }

  read(buffer: number): Uint8Array {
    return this.gltf.accessors.buffer(buffer);
  }

  /** Puts what is left of a buffer into the target, and returns its offset there. The target itself must go first. */
  takeOver(buffer: number, parts: readonly Uint8Array[]): number {
    if (buffer === this.target) this.parts = [];
    return this.appendParts(parts);
  }

  append(bytes: Uint8Array): ByteRange {
    return { buffer: this.target, byteOffset: this.appendParts([bytes]), byteLength: bytes.length };
  }

  /** Writes the draft's list of buffers, without those that the edit left unused. Returns a .glb's binary chunk. */
  finish(): Uint8Array[] {
    const { draft, target, isBinary } = this;
    const { embedded, isBinary: wasBinary } = this.gltf.container;
    const used = findUsed(draft.json, 'buffers');
    const isDropped = (buffer: number): boolean =>
      !used.has(buffer) &&
      findUsed(draft.original, 'buffers').has(buffer) &&
      !findForeign(draft.json).addressesBytes;
    const isRewritten = (this.parts !== undefined || isBinary || wasBinary) && !isDropped(target);
    const parts = isRewritten ? this.open() : [];
    checkLimit('fileBytes', this.length, 'the result');
    const hasData = isRewritten && this.length > 0;
    if (hasData) {
      const uri = isBinary ? undefined : toDataUri(parts);
      draft.put('buffers', { ...draft.list('buffers')[target], byteLength: this.length, uri }, target);
    }
    // A binary chunk that is a fallback buffer gives way to the target.
    const isChunkDisplaced =
      embedded[0] && draft.list('buffers')[0].uri === undefined && target !== 0 && !isDropped(0);
    if (isChunkDisplaced) draft.update('buffers', 0, { uri: toDataUri([embedded[0]!]) });

    const kept = [...draft.list('buffers').keys()].filter((buffer) => !isDropped(buffer));
    this.reorder(isBinary && hasData ? [target, ...kept.filter((buffer) => buffer !== target)] : kept);
    return isBinary ? parts : [];
  }

  private reorder(order: readonly number[]): void {
    const { draft } = this;
    const buffers = draft.list('buffers');
    if (order.length === buffers.length && order.every((buffer, place) => buffer === place)) return;
    draft.set(
      'buffers',
      order.map((buffer) => buffers[buffer]),
    );
    Object.assign(
      draft.json,
      mapReferences(draft.json, 'buffers', (buffer) => order.indexOf(buffer)),
    );
  }

  private appendParts(parts: readonly Uint8Array[]): number {
    const content = this.open();
    const offset = align(this.length);
    if (offset > this.length) content.push(new Uint8Array(offset - this.length));
    for (const part of parts) content.push(part);
    this.length = offset + totalBytes(parts);
    return offset;
  }

  private open(): Uint8Array[] {
    if (this.parts) return this.parts;
    this.parts = this.isPlain(this.target) ? [this.read(this.target)] : [];
    this.length = totalBytes(this.parts);
    return this.parts;
  }
}
