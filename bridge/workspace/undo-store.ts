import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { writeAtomically } from './atomic.js';
import { hashOf } from './read-bytes.js';
import { quietly } from './system-errors.js';

/**
 * Version 1 of the store is a folder of plain copies, each named
 * `<milliseconds>-<bytes>-<hash of the path>-<hash of the new content>-<hash of the copy>`.
 * The name is the whole record, so a copy appears with its record in one atomic step.
 * An evicted copy leaves an empty file of that name plus `.evicted-<milliseconds>`.
 */
const RECORD = /^((\d+)-(\d+)-([0-9a-f]{32})-([0-9a-f]{32})-([0-9a-f]{32}))(?:\.evicted-(\d+))?$/;
const DEFAULT_CAP_MB = 4096;
/** How long runs and evictions are remembered. */
const MEMORY_MS = 180 * 86_400_000;

export interface UndoCopy {
  /** Its record, by which a run's journal names it. */
  readonly name: string;
  readonly file: string;
  readonly time: number;
  readonly bytes: number;
  readonly pathHash: string;
  /** Of what replaced the copy. */
  readonly newHash: string;
  readonly ownHash: string;
  readonly evictedAt?: number;
}

/** A line of a run's journal, version 1: `runs-v1/<run>`, one JSON object a line. */
export interface JournalEntry {
  /** The real path of the file that was replaced. */
  readonly path: string;
  readonly copy: string;
}

let bytesSinceTrim = 0;

export function undoFolder(): string {
  const { TAKEFORGE_HOME, LOCALAPPDATA, XDG_STATE_HOME } = process.env;
  const system =
    (process.platform === 'win32' ? LOCALAPPDATA : XDG_STATE_HOME) ||
    (process.platform === 'darwin'
      ? join(homedir(), 'Library', 'Application Support')
      : join(homedir(), '.local', 'state'));
  return join(TAKEFORGE_HOME || join(system, 'takeforge'), 'undo', 'v1');
}

/** Names a group of writes that can be undone by itself. Ids sort by time. */
export function newRunId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 6)}`;
}

export function runStartedAt(run: string): number {
  return parseInt(run, 36);
}

/** Keeps `old`, the content of the file at the real path `path`, which `next` is about to replace. */
export function keepUndoCopy(
  run: string,
  path: string,
  stats: Stats,
  old: Uint8Array,
  next: readonly Uint8Array[],
): void {
  const folder = undoFolder();
  const copy = [Date.now(), old.length, hashOf([path]), hashOf(next), hashOf([old])].join('-');
  // The old file is about to lose its only name. Giving it another saves writing it a second time.
  const isLinked = stats.nlink === 1 && quietly(() => (linkSync(path, join(folder, copy)), true));
  if (!isLinked) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(join(folder, copy), [old]);
  }
  const record = (): true => (
    appendFileSync(join(runsFolder(), run), `${JSON.stringify({ path, copy } satisfies JournalEntry)}\n`),
    true
  );
  if (!quietly(record)) {
    mkdirSync(runsFolder(), { recursive: true, mode: 0o700 });
    record();
  }
  if ((bytesSinceTrim += old.length) > capBytes() / 8) trimUndoStore();
}

/** Newest first, those that were evicted included. */
export function listUndoCopies(): UndoCopy[] {
  const folder = undoFolder();
  const copies = (quietly(() => readdirSync(folder)) ?? []).flatMap((entry): UndoCopy[] => {
    const [, name, time, bytes, pathHash, newHash, ownHash, evicted] = RECORD.exec(entry) ?? [];
    if (!name) return [];
    const evictedAt = evicted ? Number(evicted) : undefined;
    return [
      {
        name,
        // Every run lists the whole store, and `join` would be most of that time.
        file: folder + sep + entry,
        time: Number(time),
        bytes: Number(bytes),
        pathHash,
        newHash,
        ownHash,
        evictedAt,
      },
    ];
  });
  return copies.sort((a, b) => b.time - a.time);
}

/** Newest first. */
export function listRuns(): string[] {
  return (quietly(() => readdirSync(runsFolder())) ?? [])
    .filter((name) => /^[0-9a-z]+-[0-9a-z]*$/.test(name))
    .sort()
    .reverse();
}

/** What a run replaced. A killed run may have left half a line. */
export function readJournal(run: string): JournalEntry[] {
  const lines = quietly(() => readFileSync(join(runsFolder(), run), 'utf8').split('\n')) ?? [];
  return lines.flatMap((line) => (line && quietly(() => JSON.parse(line) as JournalEntry)) || []);
}

/** The copy's content, or undefined if it has been damaged. */
export function readUndoCopy({ file, ownHash }: UndoCopy): Buffer | undefined {
  const bytes = readFileSync(file);
  return hashOf([bytes]) === ownHash ? bytes : undefined;
}

/** Evicts the oldest copies until the store fits its cap, and returns all of its records. The newest copy always stays. */
export function trimUndoStore(): UndoCopy[] {
  bytesSinceTrim = 0;
  const now = Date.now();
  for (const run of listRuns())
    if (now - runStartedAt(run) > MEMORY_MS) rmSync(join(runsFolder(), run), { force: true });
  let room = capBytes();
  return listUndoCopies().map((copy, index) => {
    if (copy.evictedAt !== undefined) {
      if (now - copy.evictedAt > MEMORY_MS) rmSync(copy.file, { force: true });
      return copy;
    }
    if ((room -= copy.bytes) >= 0 || index === 0) return copy;
    quietly(() => writeFileSync(`${copy.file}.evicted-${now}`, ''));
    rmSync(copy.file, { force: true });
    return { ...copy, evictedAt: now };
  });
}

function runsFolder(): string {
  return join(dirname(undoFolder()), 'runs-v1');
}

function capBytes(): number {
  const megabytes = Number(process.env.TAKEFORGE_UNDO_MB);
  return (megabytes > 0 ? megabytes : DEFAULT_CAP_MB) * 2 ** 20;
}
