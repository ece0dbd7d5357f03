import { realpathSync, rmSync } from 'node:fs';
import { TakeForgeError } from '../../core/errors.js';
import type { UndoResult } from '../../schemas/generated/undo-run.js';
import { GLTF_EXTENSIONS } from '../workspace/paths.js';
import { readBytes } from '../workspace/read-bytes.js';
import { hashOf, readUndoCopy, undoCopies, undoFolder, type UndoCopy } from '../workspace/undo-store.js';
import { replaceFile } from '../workspace/write.js';
import type { Operation } from './operation.js';

/** The store as it stood when the run began, by path, so that a folder does not list it once for each file. */
export interface UndoOptions {
  readonly copies: ReadonlyMap<string, readonly UndoCopy[]>;
}

export function currentUndoOptions(): UndoOptions {
  const copies = new Map<string, UndoCopy[]>();
  for (const copy of undoCopies()) copies.set(copy.pathHash, [...(copies.get(copy.pathHash) ?? []), copy]);
  return { copies };
}

/** Takes back the last write to a file. Run again, it takes back the one before. */
export const undoOperation: Operation<UndoOptions, UndoResult> = {
  name: 'undo',
  filter: () => ({ extensions: GLTF_EXTENSIONS, clearsLeftovers: true }),
  count: (result) => ({ restored: result?.restored ? 1 : 0 }),

  async run({ path, mirror }, options) {
    const current = readBytes(path);
    const hash = hashOf([current.bytes]);
    const copies = options.copies.get(hashOf([realpathSync.native(path)])) ?? [];
    const matching = copies.filter(({ newHash }) => newHash === hash);
    if (matching.length === 0) {
      const changedSince = copies.find(({ ownHash }) => ownHash !== hash);
      if (changedSince) {
        throw new TakeForgeError(
          'changed-since',
          `it has changed since TakeForge wrote it, and an undo would lose that. To go back anyway, copy ${changedSince.file} over it.`,
        );
      }
      // Most folders hold files that no run had to change.
      if (mirror !== undefined) return { restored: false };
      throw new TakeForgeError(
        'no-undo',
        `there is nothing to undo: ${undoFolder()} holds no earlier state of this path.`,
      );
    }
    // Two runs at once can each leave a copy of the same state.
    const original = matching.reduce<Buffer | undefined>(
      (found, copy) => found ?? readUndoCopy(copy),
      undefined,
    );
    if (!original)
      throw new TakeForgeError(
        'no-undo',
        `its undo copy ${matching[0].file} is damaged. Restore it from source control.`,
      );
    replaceFile(path, current, [original], { keepUndo: false });
    const restoredHash = hashOf([original]);
    for (const { file, ownHash } of matching) if (ownHash === restoredHash) rmSync(file, { force: true });
    return { restored: true };
  },
};
