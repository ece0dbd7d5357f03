import { existsSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { TakeForgeError } from '../../../core/errors.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { ReviewApplyReply } from '../../../schemas/generated/review-apply-reply.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import type { ListedTake } from '../../../schemas/generated/review-listing.js';
import { failureOf } from '../../failure.js';
import { changesOf, requireClips, takesOf, type Asset, type AssetTake } from '../../files/asset.js';
import { findInputs, isFolder, outputPath, type Input } from '../../files/inputs.js';
import { READABLE_EXTENSIONS } from '../../files/paths.js';
import { fingerprintOf } from '../../files/read-bytes.js';
import { readAsset } from '../../files/read.js';
import { trimUndoStore } from '../../files/undo-store.js';
import { writeCopy, writeInPlace } from '../../files/write.js';
import type { Model, Subject } from '../shared/messages.js';
import { runRepair } from '../shared/repair.js';
import { Listing } from './listing.js';
import { modelOf } from './model.js';
import { changedSincePreview, notListed, type Review } from './review.js';
import { SUFFIXES } from './suffixes.js';
import { faultsOf } from './triage.js';

/** A file or a folder under review. The page names sources by id alone, so it reaches no other file. */
export class FileReview implements Review {
  readonly listing: Listing;
  private readonly folder: string;
  private readonly inputs = new Map<string, Input>();
  /** Beside a single file, only the copies that this review wrote are listed. */
  private readonly copies: string[] = [];
  /** The state in which each source was last queued for checking. */
  private readonly seen = new Map<string, string>();
  private queue: string[] = [];
  private isScanning = false;
  /** The page asks for one take of a file after another. */
  private recent?: Asset;

  constructor(
    private readonly path: string,
    private readonly map?: BoneMap,
  ) {
    this.folder = resolve(isFolder(path) ? path : dirname(path));
    this.listing = new Listing({ title: basename(resolve(path)) || path, host: 'files' });
  }

  refresh(): void {
    const paths = [resolve(this.path), ...this.copies].filter((path) => existsSync(path));
    const found = paths.flatMap((path) => findInputs([path], { extensions: READABLE_EXTENSIONS }));
    const before = [...this.inputs.keys()];
    this.inputs.clear();
    for (const input of found) this.inputs.set(this.idOf(input.path), input);
    for (const id of before.filter((id) => !this.inputs.has(id))) {
      this.seen.delete(id);
      this.listing.remove(id);
    }
    this.checkFirst([...this.inputs.keys()]);
  }

  async subject(source: string, index: number): Promise<Subject> {
    const take = takeAt(await this.read(source), index);
    return { take: { ...take, clip: { ...take.clip, extras: undefined } }, map: this.map };
  }

  async model(source: string): Promise<Model> {
    return modelOf(await this.read(source), this.folder);
  }

  async apply({ source, fingerprint, takes, repair }: ReviewApplyRequest): Promise<ReviewApplyReply> {
    const asset = await this.read(source);
    if (asset.fingerprint !== fingerprint) throw changedSincePreview();
    requireClips(asset);
    const changes = takes
      .map((index) => takeAt(asset, index))
      .flatMap((take) => changesOf(take, runRepair({ take, map: this.map }, repair)));
    if (changes.length === 0) return { changed: 0, warnings: [] };

    let { path } = asset;
    if (repair.tool === 'sync-ik' && asset.gltf) {
      writeInPlace(asset, changes);
      trimUndoStore();
    } else {
      path = unusedCopyPath(path, SUFFIXES[repair.tool]);
      await writeCopy(asset, changes, path);
      this.copies.push(path);
    }
    const written = this.idOf(path);
    this.inputs.set(written, { path });
    this.checkFirst([written]);
    return { changed: changes.length, written, warnings: [] };
  }

  private idOf(path: string): string {
    return relative(this.folder, path).replaceAll(sep, '/') || '.';
  }

  private async read(id: string): Promise<Asset> {
    const input = this.inputs.get(id);
    if (!input) throw notListed(id);
    this.checkFirst([id]);
    if (this.recent?.path !== input.path || this.recent.fingerprint !== stateOf(input.path))
      this.recent = await readAsset(input.path);
    return this.recent;
  }

  /** Puts those of the sources that are new or changed at the head of the queue. */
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
  private async check(id: string, { path, failure }: Input): Promise<void> {
    try {
      if (failure) throw new TakeForgeError(failure.code, failure.message);
      const asset = await readAsset(path);
      const takes = takesIn(asset);
      const isRestPose = asset.clips.length === 0;
      const listed = takes.map(({ clip }): ListedTake => ({ name: clip.name, isRestPose }));
      const source = { id, fingerprint: asset.fingerprint, copyOnly: !asset.gltf, takes: listed };
      for (const take of takes) {
        if (!this.inputs.has(id)) return;
        listed[take.index].faults = faultsOf({ take, map: this.map });
        this.listing.put(source);
        await setImmediate();
      }
    } catch (error) {
      // A missing side file may be back by the next refresh, with no change to this one.
      this.seen.delete(id);
      this.listing.put({ id, fingerprint: '', takes: [], failure: failureOf(error) });
    }
  }
}

/** A file without clips can still be looked at. */
function takesIn(asset: Asset): AssetTake[] {
  return takesOf(asset.clips.length > 0 ? asset : { ...asset, clips: [{ name: 'Rest pose', tracks: [] }] });
}

function takeAt(asset: Asset, index: number): AssetTake {
  const take = takesIn(asset)[index];
  if (!take) throw notListed(`take ${index}`);
  return take;
}

/** The page overwrites no copy: `run_FootLock.glb` is followed by `run_2_FootLock.glb`. */
function unusedCopyPath(path: string, suffix: string): string {
  for (let number = 1; ; number++) {
    const copy = outputPath({ path }, number === 1 ? suffix : `_${number}${suffix}`);
    if (!existsSync(copy)) return copy;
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
