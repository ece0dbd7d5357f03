import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writevSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { mayWrite } from './confinement.js';
import { quietly } from './system-errors.js';

const LEFTOVER = /^\.takeforge-(\d+)-\d+\.tmp$/;
const ABANDONED_AFTER_MS = 3600_000;
const STARTED_MS = Date.now() - 1000 * process.uptime();
/** Tells the threads of a process apart. Their own ids would cost every start the loading of `worker_threads`. */
const THREAD = Math.floor(Math.random() * 2 ** 48);

const clearedFolders = new Set<string>();

export interface AtomicOptions {
  /** The file being replaced, whose mode and owner carry over. */
  readonly like?: Stats;
  /** Runs once the new bytes are safe on disk. It calls `rename` to give them the name, or throws to call it off. */
  readonly commit?: (rename: () => void) => void;
}

/** Whenever the process or the machine stops, `path` is wholly old or wholly new. */
export function writeAtomically(
  path: string,
  parts: readonly Uint8Array[],
  { like, commit = (rename) => rename() }: AtomicOptions = {},
): void {
  clearLeftovers(dirname(path));
  const temporary = join(dirname(path), `.takeforge-${process.pid}-${THREAD}.tmp`);
  const file = openSync(temporary, 'wx');
  try {
    try {
      writeAll(file, parts);
      if (like) copyAccess(file, like);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    commit(() => rename(temporary, path));
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Removes the temporary files that killed runs left in a folder, whose `names` the caller may have already. */
export function clearLeftovers(folder: string, names?: readonly string[]): void {
  if (!names && clearedFolders.has(folder)) return;
  clearedFolders.add(folder);
  for (const name of names ?? quietly(() => readdirSync(folder)) ?? []) {
    const pid = Number(LEFTOVER.exec(name)?.[1]);
    const path = join(folder, name);
    if (pid && mayWrite(path)) quietly(() => isAbandoned(pid, statSync(path).mtimeMs) && rmSync(path));
  }
}

/** Process ids are reused, in containers on every run. */
function isAbandoned(pid: number, writtenMs: number): boolean {
  if (pid === process.pid) return writtenMs < STARTED_MS;
  return !isRunning(pid) || Date.now() - writtenMs > ABANDONED_AFTER_MS;
}

/** On Windows a virus scanner or an indexer holds a new file for a moment. */
function rename(from: string, to: string, triesLeft = process.platform === 'win32' ? 20 : 0): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (triesLeft === 0 || !/^(EPERM|EBUSY|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? ''))
      throw error;
    sleep(50);
    rename(from, to, triesLeft - 1);
  }
}

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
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

/** Only an administrator may give a file away, and some network shares have no modes. */
function copyAccess(file: number, { mode, uid, gid }: Stats): void {
  if (uid !== process.getuid?.() || gid !== process.getgid?.()) quietly(() => fchownSync(file, uid, gid));
  quietly(() => fchmodSync(file, mode & 0o7777));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
