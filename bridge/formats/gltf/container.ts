import { GLB_BUFFER, PlatformIO, type JSONDocument } from '@gltf-transform/core';
import { TakeForgeError } from '../../../core/errors.js';
import { decodeText } from '../text.js';
import { checkOutline, damaged, type GltfJson } from './json.js';

const [GLB_MAGIC, JSON_CHUNK, BIN_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];
const [HEADER_BYTES, CHUNK_HEADER_BYTES] = [12, 8];

/** A .glb or .gltf file, opened but not decoded. */
export interface Container {
  readonly isBinary: boolean;
  readonly json: GltfJson;
  /** The JSON as the file spells it. */
  readonly text: Buffer;
  /** For each buffer, its bytes where they are in this file. */
  readonly embedded: readonly (Uint8Array | undefined)[];
  /** The `uri`s that name other files. */
  readonly sideFiles: ReadonlySet<string>;
  /** Chunks of other types, headers included. */
  readonly otherChunks: readonly Uint8Array[];
}

export function isGlb(bytes: Buffer): boolean {
  return bytes.length >= 4 && bytes.readUInt32LE(0) === GLB_MAGIC;
}

export async function openContainer(file: Buffer): Promise<Container> {
  const isBinary = isGlb(file);
  const { text, otherChunks, regular } = isBinary ? splitGlb(file) : { text: asUtf8(file), otherChunks: [] };
  const io = new MemoryIO(regular ?? text);
  let document: JSONDocument;
  try {
    document = await io.readAsJSON(MemoryIO.FILE);
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? 'its JSON is cut short or broken' : 'its buffers or images are broken';
    throw damaged(`${cause} (${(error as Error).message.replace(/\s+/g, ' ')})`);
  }
  const { json, resources } = document;
  checkOutline(json);
  const embedded = (json.buffers ?? []).map(({ uri }, index) => {
    if (uri === undefined) return index === 0 ? resources[GLB_BUFFER] : undefined;
    return io.sideFiles.has(uri) || !Object.hasOwn(resources, uri) ? undefined : resources[uri];
  });
  // glTF-Transform has put a made-up file name in place of each data URI. `text` still has the whole of it.
  for (const resource of [...(json.buffers ?? []), ...(json.images ?? [])]) {
    if (resource.uri && !io.sideFiles.has(resource.uri)) resource.uri = 'data:';
  }
  return { isBinary, json, text, embedded, sideFiles: io.sideFiles, otherChunks };
}

/** The parts of a .glb file, in order. */
export function packGlb(
  text: Uint8Array,
  binary: readonly Uint8Array[],
  otherChunks: readonly Uint8Array[],
): Uint8Array[] {
  const chunk = (type: number, parts: readonly Uint8Array[], padding: number): Uint8Array[] => {
    const length = totalBytes(parts);
    return length === 0
      ? []
      : [words(align(length), type), ...parts, Buffer.alloc(align(length) - length, padding)];
  };
  const body = [...chunk(JSON_CHUNK, [text], 0x20), ...chunk(BIN_CHUNK, binary, 0), ...otherChunks];
  return [words(GLB_MAGIC, 2, HEADER_BYTES + totalBytes(body)), ...body];
}

export function align(bytes: number): number {
  return Math.ceil(bytes / 4) * 4;
}

export function totalBytes(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0);
}

/** Hands glTF-Transform the one file, and notes the others that it asks for without opening them. */
class MemoryIO extends PlatformIO {
  static readonly FILE = '';
  readonly sideFiles = new Set<string>();

  constructor(private readonly file: Uint8Array) {
    super();
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected readURI(uri: string): Promise<Uint8Array | string> {
    if (uri === MemoryIO.FILE)
      return Promise.resolve(this.file.byteOffset % 4 ? new Uint8Array(this.file) : this.file);
    this.sideFiles.add(uri);
    return Promise.resolve(new Uint8Array(0));
  }

  protected resolve(_base: string, uri: string): string {
    return uri;
  }

  protected dirname(): string {
    return '';
  }
}

/**
 * glTF-Transform trusts the lengths in a .glb, passes over chunks that it does not know, and needs the JSON
 * padded by the rules, which `regular` is.
 */
function splitGlb(file: Buffer): Pick<Container, 'text' | 'otherChunks'> & { regular: Buffer } {
  const cutShort = (needed: number): Error =>
    damaged(`it is truncated: it has ${file.length} of ${needed} bytes`);
  if (file.length < HEADER_BYTES + CHUNK_HEADER_BYTES) throw cutShort(HEADER_BYTES + CHUNK_HEADER_BYTES);
  const [version, length] = [file.readUInt32LE(4), file.readUInt32LE(8)];
  if (version !== 2)
    throw new TakeForgeError('unknown-format', `it is GLB version ${version}. Export it as glTF 2.0.`);
  if (length > file.length) throw cutShort(length);

  const chunks: Buffer[] = [];
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length; at += chunks[chunks.length - 1].length) {
    const end = at + CHUNK_HEADER_BYTES + file.readUInt32LE(at);
    if (end > file.length) throw cutShort(end);
    if (chunks.push(file.subarray(at, end)) > 100) throw damaged('it has more than 100 chunks');
  }
  const [first, ...others] = chunks;
  if (first?.readUInt32LE(4) !== JSON_CHUNK) throw damaged('it does not start with a JSON chunk');
  const text = withoutPadding(first.subarray(CHUNK_HEADER_BYTES));
  const binary = others[0]?.readUInt32LE(4) === BIN_CHUNK ? [others[0].subarray(CHUNK_HEADER_BYTES)] : [];
  const isRegular = first.length % 4 === 0 && first[first.length - 1] !== 0;
  return {
    text,
    otherChunks: others.slice(binary.length),
    regular: isRegular ? file : Buffer.concat(packGlb(text, binary, [])),
  };
}

function withoutPadding(text: Buffer): Buffer {
  let end = text.length;
  while (text[end - 1] === 0x20 || text[end - 1] === 0) end--;
  return text.subarray(0, end);
}

/** glTF demands UTF-8, but PowerShell saves UTF-16. */
function asUtf8(file: Buffer): Buffer {
  return file.subarray(0, 4).includes(0) ? Buffer.from(decodeText(file)) : file;
}

function words(...values: number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(values).buffer);
}
