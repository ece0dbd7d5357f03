import type { Opened } from '../../formats/format.js';
import { Package } from '../../formats/uasset/package.js';
import { readSequence } from '../../formats/uasset/sequence.js';
import { readSkeleton, UNREAL_SPACE } from '../../formats/uasset/skeleton.js';
import { readBytes } from '../read-bytes.js';
import { peekPackage } from './peek.js';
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
  /** Why, as a clause: `it is a Texture2D package, not an animation sequence`. */
  readonly passedOver: string;
}

/**
 * Opens a .uasset file. Any but a clip or a skeleton is passed over after its tables, and so is a skeleton if
 * `skeletons` is false. Errors do not name the file.
 */
export function openPackage(path: string, { skeletons = true } = {}): OpenedPackage | PassedOver {
  const className = peekPackage(path)?.className;
  // A file that is no package at all goes on, to be refused as an LFS pointer or as damaged.
  if (className !== undefined && className !== 'AnimSequence' && !(skeletons && className === 'Skeleton')) {
    return {
      passedOver: `it is ${className ? `a package of the class ${className}, ` : ''}not an animation sequence`,
    };
  }
  const { bytes, fingerprint } = readBytes(path);
  const pack = new Package(bytes);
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
  return { ...file, skeleton, clips: [{ ...clip, settings }], notes: [...guesses, ...notes] };
}
