import { existsSync } from 'node:fs';
import { TakeForgeError } from '../../../core/errors.js';
import type { ReviewApplyReply } from '../../../schemas/generated/review-apply-reply.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import { toChanges } from '../../../core/animation/revision.js';
import { requireClips } from '../../../core/pipeline/scene.js';
import { outputPath } from '../../workspace/output-names.js';
import { newRunId, trimUndoStore } from '../../workspace/undo-store.js';
import { indexUndoCopies, undoFile } from '../../workspace/undo.js';
import { isEditable, writeCopy, writeInPlace } from '../../workspace/write-asset.js';
import type { Model, Subject } from '../shared/messages.js';
import { runRepair } from '../shared/repair.js';
import type { FileSources, OpenFile } from './file-sources.js';
import type { Listing } from './listing.js';
import { modelOf } from './model.js';
import { changedSincePreview, notListed, type Review } from './review.js';
import { SUFFIXES } from './suffixes.js';

/** Trimming lists the whole undo store, so it waits for a pause in the writes. */
const TRIM_AFTER_MS = 2000;

/** A file or a folder under review, written as the command line writes it. */
export class FileReview implements Review {
  readonly listing: Listing;
  /** The sources whose last write in place was this review's, and can be taken back. */
  private readonly undoable = new Set<string>();
  private readonly trimming = setTimeout(
    () => this.undoable.size > 0 && trimUndoStore(),
    TRIM_AFTER_MS,
  ).unref();

  constructor(private readonly sources: FileSources) {
    this.listing = sources.listing;
  }

  refresh(): void {
    this.sources.refresh();
  }

  async subject(source: string, index: number): Promise<Subject> {
    return subjectAt(await this.sources.open(source), index);
  }

  async model(source: string): Promise<Model> {
    return modelOf((await this.sources.open(source)).asset, this.sources.folder);
  }

  async apply({ source, fingerprint, takes, repair }: ReviewApplyRequest): Promise<ReviewApplyReply> {
    const file = await this.sources.open(source);
    const { asset } = file;
    if (asset.fingerprint !== fingerprint) throw changedSincePreview();
    requireClips(asset);
    const changes = takes.flatMap((index) => {
      const subject = subjectAt(file, index);
      return toChanges(index, runRepair(subject, repair).edits);
    });
    if (changes.length === 0) return { changed: 0, warnings: [] };

    const isInPlace = repair.tool === 'sync-ik' && isEditable(asset);
    const path = isInPlace ? asset.path : unusedCopyPath(asset.path, SUFFIXES[repair.tool]);
    if (isInPlace) {
      await writeInPlace(asset, changes, { run: newRunId() });
      this.undoable.add(source);
      this.trimming.refresh();
    } else await writeCopy(asset, changes, path, { run: newRunId() });
    return { changed: changes.length, written: this.sources.noteWritten(path), warnings: [] };
  }

  async undo(source: string): Promise<void> {
    const { path } = (await this.sources.open(source)).asset;
    if (!this.undoable.has(source))
      throw new TakeForgeError('no-undo', 'this page has made no change to it that can be undone.');
    undoFile(path, indexUndoCopies());
    this.undoable.delete(source);
    this.sources.noteWritten(path);
  }
}

function subjectAt({ subjects }: OpenFile, index: number): Subject {
  if (!subjects[index]) throw notListed(`take ${index}`);
  return subjects[index];
}

/** The page overwrites no copy: `run_FootLock.glb` is followed by `run_2_FootLock.glb`. */
function unusedCopyPath(path: string, suffix: string): string {
  for (let number = 1; ; number++) {
    const copy = outputPath({ path }, { suffix }, number === 1 ? '' : `_${number}`);
    if (!existsSync(copy)) return copy;
  }
}
