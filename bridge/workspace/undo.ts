import { rmSync } from 'node:fs';
import { TakeForgeError } from '../../core/errors.js';
import { groupBy } from '../../core/group-by.js';
import { counted, shortList } from '../../core/words.js';
import { commonFolder, realPathOf } from './paths.js';
import { hashOf, readBytes } from './read-bytes.js';
import {
  listUndoCopies,
  readJournal,
  readUndoCopy,
  runStartedAt,
  trimUndoStore,
  type JournalEntry,
  type UndoCopy,
} from './undo-store.js';
import { writeFile } from './write.js';

/** Undo copies by the hash of their path, so that a folder does not list the store once for each file. */
export type UndoIndex = ReadonlyMap<string, readonly UndoCopy[]>;

/** The store as it stands now, or only what one run put in it. */
export function indexUndoCopies(run?: string): UndoIndex {
  const own = run === undefined ? undefined : new Set(readJournal(run).map(({ copy }) => copy));
  const copies = listUndoCopies().filter(({ name }) => own?.has(name) ?? true);
  return groupBy(copies, ({ pathHash }) => pathHash);
}

/** Takes back the last write to a file. Called again, it takes back the one before. False if there was none. */
export function undoFile(path: string, index: UndoIndex, { dryRun = false } = {}): boolean {
  const copies = index.get(hashOf([realPathOf(path)])) ?? [];
  if (copies.length === 0) return false;
  const current = readBytes(path);
  const hash = hashOf([current.bytes]);
  const matching = copies.filter(({ newHash }) => newHash === hash);
  if (matching.length === 0) {
    const changedSince = copies.find(({ ownHash }) => ownHash !== hash);
    if (!changedSince) return false;
    const wayOut = changedSince.evictedAt
      ? 'Its undo copy has been evicted too.'
      : `To go back anyway, copy ${changedSince.file} over it.`;
    throw new TakeForgeError(
      'changed-since',
      `it has changed since TakeForge wrote it, and an undo would lose that. ${wayOut}`,
    );
  }
  const kept = matching.filter(({ evictedAt }) => evictedAt === undefined);
  if (kept.length === 0) {
    throw new TakeForgeError(
      'evicted',
      'its undo copy was evicted to keep the store under its cap (TAKEFORGE_UNDO_MB). Restore it from source control.',
    );
  }
  // Two runs at once can each leave a copy of the same state.
  const original = kept.reduce<Buffer | undefined>((found, copy) => found ?? readUndoCopy(copy), undefined);
  if (!original)
    throw new TakeForgeError(
      'no-undo',
      `its undo copy ${kept[0].file} is damaged. Restore it from source control.`,
    );
  writeFile(path, [original], { force: true, reads: [current], run: false, dryRun });
  const restoredHash = hashOf([original]);
  if (!dryRun)
    for (const { file, ownHash } of matching) if (ownHash === restoredHash) rmSync(file, { force: true });
  return true;
}

/** Ends a run that may have written: trims the store, and says what can and cannot be undone. */
export function closeRun(run: string): { replaced?: { mark: string; path: string }; warnings: string[] } {
  const journal = readJournal(run);
  if (journal.length === 0) return { warnings: [] };
  const evicted = new Set(
    trimUndoStore().flatMap(({ name, evictedAt = 0 }) => (evictedAt >= runStartedAt(run) ? name : [])),
  );
  const own = journal.filter(({ copy }) => evicted.has(copy)).map(({ path }) => path);
  const listed = shortList(own, 5);
  const losses = [
    own.length > 0 && `${counted(own.length, 'file')} of this run (${listed})`,
    evicted.size > own.length && `${counted(evicted.size - own.length, 'write')} of earlier runs`,
  ].filter(Boolean);
  const warning = `The undo store is full, so it evicted the undo copies of ${losses.join(' and ')}. TAKEFORGE_UNDO_MB raises its cap.`;
  const path = journal.map((entry) => entry.path).reduce(commonFolder);
  return { replaced: { mark: markRun(journal), path }, warnings: losses.length > 0 ? [warning] : [] };
}

/** What a user names a run by. It comes from the contents alone, so that the same work prints the same report. */
export function markRun(journal: readonly JournalEntry[]): string {
  return hashOf(journal.map(({ copy }) => copy.split('-').slice(-2).join()).sort()).slice(0, 8);
}
