import { parse, resolve } from 'node:path';
import { revise, unrevised, type Revision } from '../../core/animation/revision.js';
import type { Change } from '../../core/animation/transaction.js';
import { checkOptions, type Options } from '../../core/options.js';
import { runToolOnFile } from '../../core/pipeline/pipeline.js';
import { createFileContext } from '../../core/pipeline/scene.js';
import { targetOption } from '../../core/pipeline/tool.js';
import { findTool, TOOLS } from '../../core/tools/index.js';
import { checkDocuments } from '../formats/documents.js';
import { FILE_OPTIONS } from '../operations/arguments.js';
import { repairCommand } from '../operations/command-line.js';
import { identify, type Asset } from '../workspace/asset.js';
import { readBytes, type ReadFile } from '../workspace/read-bytes.js';
import { readAsset } from '../workspace/read.js';
import { naming } from '../workspace/system-errors.js';
import { newRunId } from '../workspace/undo-store.js';
import { closeRun } from '../workspace/undo.js';
import { isEditable, writeCopy, writeInPlace } from '../workspace/write-asset.js';

/** A file's skeleton and clips in memory. It never changes: a tool returns a new one. */
export interface AnimationFile {
  /** Where it was read from. */
  readonly path: string;
  readonly bones: readonly string[];
  readonly clips: readonly string[];
}

/** The file after a tool, and a report on each clip that the tool worked on. */
export interface ToolResult<Report> {
  readonly file: AnimationFile;
  readonly reports: readonly Report[];
}

/** What lies behind each AnimationFile. It is kept apart so that no program comes to depend on it. */
const states = new WeakMap<AnimationFile, { asset: Asset; revision: Revision }>();
/** The last write in place of each asset. A revision that builds on it may replace it. */
const lastWrites = new WeakMap<Asset, { changes: readonly Change[]; file: ReadFile }>();

/** Reads a glTF, FBX or BVH file, or an Unreal package. */
export async function read(path: string): Promise<AnimationFile> {
  const asset = await naming(path, () => readAsset(path));
  return toFile(asset, unrevised(asset));
}

export interface WriteOptions {
  /** Replace another file that exists. */
  readonly force?: boolean;
  /** Receives sentences on what the format left out, and on undo copies that were evicted. */
  readonly onNote?: (note: string) => void;
}

/**
 * Writes the file atomically, as glTF or FBX by the extension. With no `path` it replaces the file that was read, and
 * keeps a copy for `takeforge undo`. Any other existing file is replaced only with `force`.
 */
export async function write(
  file: AnimationFile,
  path: string = file.path,
  options: WriteOptions = {},
): Promise<void> {
  const {
    asset,
    revision: { changes },
  } = stateOf(file);
  const { force } = checkOptions(
    { force: FILE_OPTIONS.force },
    { ...options, onNote: undefined },
  ) as WriteOptions;
  const run = newRunId();
  const notes =
    resolve(path) === resolve(asset.path)
      ? await naming(path, () => replaceOriginal(asset, changes, run))
      : await writeCopy(asset, changes, path, { force, run });
  for (const note of [...notes, ...closeRun(run).warnings]) options.onNote?.(note);
}

async function replaceOriginal(
  asset: Asset,
  changes: readonly Change[],
  run: string,
): Promise<readonly string[]> {
  const last = lastWrites.get(asset);
  const buildsOnLast = last?.changes.every((change, at) => changes[at] === change);
  const reads = last && buildsOnLast ? [last.file, ...asset.files.slice(1)] : asset.files;
  const notes = await writeInPlace(asset, changes, { reads, run });
  if (changes.length > 0) lastWrites.set(asset, { changes, file: readBytes(asset.path) });
  return notes;
}

/** What each tool's function does. */
export function callTool(
  id: string,
  code: object,
  file: AnimationFile,
  given: object,
  target?: AnimationFile,
): object {
  const tool = findTool(id);
  const rigOption = targetOption(tool);
  const { asset, revision } = stateOf(file);
  const edited = rigOption ? stateOf(target!) : { asset, revision };
  const rig = rigOption && { [rigOption]: { ...edited.revision.scene, origin: identify(edited.asset) } };
  const specs = { clip: FILE_OPTIONS.clip, ...tool.options };
  const { clip, ...options } = checkOptions(
    specs,
    typeof given === 'object' ? { ...ownOptions(given, specs), ...rig } : given,
  );
  checkDocuments(tool.options, options);

  const context = createFileContext(
    tool,
    { ...revision.scene, fingerprint: asset.fingerprint },
    {
      name: parse(asset.path).name,
      chosenClip: clip as string | undefined,
      origin: () => identify(asset),
      isEditable: isEditable(asset),
      command: (repair, more) => repairCommand(findTool(repair), asset, {}, more),
      settings: asset.settings,
    },
    options,
  );
  const { result, changes } = runToolOnFile(
    code as Parameters<typeof runToolOnFile>[0],
    context.file,
    context.options,
  );
  if (tool.output.mode === 'none') return result;
  const { clips: reports, ...rest } = result;
  return { ...rest, file: toFile(edited.asset, revise(edited.revision, changes)), reports };
}

/** A program may pass one object to several tools, so only a name that no tool has is a mistake. */
function ownOptions(given: object | null, specs: object): Options {
  const isAnothers = (name: string): boolean =>
    !(name in specs) && TOOLS.some((tool) => name in tool.options);
  return Object.fromEntries(Object.entries(given ?? {}).filter(([name]) => !isAnothers(name)));
}

function toFile(asset: Asset, revision: Revision): AnimationFile {
  const names = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);
  const file = Object.freeze({
    path: asset.path,
    bones: names(revision.scene.skeleton),
    clips: names(revision.scene.clips),
  });
  states.set(file, { asset, revision });
  return file;
}

function stateOf(file: AnimationFile): { asset: Asset; revision: Revision } {
  const state = states.get(file);
  if (!state)
    throw new TypeError("Expected a file from `await read(path)`, or the `file` of a tool's result.");
  return state;
}
