import { posix, sep } from 'node:path';
import { sum } from '../../core/math/scalar.js';
import { table, type Block } from '../../core/pipeline/blocks.js';
import type { Counts } from '../../core/pipeline/tool.js';
import type { FileOutcome } from '../../schemas/generated/run.js';

/** With fewer files that count, the run's lines are their own summary. */
const LEAST_FILES = 5;

/** Adds up a run's clips by code and folder. */
export class FolderTable {
  private readonly byCode = new Map<string, Map<string, number>>();
  private files = 0;

  add({ asset, file }: FileOutcome, counts: Counts): void {
    const folder = posix.dirname(asset ?? file.replaceAll(sep, '/'));
    if (Object.keys(counts).length > 0) this.files++;
    for (const [code, count] of Object.entries(counts)) {
      const folders = this.byCode.get(code) ?? new Map<string, number>();
      this.byCode.set(code, folders.set(folder, (folders.get(folder) ?? 0) + count));
    }
  }

  /** The commonest code comes first. */
  describe(): Block[] {
    if (this.files < LEAST_FILES) return [];
    const total = (folders: Map<string, number>): number => sum([...folders.values()]);
    const rows = [...this.byCode]
      .sort(([, a], [, b]) => total(b) - total(a))
      .flatMap(([code, folders]) =>
        [...folders]
          .sort(([, a], [, b]) => b - a)
          .map(([folder, count], at) => [at === 0 ? code : '', folder, `${count}`]),
      );
    return table(['Code', 'Folder', 'Clips'], rows, 2);
  }
}
