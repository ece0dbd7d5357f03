import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import type { Change } from '../../../core/animation/transaction.js';
import { FieldError, TakeForgeError } from '../../../core/errors.js';
import type { Options, TargetRig } from '../../../core/options.js';
import { runToolOnFile } from '../../../core/pipeline/pipeline.js';
import { createFileContext, requireClips } from '../../../core/pipeline/scene.js';
import type { Tool } from '../../../core/pipeline/tool.js';
import { findTool } from '../../../core/tools/index.js';
import type { ReviewAcceptRequest } from '../../../schemas/generated/review-accept-request.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import { targetFiles, targetRig } from '../../operations/save.js';
import { identify, type Asset } from '../../workspace/asset.js';
import { outputPath } from '../../workspace/output-names.js';
import { newRunId, trimUndoStore } from '../../workspace/undo-store.js';
import { indexUndoCopies, undoFile } from '../../workspace/undo.js';
import { isEditable, notEditable, writeCopy, writeInPlace } from '../../workspace/write-asset.js';
import type { Accepted, Applied, Forecast, Model, ReviewTake } from '../shared/messages.js';
import { findTargetSource, resolveOptions, tryTool } from '../shared/tool-call.js';
import { changeBaseline } from './accepting.js';
import type { FileSources } from './file-sources.js';
import type { NamedTake } from './listed-takes.js';
import type { Listing } from './listing.js';
import { readModel } from './model.js';
import type { OpenFile } from './open-file.js';
import { changedSincePreview, notListed, type Review } from './review.js';

/** Trimming lists the whole undo store, so it waits for a pause in the writes. */
const TRIM_AFTER_MS = 2000;

/** A request with its names looked up. */
interface ResolvedRequest extends OpenFile {
  readonly tool: Tool;
  readonly options: Options;
  readonly chosen: readonly NamedTake[];
  readonly target?: Asset;
}

/** Files under review, written by the command line's own code. */
export class FileReview implements Review {
  readonly listing: Listing;
  /** The writes in place. Each is a run of its own in the undo store, so that an undo takes back no other. */
  private readonly writes: { readonly path: string; readonly run: string }[] = [];
  private readonly trimming = setTimeout(
    () => this.writes.length > 0 && trimUndoStore(),
    TRIM_AFTER_MS,
  ).unref();

  constructor(private readonly sources: FileSources) {
    this.listing = sources.listing;
  }

  refresh(): Promise<void> {
    return this.sources.refresh();
  }

  setUnit(source: string, cmPerUnit?: number): void {
    this.sources.setUnit(source, cmPerUnit);
  }

  async take(source: string, id: string): Promise<ReviewTake> {
    return findTake(await this.sources.open(source), id);
  }

  /** The page needs only the names of the target's clips. */
  async target(source: string): Promise<TargetRig> {
    const rig = toTargetRig((await this.sources.open(source)).asset);
    return { ...rig, clips: rig.clips.map(({ name }) => ({ name, tracks: [] })) };
  }

  async model(source: string): Promise<Model> {
    return readModel((await this.sources.open(source)).asset, this.sources.folder);
  }

  async forecast(request: ReviewApplyRequest): Promise<Forecast[]> {
    const { tool, options, chosen } = await this.prepare(request);
    const forecasts: Forecast[] = [];
    for (const take of chosen) {
      try {
        forecasts.push((await tryTool(tool, take, options)).forecast);
      } catch (error) {
        if (!(error instanceof TakeForgeError)) throw error;
        forecasts.push({ isChanged: false, status: error.message });
      }
    }
    return forecasts;
  }

  async apply(request: ReviewApplyRequest): Promise<Applied> {
    const resolved = await this.prepare(request);
    const { tool, asset, target } = resolved;
    const changes = await makeChanges(resolved);
    if (changes.length === 0 || tool.output.mode === 'none') return { changed: 0, warnings: [] };
    const changed = countChanged(changes, resolved.chosen);
    const run = newRunId();

    if (tool.output.mode === 'in-place' && isEditable(asset)) {
      const warnings = await writeInPlace(asset, changes, { run });
      this.trimming.refresh();
      const write = this.writes.push({ path: asset.path, run }) - 1;
      return { changed, written: this.sources.noteWritten(asset.path), write, warnings };
    }

    if (asset.format === 'uasset' && !target) throw notEditable(asset);
    const [warnings, written] = [new Array<string>(), new Array<string>()];
    for (const { path, changes: own, layout } of nameCopies(resolved, tool.output.suffix, changes)) {
      warnings.push(...(await writeCopy(target ?? asset, own, path, { ...layout, run, reads: asset.files })));
      written.push(this.sources.noteWritten(path));
    }
    return { changed, written: written[0], warnings };
  }

