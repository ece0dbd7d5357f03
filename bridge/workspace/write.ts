import { existsSync, mkdirSync, realpathSync, statSync, type Stats } from 'node:fs';
import { dirname, extname } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { changedMeanwhile, type Asset, type Change } from './asset.js';
import { writeAtomically } from './atomic.js';
import { refuseIfOutside } from './confinement.js';
import { writeSceneAsGltf } from '../formats/gltf/from-scene.js';
import { relocate } from './side-files.js';
import { writeGltf } from '../formats/gltf/write.js';
import { GLTF_EXTENSIONS, isReadOnly } from './paths.js';
import { fingerprintOf, readBytes } from './read-bytes.js';
import { explained, naming } from './system-errors.js';
import { keepUndoCopy, undoFolder } from './undo-store.js';

/** Applies the changes to the asset's own glTF file, atomically, and keeps an undo copy. */
export function writeInPlace(asset: Asset, changes: readonly Change[]): void {
  if (!asset.gltf)
    throw new TakeForgeError('not-writable', 'only glTF files can be edited in place. Write a .glb copy.');
  if (changes.length === 0) return;
  replaceFile(asset.path, asset, writeGltf(asset.gltf, changes, asset.gltf.container));
}

/** Writes the asset with the changes to `path`, as .gltf or .glb by its extension. FBX and BVH give no mesh. */
export async function writeCopy(
  asset: Asset,
  changes: readonly Change[],
  path: string,
  { force = false } = {},
): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (!GLTF_EXTENSIONS.includes(extension)) {
    throw new TakeForgeError('bad-output', `${path}: TakeForge writes glTF. End the name in .glb or .gltf.`);
  }
  const isBinary = extension !== '.gltf';
  const sideCopies = new Map<string, string>();
  const relink = (uri: string): string => {
    const moved = explained(() => relocate(asset.path, path, uri));
    if (moved.copy) sideCopies.set(...moved.copy);
    return moved.uri;
  };
  const parts = asset.gltf
    ? writeGltf(asset.gltf, changes, { isBinary, relink })
    : await writeSceneAsGltf(asset, changes, isBinary);
  await naming(path, () => checkOutput(path, force));
  // Side files go first, so that the copy never exists without them.
  for (const [from, to] of sideCopies) await writeOutput(to, [readBytes(from).bytes]);
  await writeOutput(path, parts, { force });
}

/** Writes any new file atomically, with its folders. With `force` it replaces one, and keeps an undo copy. */
export function writeOutput(
  path: string,
  parts: readonly Uint8Array[],
  { force = false } = {},
): Promise<void> {
  return naming(path, () =>
    explained(() => {
      checkOutput(path, force);
      if (existsSync(path)) return replaceFile(path, readBytes(path), parts);
      mkdirSync(dirname(path), { recursive: true });
      writeAtomically(path, parts, { beforeRename: () => checkOutput(path, force) });
    }),
  );
}

/** Replaces a file that must still be as it was read. Through a symbolic link, it replaces the link's target. */
export function replaceFile(
  path: string,
  read: Pick<Asset, 'bytes' | 'fingerprint'>,
  parts: readonly Uint8Array[],
  { keepUndo = true } = {},
): void {
  explained(() => {
    const real = realpathSync.native(path);
    const stats = statSync(real);
    refuseIfOutside(real);
    refuseReadOnly(real, stats);
    const checkUnchanged = (): void => {
      if (fingerprintOf(statSync(real)) !== read.fingerprint) throw changedMeanwhile();
    };
    const beforeRename = (): void => {
      if (keepUndo) {
        checkUnchanged();
        const context = `its undo copy cannot be kept in ${undoFolder()} (TAKEFORGE_HOME moves that folder): `;
        explained(() => keepUndoCopy(real, stats, read.bytes, parts), context);
      }
      checkUnchanged();
    };
    writeAtomically(real, parts, { like: stats, beforeRename });
  }, 'it was left as it is, because ');
}

function checkOutput(path: string, force: boolean): void {
  refuseIfOutside(path);
  if (!force && existsSync(path)) {
    throw new TakeForgeError(
      'exists',
      'it already exists. Choose another name with --out, or overwrite it with --force.',
    );
  }
}

function refuseReadOnly(path: string, stats: Stats): void {
  if (!isReadOnly(path, stats)) return;
  throw new TakeForgeError(
    'read-only',
    'it is read-only, so it was left as it is. Check it out (p4 edit) or make it writable.',
  );
}
