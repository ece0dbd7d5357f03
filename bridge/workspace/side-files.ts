import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { isInside, realPathOf } from './paths.js';
import { readBytes } from './read-bytes.js';
import { quietly } from './system-errors.js';

/** The local file that a `uri` in the glTF at `owner` names. Undefined for a URL or a network share. */
export function sideFilePath(owner: string, uri: string): string | undefined {
  const path = (quietly(() => decodeURIComponent(uri)) ?? uri).replaceAll('\\', '/');
  if (/^([a-z][a-z0-9+.-]+:|\/\/)/i.test(path) || path.includes('\0')) return undefined;
  // Some exporters do not escape their names, and an owner that is a link may have its files beside its target.
  const candidates = [
    resolve(dirname(owner), path),
    resolve(dirname(owner), uri),
    resolve(dirname(realPathOf(owner)), path),
  ];
  return candidates.find((candidate) => existsSync(candidate)) ?? candidates[0];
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
