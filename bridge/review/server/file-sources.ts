import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { TakeForgeError } from '../../../core/errors.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { ListedSource, ListedTake } from '../../../schemas/generated/review-listing.js';
import { toFailure } from '../../failure.js';
import type { Asset } from '../../workspace/asset.js';
import { findInputs, isFolder, type Input } from '../../workspace/inputs.js';
import { isInside } from '../../workspace/paths.js';
import { currentFingerprint, type ReadFile } from '../../workspace/read-bytes.js';
import { isCurrent } from '../../workspace/read.js';
import { isEditable } from '../../workspace/write-asset.js';
import { summariseFaults } from './listed-takes.js';
import { Listing } from './listing.js';
import { hasMesh } from './model.js';
import { findSettingsFingerprint, openFile, type OpenFile } from './open-file.js';
import { notListed } from './review.js';

/** A source, its target and the one before. */
const MOST_OPEN = 3;

/** The files of a review, checked in the background. The page names them by id alone, so it reaches no other. */
export class FileSources {
  readonly listing: Listing;
  readonly folder: string;
  private readonly inputs = new Map<string, Input>();
  /** The copies that this review wrote, which are listed even beside a single file. */
  private readonly copies = new Set<string>();
  /** For each source, its file and side buffers as they were when it was last queued or checked. */
  private readonly seen = new Map<string, readonly Omit<ReadFile, 'bytes'>[]>();
  /** For each source, the fingerprint of its takeforge.json and its entries in the baseline. */
  private readonly projects = new Map<string, string>();
  /** The centimetres per unit that the user has stated. */
  private readonly units = new Map<string, number>();
  /** The page asks for one take of a file after another. The least recently used is first. */
  private readonly opened = new Map<string, OpenFile>();
  private queue: string[] = [];
  private isScanning = false;

  constructor(
    private readonly path: string,
    private readonly map?: BoneMap,
  ) {
    this.folder = resolve(isFolder(path) ? path : dirname(path));
    this.listing = new Listing({ title: basename(resolve(path)) || path, host: 'files' });
  }

  async refresh(): Promise<void> {
    const before = [...this.inputs.keys()];
    this.inputs.clear();
    for (const path of [resolve(this.path), ...this.copies].filter((path) => existsSync(path))) {
      for (const input of findInputs([{ path }])) this.inputs.set(this.toId(input.path), input);
    }
    for (const id of before.filter((id) => !this.inputs.has(id))) {
      this.seen.delete(id);
      this.listing.remove(id);
    }
    await this.noticeProjects();
    this.checkFirst([...this.inputs.keys()]);
  }

  /** The file as it is now. If it has changed, the listing will follow. */
  async open(id: string): Promise<OpenFile> {
    await this.noticeProjects(id);
    if (!this.inputs.has(id)) throw notListed(id);
    this.checkFirst([id]);
    const kept = this.opened.get(id);
    this.opened.delete(id);
    const file = kept && isCurrent(kept.asset) ? kept : await this.read(id);
    this.opened.set(id, file);
    for (const old of [...this.opened.keys()].slice(0, -MOST_OPEN)) this.opened.delete(old);
    return file;
  }

  setUnit(id: string, cmPerUnit?: number): void {
    if (!this.listing.get(id)?.unit) throw new TakeForgeError('usage', 'this file states its own unit.');
    if (cmPerUnit === undefined) this.units.delete(id);
    else this.units.set(id, cmPerUnit);
    this.forget(id);
    this.checkFirst([id]);
  }

  /** Lists and checks a file that was just written, and returns its id. */
  noteWritten(path: string): string {
    const id = this.toId(path);
    if (!this.inputs.has(id)) this.copies.add(path);
    this.inputs.set(id, { path });
    this.checkFirst([id]);
    return id;
  }

  private toId(path: string): string {
    return (isInside(this.folder, path) ? relative(this.folder, path) : path).replaceAll(sep, '/') || '.';
  }

  private read(id: string): Promise<OpenFile> {
    return openFile(this.inputs.get(id)!, { map: this.map, cmPerUnit: this.units.get(id) });
  }

  /** Forgets what is known of each file, or of `only` one, whose settings have changed. */
  private async noticeProjects(only?: string): Promise<void> {
    const byFolder = new Map<string, (file: string) => string>();
    for (const [id, { path }] of [...this.inputs].filter(([id]) => only === undefined || id === only)) {
      if (!byFolder.has(dirname(path))) byFolder.set(dirname(path), await findSettingsFingerprint(path));
      const project = byFolder.get(dirname(path))!(path);
      if ((this.projects.get(id) ?? project) !== project) this.forget(id);
      this.projects.set(id, project);
    }
  }

  private forget(id: string): void {
    this.opened.delete(id);
    this.seen.delete(id);
  }

  /** Puts those of the files that are new or changed at the head of the queue. */
  private checkFirst(ids: readonly string[]): void {
    const changed = new Set<string>();
    for (const id of ids) {
      const before = this.seen.get(id);
      const paths = before?.map(({ path }) => path) ?? [this.inputs.get(id)!.path];
      const now = paths.map((path) => ({ path, fingerprint: currentFingerprint(path) ?? '' }));
      if (now.some(({ fingerprint }, at) => fingerprint !== before?.[at].fingerprint)) changed.add(id);
      this.seen.set(id, now);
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
      if (this.inputs.has(id)) await this.check(id).catch((error) => this.listFailure(id, error));
    }
    this.listing.setPending(0);
    this.isScanning = false;
  }

  /** The page's own requests get a turn after each take. */
  private async check(id: string): Promise<void> {
    const { asset, takes } = await this.read(id);
    this.seen.set(
      id,
      asset.files.map(({ path, fingerprint }) => ({ path, fingerprint })),
    );
    if (takes.length === 0) this.listing.remove(id);
    // A take keeps its old faults until its turn, so that its row moves once and not twice.
    const oldFaults = new Map(this.listing.get(id)?.takes.map((take) => [take.id, take.faults]));
    const listed = takes.map(({ id, name, isRestPose }): ListedTake => ({
      id,
      name,
      isRestPose,
      faults: oldFaults.get(id),
    }));
    for (const [at, take] of takes.entries()) {
      if (!this.inputs.has(id)) return;
      listed[at].faults = summariseFaults(take);
      this.listing.put({ ...this.describe(id, asset), takes: listed });
      await setImmediate();
    }
  }

  private describe(id: string, asset: Asset): Omit<ListedSource, 'takes'> {
    const { fingerprint, assetPath, format } = asset;
    return {
      id,
      fingerprint,
      assetPath,
      access: isEditable(asset) ? 'edit' : format === 'uasset' ? 'read' : 'copy',
      hasMesh: hasMesh(asset),
      unit:
        format !== 'bvh' ? undefined : this.units.has(id) || asset.settings?.cmPerUnit ? 'stated' : 'guessed',
    };
  }

  private listFailure(id: string, error: unknown): void {
    const failure = toFailure(error);
    if (failure.code === 'not-a-clip' && this.inputs.get(id)?.isFound) return this.listing.remove(id);
    // A missing side file may be back by the next refresh, with no change to this one.
    this.seen.delete(id);
    this.listing.put({ id, fingerprint: '', access: 'read', takes: [], failure });
  }
}
