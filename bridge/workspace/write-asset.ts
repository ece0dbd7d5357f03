import { extname } from 'node:path';
import { revise, unrevised } from '../../core/animation/revision.js';
import type { Change } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import type { Encoded, FormatId, WriteOptions as FormatOptions } from '../formats/format.js';
import { isGlb } from '../formats/gltf/container.js';
import { FORMAT_NAMES, formatByName, loadFormat, WRITABLE } from '../formats/index.js';
import type { Asset } from './asset.js';
import { relocate, type SideCopy } from './side-files.js';
import { naming } from './system-errors.js';
import { writeFile, type WriteOptions } from './write.js';

export type AssetWriteOptions = Omit<WriteOptions, 'sideFiles'> & Pick<FormatOptions, 'mesh' | 'ownClips'>;

export function isEditable({ format }: Pick<Asset, 'format'>): boolean {
  return WRITABLE.includes(format);
}

/** Applies the changes to the asset's own file. Returns notes on what the format changed. Errors do not name it. */
export async function writeInPlace(
  asset: Asset,
  changes: readonly Change[],
  options: AssetWriteOptions,
): Promise<readonly string[]> {
  if (!isEditable(asset)) throw notEditable(asset);
  if (changes.length === 0) return [];
  // A renamed file stays what it is.
  const named = extname(asset.path).toLowerCase();
  const isText = asset.format === 'gltf' && !isGlb(asset.files[0].bytes);
  const extension = isText
    ? '.gltf'
    : formatByName(asset.path) === asset.format && named !== '.gltf'
      ? named
      : asset.format === 'fbx'
        ? '.fbx'
        : '.glb';
  const { parts, notes } = await encode(asset, changes, asset.format, { extension });
  writeFile(asset.path, parts, { reads: asset.files, ...options, force: true });
  return notes;
}

/** Writes the asset with the changes to `path`, in the format of its extension. Returns notes on what was left out. */
export function writeCopy(
  asset: Asset,
  changes: readonly Change[],
  path: string,
  options: AssetWriteOptions,
): Promise<readonly string[]> {
  return naming(path, async () => {
    const format = formatByName(path);
    if (format === 'uasset') throw notEditable({ format });
    if (!format || !WRITABLE.includes(format))
      throw new TakeForgeError(
        'bad-output',
        'TakeForge writes glTF and FBX. End the name in .glb, .gltf or .fbx.',
      );
    const sideFiles: SideCopy[] = [];
    const relink = (uri: string): string => {
      const moved = relocate(asset.path, path, uri, asset.files);
      if (moved.copy) sideFiles.push(moved.copy);
      return moved.uri;
    };
    const { mesh, ownClips, reads = [] } = options;
    const { parts, notes } = await encode(asset, changes, format, {
      extension: extname(path).toLowerCase(),
      mesh,
      ownClips,
      relink,
    });
    writeFile(path, parts, { ...options, reads: [...asset.files, ...reads], sideFiles });
    return notes;
  });
}

export function notEditable({ format }: Pick<Asset, 'format'>): TakeForgeError {
  return new TakeForgeError(
    'not-writable',
    format === 'uasset'
      ? 'TakeForge never writes an Unreal package. Repair it in the editor with the plugin, or write an FBX copy with --out.'
      : `TakeForge does not rewrite ${FORMAT_NAMES[format]} files. Add --out x.fbx or --out x.glb for a copy of its skeleton and clips.`,
  );
}

async function encode(
  asset: Asset,
  changes: readonly Change[],
  id: FormatId,
  options: FormatOptions,
): Promise<Encoded> {
  const format = await loadFormat(id as 'gltf' | 'fbx');
  if (id === asset.format) {
    // The API edits a file before it is told the format, so there a tool may have set markers for an FBX.
    const stored = changes.filter(({ kind }) => kind !== 'set-markers' || format.supports.has(kind));
    const { parts, notes } = await format.patch!(asset, stored, options);
    const leftOut = `${FORMAT_NAMES[id]} holds no markers, so none were written.`;
    return { parts, notes: stored.length < changes.length ? [...notes, leftOut] : notes };
  }

  const { scene } = revise(unrevised(asset), changes);
  const clips = options.ownClips === false ? scene.clips.slice(asset.clips.length) : scene.clips;
  const { parts, notes } = await format.create!({ ...scene, clips }, options);
  const leftOut = options.mesh === false ? [] : (asset.otherContent?.() ?? []);
  return {
    parts,
    notes: [...(leftOut.length > 0 ? [`The copy leaves out ${leftOut.join(', ')}.`] : []), ...notes],
  };
}
