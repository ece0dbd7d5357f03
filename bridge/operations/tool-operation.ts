import { existsSync } from 'node:fs';
import { parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Change } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import { camelCase } from '../../core/names.js';
import type { Options, TargetRig } from '../../core/options.js';
import { runToolOnFile } from '../../core/pipeline/pipeline.js';
import { createFileContext } from '../../core/pipeline/scene.js';
import {
  statusOf,
  targetOption,
  type AnyToolCode,
  type ClipReports,
  type Counts,
  type FileContext,
  type Tool,
} from '../../core/pipeline/tool.js';
import { findTool } from '../../core/tools/index.js';
import { formatByName } from '../formats/index.js';
import { identify, type Asset } from '../workspace/asset.js';
import { nameClipFiles } from '../workspace/output-names.js';
import { realPathOf } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { naming } from '../workspace/system-errors.js';
import { isEditable, notEditable, writeCopy, writeInPlace } from '../workspace/write-asset.js';
import { FILE_TOOLS, type FileOptions } from './arguments.js';
import { repairCommand } from './command-line.js';
import type { FileResult, Job, Operation, Skipped } from './operation.js';

/** One call of a tool on files. It is plain data, so that threads can share it. */
export interface ToolCall {
  readonly tool: string;
  /** Checked, and with each document as its path. */
  readonly args: Options & FileOptions;
  /** The documents themselves, by option. */
  readonly documents: Options;
  readonly run: string;
}

export type ToolResult = ClipReports<object> & FileResult;

export interface ToolOperation extends Operation<ToolResult> {
  readonly code: AnyToolCode;
  /** Reads a file, and gives what the tool's code takes. */
  open(job: Job): Promise<{ asset: Asset; file: FileContext; options: Options }>;
}

/** Any tool on one file: read, run, write. It reads the target, if the tool has one, and refuses a bad one. */
export async function toolOperation(call: ToolCall, signal?: AbortSignal): Promise<ToolOperation> {
  const { args, documents } = call;
  const tool = findTool(call.tool, FILE_TOOLS);
  const code = await tool.load();
  const rigOption = targetOption(tool);
  const own = Object.fromEntries(
    Object.keys(tool.options).flatMap((name) => (args[name] === undefined ? [] : [[name, args[name]]])),
  );
  const target =
    rigOption &&
    (await naming(args[rigOption] as string, async () => {
      const asset = await readAsset(args[rigOption] as string);
      code.checkTarget?.({ ...own, ...documents, [rigOption]: asset });
      return asset;
    }));

  const open: ToolOperation['open'] = async ({ path, isFound, output }) => {
    const asset = await readAsset(path, { skeletons: !isFound });
    const file = createFileContext(asset, {
      name: parse(path).name,
      chosenClip: args.clip,
      origin: () => identify(asset),
      isEditable: isEditable(asset),
      command: (id, options) => repairCommand(findTool(id), asset, { ...args, clip: undefined }, options),
    });
    const options = {
      ...own,
      ...documents,
      ...(target && { [rigOption]: targetRig(target, output!, args) }),
    };
    return { asset, file, options };
  };

  const runOnce = async (job: Job): Promise<ToolResult> => {
    const { asset, file, options } = await open(job);
    const { result, changes } = runToolOnFile(code, file, options);
    if (signal) await refuseIfCancelled(signal);
    const saved = await save(tool, call, job, asset, target || undefined, changes);
    const fileNotes = [...new Set([...(asset.notes ?? []), ...(saved.fileNotes ?? [])])];
    const editorRepairs = asset.assetPath ? (code.repairsNeeded?.(result) ?? saved.editorRepairs ?? []) : [];
    return {
      ...(asset.assetPath && { asset: asset.assetPath }),
      ...(saved.output !== undefined && { output: saved.output }),
      ...(saved.outputs && { outputs: saved.outputs }),
      ...result,
      ...(fileNotes.length > 0 && { fileNotes }),
      ...(editorRepairs.length > 0 && { editorRepairs }),
    };
  };

  return {
    name: tool.id,
    code,
    shared: call,
    open,
    async run(job): Promise<ToolResult | Skipped> {
      if (target && job.mirror !== undefined && realPathOf(job.path) === realPathOf(target.path))
        return { clips: [], fileNotes: ['It is the target, so it was not taken as a source.'] };
      try {
        return await runOnce(job);
      } catch (error) {
        const code = error instanceof TakeForgeError && error.code;
        if (code === 'not-a-clip' && job.mirror !== undefined) return { passedOver: code };
        // Another run may just have made the same repair. Starting over gives the right result either way.
        if (code === 'stale' && tool.output.mode === 'in-place' && job.output === undefined)
          return runOnce(job);
        throw error;
      }
    },
    count: (result) => ({
      ...(tool.output.mode !== 'none' && {
        written: result?.outputs?.length ?? Number(result?.output !== undefined),
      }),
      ...(code.count?.(result) ?? countStatuses(tool, code, result)),
    }),
  };
}

