import { createHash } from 'node:crypto';
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { writeAtomically } from './atomic.js';
import { quietly } from './system-errors.js';

/**
 * Version 1 of the store: a folder of plain copies, each named
 * `<milliseconds>-<bytes>-<hash of the path>-<hash of the new content>-<hash of the copy>`.
 * The name is the whole record, so a copy appears with its record in one atomic step.
 */
const VERSION = 'v1';
const RECORD = /^(\d+)-(\d+)-([0-9a-f]{32})-([0-9a-f]{32})-([0-9a-f]{32})$/;
const DEFAULT_CAP_MB = 4096;

export interface UndoCopy {
  readonly file: string;
  readonly time: number;
  readonly bytes: number;
  readonly pathHash: string;
  /** Of what replaced the copy. */
  readonly newHash: string;
  readonly ownHash: string;
}

let bytesSinceTrim = 0;

export function undoFolder(): string {
  const { TAKEFORGE_HOME, LOCALAPPDATA, XDG_STATE_HOME } = process.env;
  const system =
    (process.platform === 'win32' ? LOCALAPPDATA : XDG_STATE_HOME) ||
    (process.platform === 'darwin'
      ? join(homedir(), 'Library', 'Application Support')
      : join(homedir(), '.local', 'state'));
  return join(TAKEFORGE_HOME || join(system, 'takeforge'), 'undo', VERSION);
}

export function hashOf(parts: readonly (Uint8Array | string)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, 32);
}

/** Keeps `old`, the content of the file at the real path `path`, which `next` is about to replace. */
export function keepUndoCopy(path: string, stats: Stats, old: Uint8Array, next: readonly Uint8Array[]): void {
  const folder = undoFolder();
  const copy = join(folder, [Date.now(), old.length, hashOf([path]), hashOf(next), hashOf([old])].join('-'));
  // The old file is about to lose its only name. Giving it another saves writing it a second time.
  const isLinked = stats.nlink === 1 && quietly(() => (linkSync(path, copy), true));
  if (!isLinked) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(copy, [old]);
  }
  if ((bytesSinceTrim += old.length) > capBytes() / 8) trimUndoStore();
}

/** Newest first. */
export function undoCopies(): UndoCopy[] {
  const folder = undoFolder();
  const copies = (quietly(() => readdirSync(folder)) ?? []).flatMap((name): UndoCopy[] => {
    const [, time, bytes, pathHash, newHash, ownHash] = RECORD.exec(name) ?? [];
    if (!time) return [];
    return [
      { file: join(folder, name), time: Number(time), bytes: Number(bytes), pathHash, newHash, ownHash },
    ];
  });
  return copies.sort((a, b) => b.time - a.time);
}

/** The copy's content, or undefined if it has been damaged. */
export function readUndoCopy({ file, ownHash }: UndoCopy): Buffer | undefined {
  const bytes = readFileSync(file);
  return hashOf([bytes]) === ownHash ? bytes : undefined;
}

/** Drops the oldest copies until the store fits its cap, and returns those that stay. The newest always does. */
export function trimUndoStore(): UndoCopy[] {
  bytesSinceTrim = 0;
  let room = capBytes();
  return undoCopies().filter(({ file, bytes }, index) => {
    const stays = (room -= bytes) >= 0 || index === 0;
    if (!stays) rmSync(file, { force: true });
    return stays;
  });
}

/** Trims the store, and says whether what was kept since `time` fills it, so that older copies of that run are gone. */
export function isUndoStoreOutgrown(time: number): boolean {
  const kept = trimUndoStore();
  const [total, largest] = kept.reduce(
    ([sum, most], { bytes }) => [sum + bytes, Math.max(most, bytes)],
    [0, 0],
  );
  return kept.length > 0 && kept.every((copy) => copy.time >= time) && total + largest > capBytes();
}

function capBytes(): number {
  const megabytes = Number(process.env.TAKEFORGE_UNDO_MB);
  return (megabytes > 0 ? megabytes : DEFAULT_CAP_MB) * 2 ** 20;
}