  undo(write: number): void {
    const { path, run } = this.writes[write] ?? {};
    try {
      if (path === undefined || !undoFile(path, indexUndoCopies(run)))
        throw new TakeForgeError('no-undo', 'that write has been undone already, or its undo copy is gone.');
    } finally {
      // A refusal means that another has written the file, and the page should see that too.
      if (path !== undefined && existsSync(path)) this.sources.noteWritten(path);
    }
  }

  async accept(request: ReviewAcceptRequest): Promise<Accepted> {
    const file = await this.sources.open(request.source);
    const take = findTake(file, request.take);
    const accepted = await changeBaseline(request, take, file.asset.path, this.sources.folder);
    await this.sources.open(request.source);
    return accepted;
  }

  private async prepare({
    source,
    fingerprint,
    takes,
    tool: id,
    options,
  }: ReviewApplyRequest): Promise<ResolvedRequest> {
    const tool = findTool(id);
    const targetSource = findTargetSource(tool, options);
    const target = targetSource === undefined ? undefined : (await this.sources.open(targetSource)).asset;
    const file = await this.sources.open(source);
    if (file.asset.fingerprint !== fingerprint) throw changedSincePreview();
    requireClips(file.asset);
    const chosen = takes.map((take) => findTake(file, take));
    if (chosen.length === 0) throw new FieldError(['takes'], 'must name a take');
    return {
      ...file,
      tool,
      target,
      options: resolveOptions(tool, options, chosen[0], target && toTargetRig(target)),
      chosen,
    };
  }
}

function findTake({ takes }: OpenFile, id: string): NamedTake {
  const take = takes.find((each) => each.id === id);
  if (!take) throw notListed('that take');
  return take;
}

/** How the new clips are keyed depends on the format of the copy, which is the target's own where that can be written. */
function toTargetRig(target: Asset): TargetRig {
  return targetRig(target, outputPath(target, { suffix: '' }), {});
}

async function makeChanges({
  tool,
  options: given,
  asset,
  chosen,
}: ResolvedRequest): Promise<readonly Change[]> {
  const code = await tool.load();
  const { file: whole, options } = createFileContext(
    tool,
    asset,
    {
      settings: asset.settings,
      name: parse(asset.path).name,
      origin: () => identify(asset),
      isEditable: isEditable(asset),
      command: () => undefined,
    },
    given,
  );
  const takes = chosen.map(({ clip }) => whole.select()[clip]);
  const { changes } = runToolOnFile(code, { ...whole, takes, select: () => takes }, options);
  // Every clip of the file gains the new bones, so every clip needs their keys.
  const needsAllClips = takes.length < whole.takes.length && changes.some(({ kind }) => kind === 'add-bones');
  return needsAllClips ? runToolOnFile(code, whole, options).changes : changes;
}

function countChanged(changes: readonly Change[], chosen: readonly NamedTake[]): number {
  const added = changes.filter(({ kind }) => kind === 'add-clip').length;
  const isChanged = ({ clip }: NamedTake): boolean =>
    changes.some(
      (change) => change.kind === 'add-bones' || (change.kind !== 'add-clip' && change.clip === clip),
    );
  return added || chosen.filter(isChanged).length;
}

/** The page overwrites no copy: `run_FootLock.glb` is followed by `run_2_FootLock.glb`. */
function nameCopies(
  { asset, target }: ResolvedRequest,
  suffix: string,
  changes: readonly Change[],
): ReturnType<typeof targetFiles> {
  for (let number = 1; ; number++) {
    const output = resolve(
      outputPath(asset, { suffix, target: target?.path }, number === 1 ? '' : `_${number}`),
    );
    const files = target ? targetFiles(target, output, changes, {}) : [{ path: output, changes, layout: {} }];
    if (!files.some(({ path }) => existsSync(path))) return files;
  }
}