/** Whether an output holds the new clips alone, as an FBX must in order to be imported onto a skeleton. */
function isClipsOnly(target: Asset, output: string, { mesh }: FileOptions): boolean {
  return formatByName(output) === 'fbx' || target.format !== 'gltf' || mesh === false;
}

export function targetRig(target: Asset, output: string, args: FileOptions): TargetRig {
  const { space, skeleton, clips } = target;
  const frameRate = formatByName(output) === 'fbx' ? 'source' : undefined;
  return {
    space,
    skeleton,
    clips: isClipsOnly(target, output, args) ? [] : clips,
    origin: identify(target),
    frameRate,
  };
}

async function save(
  tool: Tool,
  { args, run }: ToolCall,
  job: Job,
  asset: Asset,
  target: Asset | undefined,
  changes: readonly Change[],
): Promise<FileResult> {
  const { output } = job;
  const { dryRun } = args;
  if (tool.output.mode === 'none') return {};
  if (output === undefined) {
    if (isEditable(asset)) {
      const fileNotes = [...(await writeInPlace(asset, changes, { run, dryRun }))];
      return { fileNotes, output: changes.length > 0 && !dryRun ? asset.path : undefined };
    }
    if (asset.format === 'uasset' && changes.length === 0) return {};
    if (!dryRun && !asset.assetPath) throw notEditable(asset);
    return asset.assetPath
      ? { editorRepairs: [tool.id] }
      : { fileNotes: [`A real run would refuse: ${notEditable(asset).message}`] };
  }
  if (
    changes.length === 0 &&
    (tool.output.onlyIfChanged ||
      (asset.clips.length === 0 && tool.output.suffix !== '' && tool.output.mode === 'copy'))
  )
    return {};

  const files = target ? targetFiles(target, job, changes, args) : [{ path: output, changes, layout: {} }];
  const taken = args.force ? [] : files.filter(({ path }) => existsSync(path));
  const write = async (dryRun: boolean | undefined, force: boolean | undefined): Promise<string[]> => {
    const notes = [];
    for (const { path, changes, layout } of files)
      notes.push(
        ...(await writeCopy(target ?? asset, changes, path, {
          ...layout,
          force,
          run,
          dryRun,
          reads: asset.files,
        })),
      );
    return notes;
  };
  if (dryRun)
    return {
      fileNotes: [
        ...(await write(true, true)),
        ...taken.map(({ path }) => `${path} exists, so a real run needs --force.`),
      ],
    };
  // What would stop a later file must stop the first.
  if (files.length > 1) await write(true, args.force);
  const fileNotes = await write(false, args.force);
  return {
    output: files[0].path,
    outputs: files.length > 1 ? files.map(({ path }) => path) : undefined,
    fileNotes,
  };
}

/** The copies of the target that hold the new clips. Unreal imports one clip from an FBX, so each gets its own. */
export function targetFiles(
  target: Asset,
  { output = '' }: Job,
  changes: readonly Change[],
  args: FileOptions,
): { path: string; changes: readonly Change[]; layout: { mesh?: boolean; ownClips?: boolean } }[] {
  const isFbx = formatByName(output) === 'fbx';
  const ownClips = !isClipsOnly(target, output, args);
  const layout = { mesh: args.mesh !== false && (!isFbx || args.withMesh), ownClips };
  if (!ownClips && realPathOf(output) === realPathOf(target.path))
    throw new TakeForgeError(
      'bad-output',
      `${output} is the target, and would lose its mesh or its own clips. Choose another name.`,
    );
  const names = changes.flatMap((change) => (change.kind === 'add-clip' ? change.clip.name : []));
  if (!isFbx || names.length < 2) return [{ path: output, changes, layout }];
  if (output === args.out)
    throw new TakeForgeError(
      'which-clip',
      `it has ${names.length} clips, and an FBX for Unreal holds one. Choose one with --clip, or name a folder with --out.`,
    );
  return nameClipFiles(output, names).map((path, at) => ({ path, changes: [changes[at]], layout }));
}

function countStatuses(tool: Tool, code: AnyToolCode, result?: ToolResult): Counts {
  const statuses = result?.clips.map((report) => statusOf(tool, code, report)) ?? [];
  return Object.fromEntries(
    Object.keys(tool.statuses).map((status) => [
      camelCase(status),
      statuses.filter((each) => each === status).length,
    ]),
  );
}

/** The work blocks this thread, so a cancellation that came meanwhile has not been read yet. */
async function refuseIfCancelled(signal: AbortSignal): Promise<void> {
  await setImmediate();
  await setImmediate();
  if (signal.aborted)
    throw new TakeForgeError('cancelled', 'the call was cancelled, so nothing was written for it.');
}
