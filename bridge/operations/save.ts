import { existsSync } from 'node:fs';
import type { Change } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import type { TargetRig } from '../../core/options.js';
import { formatByName } from '../formats/index.js';
import { identify, type Asset } from '../workspace/asset.js';
import { nameClipFiles } from '../workspace/output-names.js';
import { realPathOf } from '../workspace/paths.js';
import { isEditable, notEditable, writeCopy, writeInPlace } from '../workspace/write-asset.js';
import type { WriteOptions } from '../workspace/write.js';
import type { FileOptions } from './arguments.js';
import type { FileResult } from './operation.js';

export type SaveOptions = FileOptions & Pick<WriteOptions, 'run' | 'mayReplace'>;

/** Edits the asset's own file. For a package, which only the editor writes, it names the tools to run there. */
export async function saveInPlace(
  asset: Asset,
  changes: readonly Change[],
  tools: string[],
  { run, dryRun }: SaveOptions,
): Promise<FileResult> {
  if (isEditable(asset)) {
    const fileNotes = [...(await writeInPlace(asset, changes, { run, dryRun }))];
    return { fileNotes, output: changes.length > 0 && !dryRun ? asset.path : undefined };
  }
  if (asset.format === 'uasset' && changes.length === 0) return {};
  if (asset.assetPath) return { editorRepairs: tools };
  if (!dryRun) throw notEditable(asset);
  return { fileNotes: [`A real run would refuse: ${notEditable(asset).message}`] };
}

/** Writes a copy of the target, if there is one, or else of the asset. */
export async function saveCopy(
  asset: Asset,
  target: Asset | undefined,
  changes: readonly Change[],
  output: string,
  options: SaveOptions,
): Promise<FileResult> {
  const { run, force, mayReplace } = options;
  const files = target
    ? targetFiles(target, output, changes, options)
    : [{ path: output, changes, layout: {} }];
  const write = async (dryRun: boolean, force: boolean | undefined): Promise<string[]> => {
    const notes = [];
    for (const { path, changes, layout } of files)
      notes.push(
        ...(await writeCopy(target ?? asset, changes, path, {
          ...layout,
          force,
          mayReplace,
          run,
          dryRun,
          reads: asset.files,
        })),
      );
    return notes;
  };
  if (options.dryRun) {
    const taken = force ? [] : files.filter(({ path }) => existsSync(path) && !mayReplace?.(path));
    return {
      fileNotes: [
        ...(await write(true, true)),
        ...taken.map(({ path }) => `${path} exists, so a real run needs --force.`),
      ],
    };
  }
  // What would stop a later file must stop the first.
  if (files.length > 1) await write(true, force);
  const fileNotes = await write(false, force);
  return {
    output: files[0].path,
    outputs: files.length > 1 ? files.map(({ path }) => path) : undefined,
    fileNotes,
  };
}

/** The target as a tool sees it, given what will be written. */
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

/** The copies of the target that hold the new clips. Unreal imports one clip from an FBX, so each gets its own. */
export function targetFiles(
  target: Asset,
  output: string,
  changes: readonly Change[],
  args: FileOptions,
): { path: string; changes: readonly Change[]; layout: { mesh?: boolean; ownClips?: boolean } }[] {
  const isFbx = formatByName(output) === 'fbx';
  const ownClips = !isClipsOnly(target, output, args);
  const layout = { mesh: args.mesh !== false && (!isFbx || Boolean(args.withMesh)), ownClips };
  if (!ownClips && realPathOf(output) === realPathOf(target.path))
    throw new TakeForgeError(
      'bad-output',
      `${output} is the target, and would lose its mesh or its own clips. Choose another name.`,
    );
  const clips = changes.filter((change) => change.kind === 'add-clip');
  if (!isFbx || clips.length < 2) return [{ path: output, changes, layout }];
  if (output === args.out)
    throw new TakeForgeError(
      'which-clip',
      `it has ${clips.length} clips, and an FBX for Unreal holds one. Choose one with --clip, or name a folder with --out.`,
    );
  const bones = changes.filter(({ kind }) => kind === 'add-bones');
  return nameClipFiles(
    output,
    clips.map(({ clip }) => clip.name),
  ).map((path, at) => ({ path, changes: [...bones, clips[at]], layout }));
}

/** Whether an output holds the new clips alone, as an FBX must in order to be imported onto a skeleton. */
function isClipsOnly(target: Asset, output: string, { mesh }: FileOptions): boolean {
  return formatByName(output) === 'fbx' || target.format !== 'gltf' || mesh === false;
}
