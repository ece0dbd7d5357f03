import { existsSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { TakeForgeError } from '../../../core/errors.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { ListedTake } from '../../../schemas/generated/review-listing.js';
import { toFailure } from '../../failure.js';
import type { Asset } from '../../workspace/asset.js';
import { findInputs, isFolder, type Input } from '../../workspace/inputs.js';
import { isEditable } from '../../workspace/write-asset.js';
import { fingerprintOf } from '../../workspace/read-bytes.js';
import { readAsset } from '../../workspace/read.js';
import type { Subject } from '../shared/messages.js';
import { Listing } from './listing.js';
import { notListed } from './review.js';
import { subjectsOf } from './subjects.js';
import { faultsOf } from './triage.js';

export interface OpenFile {
  readonly asset: Asset;
  readonly subjects: readonly Subject[];
}

/** The files of a review, checked in the background. The page names them by id alone, so it reaches no other. */
export class FileSources {
  readonly listing: Listing;
  readonly folder: string;
  private readonly inputs = new Map<string, Input>();
  /** Beside a single file, only the copies that this review wrote are listed. */
  private readonly copies = new Set<string>();
  /** The state in which each file was last queued. */
  private readonly seen = new Map<string, string>();
  private queue: string[] = [];
  private isScanning = false;
  /** The page asks for one take of a file after another. */
  private recent?: OpenFile;

  constructor(
    private readonly path: string,
    private readonly map?: BoneMap,
  ) {
    this.folder = resolve(isFolder(path) ? path : dirname(path));
    this.listing = new Listing({ title: basename(resolve(path)) || path, host: 'files' });
  }

  refresh(): void {
    const paths = [resolve(this.path), ...this.copies].filter((path) => existsSync(path));
    const before = [...this.inputs.keys()];
    this.inputs.clear();
    for (const path of paths) {
      for (const input of findInputs([{ path }])) this.inputs.set(this.idOf(input.path), input);
    }
    for (const id of before.filter((id) => !this.inputs.has(id))) {
      this.seen.delete(id);
      this.listing.remove(id);
    }
    this.checkFirst([...this.inputs.keys()]);
  }

  /** The file as it is now. If that is news, the listing will follow. */
  async open(id: string): Promise<OpenFile> {
    const input = this.inputs.get(id);
    if (!input) throw notListed(id);
    this.checkFirst([id]);
    const { recent } = this;
    if (recent?.asset.path === input.path && recent.asset.fingerprint === stateOf(input.path)) return recent;
    return (this.recent = await this.read(input));
  }

  /** Lists and checks a file that was just written, and returns its id. */
  noteWritten(path: string): string {
    const id = this.idOf(path);
    if (!this.inputs.has(id)) this.copies.add(path);
    this.inputs.set(id, { path });
    this.checkFirst([id]);
    return id;
  }

  private idOf(path: string): string {
    return relative(this.folder, path).replaceAll(sep, '/') || '.';
  }

  private async read({ path, failure }: Input): Promise<OpenFile> {
    if (failure) throw new TakeForgeError(failure.code, failure.message);
    const asset = await readAsset(path);
    return { asset, subjects: subjectsOf(asset, this.map) };
  }

  /** Puts those of the files that are new or changed at the head of the queue. */
  private checkFirst(ids: readonly string[]): void {
    const changed = new Set<string>();
    for (const id of ids) {
      const state = stateOf(this.inputs.get(id)!.path);
      if (this.seen.get(id) !== state) changed.add(id);
      this.seen.set(id, state);
    }
    if (changed.size === 0) return;
    this.queue = [...changed, ...this.queue.filter((id) => !changed.has(id))];
    if (!this.isScanning) void this.scan();
  }

  private async scan(): Promise<void> {
    this.isScanning = true;
    while (this.queue.length > 0) {
      this.listing.setPending(this.queue.length);
      await setImmediate();
      const id = this.queue.shift()!;
      if (this.inputs.has(id)) await this.check(id, this.inputs.get(id)!);
    }
    this.listing.setPending(0);
    this.isScanning = false;
  }

  /** The page's own requests get a turn after each take. */
  private async check(id: string, input: Input): Promise<void> {
    try {
      const { asset, subjects } = await this.read(input);
      // A take keeps its old faults until its turn, so that its row moves once and not twice.
      const old = this.listing.get(id)?.takes ?? [];
      const takes = subjects.map(({ take: { clip }, isRestPose }, index): ListedTake => {
        return {
          name: clip.name,
          isRestPose,
          faults: old[index]?.name === clip.name ? old[index].faults : undefined,
        };
      });
      for (const [index, subject] of subjects.entries()) {
        if (!this.inputs.has(id)) return;
        takes[index].faults = faultsOf(subject);
        this.listing.put({ id, fingerprint: asset.fingerprint, copyOnly: !isEditable(asset), takes });
        await setImmediate();
      }
    } catch (error) {
      // A missing side file may be back by the next refresh, with no change to this one.
      this.seen.delete(id);
      this.listing.put({ id, fingerprint: '', takes: [], failure: toFailure(error) });
    }
  }
}

/** Reading a file that has no state will give the cause. */
function stateOf(path: string): string {
  try {
    return fingerprintOf(statSync(path));
  } catch {
    return '';
  }
}
