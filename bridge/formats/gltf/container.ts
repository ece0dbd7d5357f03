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
  /** Chunks of other types, headers included. */
  readonly otherChunks: readonly Uint8Array[];
}

export function isGlb(bytes: Buffer): boolean {
  return bytes.length >= 4 && bytes.readUInt32LE(0) === GLB_MAGIC;
}

export function openContainer(file: Buffer): Container {
  const isBinary = isGlb(file);
  const { text, binary, otherChunks } = isBinary ? splitGlb(file) : { text: asUtf8(file), otherChunks: [] };
  const json = parseJson(text);
  checkOutline(json);
  const embedded = (json.buffers ?? []).map(({ uri }, index) => {
    if (uri === undefined) return index === 0 ? binary : undefined;
    return isDataUri(uri) ? decodeDataUri(uri) : undefined;
  });
  return { isBinary, json, text, embedded, otherChunks };
}

/** Whether a buffer's or image's `uri` names another file. */
export function isSideFile(uri: unknown): uri is string {
  return typeof uri === 'string' && uri !== '' && !isDataUri(uri);
}

export function toDataUri(parts: readonly Uint8Array[]): string {
  // It must fit in one JavaScript string.
  if (totalBytes(parts) >= 350 * 2 ** 20)
    throw new TakeForgeError(
      'limit',
      'the result is too large for a .gltf file. Write it with --out to a .glb file.',
    );
  return `data:application/octet-stream;base64,${Buffer.concat(parts).toString('base64')}`;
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

function parseJson(text: Buffer): GltfJson {
  try {
    return JSON.parse(new TextDecoder().decode(text)) as GltfJson;
  } catch (error) {
    throw damaged(`its JSON is cut short or broken (${(error as Error).message.replace(/\s+/g, ' ')})`);
  }
}

function isDataUri(uri: unknown): uri is string {
  return typeof uri === 'string' && uri.startsWith('data:');
}

export function decodeDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(',');
  const data = uri.slice(comma + 1);
  if (uri.slice(0, comma).includes('base64')) return Buffer.from(data, 'base64');
  return Buffer.from(
    data.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

function splitGlb(file: Buffer): Pick<Container, 'text' | 'otherChunks'> & { binary?: Uint8Array } {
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
  const binary = others[0]?.readUInt32LE(4) === BIN_CHUNK ? others.shift() : undefined;
  return {
    text: withoutPadding(first.subarray(CHUNK_HEADER_BYTES)),
    binary: binary?.subarray(CHUNK_HEADER_BYTES),
    otherChunks: others,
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
