import { existsSync, mkdirSync, statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { writeAtomically } from './atomic.js';
import { refuseIfOutside } from './confinement.js';
import { withLock } from './lock.js';
import { isReadOnly, nearestThatExists, realPathOf } from './paths.js';
import { currentFingerprint, readBytes, type ReadFile } from './read-bytes.js';
import type { SideCopy } from './side-files.js';
import { explained, quietly } from './system-errors.js';
import { keepUndoCopy, undoFolder } from './undo-store.js';

export interface WriteOptions {
  /** Lets it replace a file. */
  readonly force?: boolean;
  /** Lets it replace a file for which this holds, and leave alone one that has the content already. */
  readonly mayReplace?: (path: string) => boolean;
  /** What the content was made from. If the write replaces one of these, all of them must be as they were read. */
  readonly reads?: readonly ReadFile[];
  /** Files that the new one refers to. */
  readonly sideFiles?: readonly SideCopy[];
  /** The run that the undo copy of a replaced file belongs to. False keeps none. */
  readonly run: string | false;
  /** Refuses what the write would refuse, and writes nothing. */
  readonly dryRun?: boolean;
}

/**
 * The one function that writes users' files: atomically, through any links, and with an undo copy of what it replaces.
 * Errors do not name the file.
 */
export function writeFile(path: string, parts: readonly Uint8Array[], options: WriteOptions): void {
  const { mayReplace, reads = [], sideFiles = [], run, dryRun } = options;
  const real = realPathOf(path);
  refuseIfOutside(real);
  const stats = quietly(() => statSync(real));
  const read = reads.find((file) => file.path === path || realPathOf(file.path) === real);
  if (stats && mayReplace && holds(real, stats.size, parts)) return;
  const force = options.force || (stats && mayReplace?.(path));
  if (stats && !force) throw alreadyExists();
  explained(
    () => {
      refuseReadOnly(real, stats);
      const old = read ?? (stats && readBytes(real));
      const expected = read ? reads : old ? [old] : [];
      const checkUnchanged = (): void => {
        if (expected.some((file) => currentFingerprint(file.path) !== file.fingerprint))
          throw changedMeanwhile();
        if (!old && existsSync(real)) throw force ? changedMeanwhile() : alreadyExists();
      };
      if (dryRun) return checkUnchanged();

      // Side files go first, so that the file never exists without them.
      for (const side of sideFiles) writeSideFile(side);
      if (!stats) mkdirSync(dirname(real), { recursive: true });
      const keepOld = (): void => {
        const context = `its undo copy cannot be kept in ${undoFolder()} (TAKEFORGE_HOME moves that folder): `;
        if (old && stats && run) explained(() => keepUndoCopy(run, real, stats, old.bytes, parts), context);
      };
      writeAtomically(real, parts, {
        like: stats,
        commit: (rename) =>
          withLock(real, () => {
            checkUnchanged();
            keepOld();
            // Another program takes no lock, and copying a large file takes time.
            checkUnchanged();
            rename();
          }),
      });
    },
    stats ? 'it was left as it is, because ' : '',
  );
}

function changedMeanwhile(): TakeForgeError {
  return new TakeForgeError(
    'stale',
    'it changed after it was read, so it was left as it is. Run the command again.',
  );
}

/** Several files may share one, so it is no fault to find it there already. */
function writeSideFile({ path, bytes }: SideCopy): void {
  try {
    writeFile(path, [bytes], { run: false });
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    if (error.code === 'exists' && readBytes(path).bytes.equals(bytes)) return;
    throw new TakeForgeError(error.code, `its side file ${path}: ${error.message}`);
  }
}

function alreadyExists(): TakeForgeError {
  return new TakeForgeError(
    'exists',
    'it already exists. Choose another name, or overwrite it with --force.',
  );
}

function refuseReadOnly(path: string, stats: Stats | undefined): void {
  if (stats && isReadOnly(path, stats))
    throw new TakeForgeError(
      'read-only',
      'it is read-only, so it was left as it is. Check it out (p4 edit) or make it writable.',
    );
  const folder = nearestThatExists(dirname(path));
  const folderStats = statSync(folder);
  if (folderStats.isDirectory() && isReadOnly(folder, folderStats))
    throw new TakeForgeError(
      'no-permission',
      `its folder ${folder} cannot be written to. Check its permissions.`,
    );
}

/** Whether the file has these very bytes. They may be hundreds of megabytes, so they are not joined to find out. */
function holds(path: string, size: number, parts: readonly Uint8Array[]): boolean {
  if (size !== parts.reduce((sum, { length }) => sum + length, 0)) return false;
  const { bytes } = readBytes(path);
  let at = 0;
  return (
    bytes.length === size &&
    parts.every((part) => Buffer.compare(part, bytes.subarray(at, (at += part.length))) === 0)
  );
}
