import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writevSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';

const LEFTOVER = /^\.takeforge-(\d+)-\d+\.tmp$/;
const ABANDONED_AFTER_MS = 3600_000;

export interface AtomicOptions {
  /** The file being replaced, whose mode and owner carry over. */
  readonly like?: Stats;
  /** Runs once the new bytes are safe on disk, just before they take the name. It may throw to call it off. */
  readonly beforeRename?: () => void;
}

/** Whenever the process or the machine stops, `path` is wholly old or wholly new. */
export function writeAtomically(
  path: string,
  parts: readonly Uint8Array[],
  { like, beforeRename }: AtomicOptions = {},
): void {
  const temporary = join(dirname(path), `.takeforge-${process.pid}-${threadId}.tmp`);
  const file = openSync(temporary, 'wx');
  try {
    try {
      writeAll(file, parts);
      if (like) copyAccess(file, like);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    beforeRename?.();
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Removes `name` from `folder` if it is the temporary file of a run that was killed. Call it before writing. */
export function removeIfLeftover(folder: string, name: string): void {
  const pid = Number(LEFTOVER.exec(name)?.[1]);
  if (!pid) return;
  try {
    const path = join(folder, name);
    if (pid === process.pid || !isRunning(pid) || Date.now() - statSync(path).mtimeMs > ABANDONED_AFTER_MS)
      rmSync(path);
  } catch {
    // Another run has just finished with it or removed it.
  }
}

/** A write may stop short without an error. The next one then reports the cause. */
function writeAll(file: number, parts: readonly Uint8Array[]): void {
  let left = parts.filter((part) => part.length > 0);
  while (left.length > 0) {
    let written = writevSync(file, left);
    left = left.flatMap((part) => {
      const done = Math.min(written, part.length);
      written -= done;
      return done < part.length ? [part.subarray(done)] : [];
    });
  }
}

function copyAccess(file: number, { mode, uid, gid }: Stats): void {
  try {
    if (uid !== process.getuid?.() || gid !== process.getgid?.()) fchownSync(file, uid, gid);
  } catch {
    // Only an administrator may give a file away.
  }
  try {
    fchmodSync(file, mode & 0o7777);
  } catch {
    // Some network shares have no modes.
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
