// Plain reading and writing of glTF containers, for tests that set up or inspect files.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function readGltfFile(path) {
  const bytes = readFileSync(path);
  const isBinary = bytes.toString('latin1', 0, 4) === 'glTF';
  const jsonEnd = isBinary ? 20 + bytes.readUInt32LE(12) : bytes.length;
  const text = bytes.toString('utf8', isBinary ? 20 : 0, jsonEnd).replace(/^\ufeff/, '');
  const json = JSON.parse(text);
  const buffers = (json.buffers ?? []).map(({ uri, byteLength }, index) => {
    if (uri === undefined)
      return index === 0 ? bytes.subarray(jsonEnd + 8, jsonEnd + 8 + byteLength) : undefined;
    if (uri.startsWith('data:')) return Buffer.from(uri.split(',')[1], 'base64');
    return readFileSync(join(dirname(path), decodeURIComponent(uri)));
  });
  return { json, text, buffers };
}

/** `json` may be an object or its text. */
export function packGlb(json, binary = Buffer.alloc(0)) {
  const chunk = (type, data, padding) => {
    const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, padding)]);
    return Buffer.concat([
      Buffer.from(Uint32Array.of(padded.length).buffer),
      Buffer.from(type, 'latin1'),
      padded,
    ]);
  };
  const text = Buffer.from(typeof json === 'string' ? json : JSON.stringify(json));
  const body = Buffer.concat([
    chunk('JSON', text, 0x20),
    ...(binary.length > 0 ? [chunk('BIN\0', binary, 0)] : []),
  ]);
  return Buffer.concat([Buffer.from('glTF'), Buffer.from(Uint32Array.of(2, 12 + body.length).buffer), body]);
}

/** Rewrites a .glb after `edit(json, binary)` has changed either in place. */
export function editGlb(path, edit) {
  const { json, buffers } = readGltfFile(path);
  edit(json, buffers[0]);
  writeFileSync(path, packGlb(json, buffers[0]));
  return path;
}
