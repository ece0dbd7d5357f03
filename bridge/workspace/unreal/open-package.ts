import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isNamedAsGait } from '../../../core/analysis/loop.js';
import type { Neighbour } from '../../../core/animation/take.js';
import type { Opened } from '../../formats/format.js';
import { readSequence } from '../../formats/uasset/sequence.js';
import { readSkeleton, UNREAL_SPACE } from '../../formats/uasset/skeleton.js';
import { quietly } from '../system-errors.js';
import { FileCache } from './file-cache.js';
import { readPackageFile } from './package-file.js';
import { isPoseSource } from './pose-sources.js';
import { findMount, toAssetPath } from './project.js';
import { findSkeleton } from './skeletons.js';

/** One clip on its skeleton, or a skeleton with no clips. */
export interface OpenedPackage extends Opened<undefined> {
  /** Such as `/Game/Hero/Run`. A package that lies in no Content folder has none. */
  readonly assetPath?: string;
  readonly bytes: Buffer;
  readonly fingerprint: string;
}

export interface PassedOver {
  /** Why, as a clause: `it is not an animation sequence (its class is Texture2D)`. */
  readonly passedOver: string;
}

/**
 * Opens a .uasset file. Any but a clip or a skeleton is passed over after its tables, and so is a skeleton if
 * `skeletons` is false. Errors do not name the file.
 */
export function openPackage(path: string, { skeletons = true } = {}): OpenedPackage | PassedOver {
  const { className, whole } = readPackageFile(
    path,
    skeletons ? ['AnimSequence', 'Skeleton'] : ['AnimSequence'],
  );
  if (!whole)
    return { passedOver: `it is not an animation sequence${className && ` (its class is ${className})`}` };
  const { pack, fingerprint } = whole;
  const { bytes } = pack.file;
  const mount = findMount(path);
  const file = {
    space: UNREAL_SPACE,
    document: undefined,
    assetPath: mount && toAssetPath(path, mount),
    bytes,
    fingerprint,
  };
  if (className === 'Skeleton') return { ...file, skeleton: readSkeleton(pack), clips: [] };
  const guesses: string[] = [];
  const { skeleton, clip, notes } = readSequence(pack, (skeletonPath) => {
    const found = findSkeleton(skeletonPath, path, mount);
    if (found.note) guesses.push(found.note);
    return found.skeleton;
  });
  const settings = { ...clip.settings, poseSource: isPoseSource(path) };
  const neighbours = (): Neighbour[] => listGaits(dirname(path));
  return { ...file, skeleton, clips: [{ ...clip, settings }], neighbours, notes: [...guesses, ...notes] };
}

const markerCache = new FileCache<Neighbour[]>(512, (path) => {
  const opened = quietly(() => openPackage(path, { skeletons: false }));
  return opened && 'clips' in opened ? opened.clips.map(({ name, markers }) => ({ name, markers })) : [];
});

/** The walks and runs in a folder. No other package is opened. */
export function listGaits(folder: string): Neighbour[] {
  return (quietly(() => readdirSync(folder)) ?? [])
    .filter((name) => /\.uasset$/i.test(name) && isNamedAsGait(name))
    .flatMap((name) => quietly(() => markerCache.get(join(folder, name))) ?? []);
}
