import { existsSync } from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { isInside, realPathOf } from './paths.js';
import { hashOf, readBytes, type ReadFile } from './read-bytes.js';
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

export function readSideFile(owner: string, uri: string): ReadFile {
  const path = sideFilePath(owner, uri);
  if (path === undefined)
    throw new TakeForgeError(
      'remote-buffer',
      `its buffer "${uri}" is not a local file. Put the buffer beside the file.`,
    );
  try {
    return readBytes(path);
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    throw new TakeForgeError(error.code, `its buffer "${uri}" cannot be read: ${error.message}`);
  }
}

export interface SideCopy {
  readonly path: string;
  readonly bytes: Buffer;
}

/**
 * How a copy of `owner` at `destination` reaches a side file. In another folder it gets a copy of its own, so that it
 * stands alone. A side file is never replaced, since other files and undo copies may use it: where its name is taken
 * by other content, the copy is named after its hash.
 * @param read The files that were read already. Their bytes are the ones that the result was made from.
 */
export function relocate(
  owner: string,
  destination: string,
  uri: string,
  read: readonly ReadFile[],
): { uri: string; copy?: SideCopy } {
  const from = sideFilePath(owner, uri);
  if (
    from === undefined ||
    !existsSync(from) ||
    (sideFilePath(destination, uri) === from && isBeside(owner, destination))
  )
    return { uri };
  const { bytes } = read.find(({ path }) => path === from) ?? readSideFile(owner, uri);
  const folder = resolve(dirname(destination));
  const isWithin = isInside(dirname(owner), from);
  const mirrored = join(folder, isWithin ? relative(dirname(owner), from) : parse(from).base);
  const isFree =
    isWithin && (!existsSync(mirrored) || quietly(() => readBytes(mirrored).bytes.equals(bytes)));
  const { dir, name, ext } = parse(mirrored);
  const path = isFree ? mirrored : join(dir, `${name}-${hashOf([bytes]).slice(0, 8)}${ext}`);
  const isSameUri = quietly(() => resolve(folder, decodeURIComponent(uri))) === path;
  return {
    uri: isSameUri ? uri : relative(folder, path).split(sep).map(encodeURIComponent).join('/'),
    copy: { path, bytes },
  };
}

function isBeside(first: string, second: string): boolean {
  return realPathOf(dirname(first)) === realPathOf(dirname(second));
}
