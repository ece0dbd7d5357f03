import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { TakeForgeError } from '../../../core/errors.js';
import { isInside } from '../paths.js';
import { readBytes } from '../read-bytes.js';

/** The local file that a `uri` in the glTF at `owner` names. Undefined for a URL or a network share. */
export function sideFilePath(owner: string, uri: string): string | undefined {
  const path = decodeUri(uri).replaceAll('\\', '/');
  if (/^([a-z][a-z0-9+.-]+:|\/\/)/i.test(path) || path.includes('\0')) return undefined;
  const decoded = resolve(dirname(owner), path);
  // Some exporters do not escape their names, so "100%25.bin" may be meant to the letter.
  const literal = resolve(dirname(owner), uri);
  return existsSync(decoded) || !existsSync(literal) ? decoded : literal;
}

export function readSideBuffer(owner: string, uri: string): Uint8Array {
  const path = sideFilePath(owner, uri);
  if (path === undefined) {
    throw new TakeForgeError(
      'remote-buffer',
      `its buffer "${uri}" is not a local file. Put the buffer beside the file.`,
    );
  }
  try {
    return readBytes(path).bytes;
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    throw new TakeForgeError(error.code, `its buffer "${uri}" cannot be read: ${error.message}`);
  }
}

/**
 * How a copy of `owner` at `destination` reaches a side file. One that lies within the owner's folder is
 * copied along. Any other, or one whose name is taken, is pointed to where it is.
 */
export function relocate(
  owner: string,
  destination: string,
  uri: string,
): { uri: string; copy?: [from: string, to: string] } {
  const from = sideFilePath(owner, uri);
  if (from === undefined || !existsSync(from)) return { uri };
  const to = resolve(dirname(destination), relative(dirname(owner), from));
  if (to === from) return { uri };
  if (isInside(dirname(owner), from)) {
    if (!existsSync(to)) return { uri, copy: [from, to] };
    if (readBytes(from).bytes.equals(readFileSync(to))) return { uri };
  }
  return { uri: relative(dirname(destination), from).split(sep).map(encodeURIComponent).join('/') };
}

function decodeUri(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
