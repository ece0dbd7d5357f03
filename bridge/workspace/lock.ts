import { closeSync, mkdirSync, openSync, rmSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from './atomic.js';
import { hashOf } from './read-bytes.js';
import { quietly } from './system-errors.js';
import { undoFolder } from './undo-store.js';

/** A lock is held for a check, an undo copy and a rename. One that is older than this was left by a killed run. */
const ABANDONED_AFTER_MS = 3000;

/**
 * Keeps this user's other runs from replacing the file between a check and the rename that follows it. Locks lie in
 * the undo store, so that a killed run leaves none among the assets. Where none can be made, the check stands alone.
 */
export function withLock(path: string, action: () => void): void {
  const lock = join(undoFolder(), `${hashOf([path.toLowerCase()])}.lock`);
  const isHeld = acquire(lock);
  try {
    action();
  } finally {
    if (isHeld) quietly(() => unlinkSync(lock));
  }
}

function acquire(lock: string): boolean {
  for (let hasFolder = false; ;) {
    try {
      closeSync(openSync(lock, 'wx'));
      return true;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EEXIST') {
        const age = Date.now() - (quietly(() => statSync(lock).mtimeMs) ?? Date.now());
        if (Math.abs(age) <= ABANDONED_AFTER_MS) sleep(2);
        else if (!quietly(() => (rmSync(lock, { force: true }), true))) return false;
      } else if (code !== 'ENOENT' || hasFolder) return false;
      else hasFolder = (quietly(() => mkdirSync(undoFolder(), { recursive: true, mode: 0o700 })), true);
    }
  }
}
