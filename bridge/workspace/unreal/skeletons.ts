import { basename, dirname, relative, resolve } from 'node:path';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import { TakeForgeError } from '../../../core/errors.js';
import { readSkeleton } from '../../formats/uasset/skeleton.js';
import { ancestors } from '../paths.js';
import { FileCache } from './file-cache.js';
import { readPackageFile } from './package-file.js';
import { findPackage, findProject, toFile, type Mount } from './project.js';

const MOST_REDIRECTS = 8;
/** How many folders up from a clip its skeleton is looked for, when the project does not have it. */
const NEARBY_LEVELS = 6;

/** A skeleton that was moved in the editor leaves a redirector behind, which names its new path. */
type Stored = { readonly skeleton: Skeleton } | { readonly movedTo: string | undefined };

const stored = new FileCache(64, (file): Stored => {
  const { className, tables, whole } = readPackageFile(file, ['Skeleton']);
  if (whole) return { skeleton: readSkeleton(whole.pack) };
  return { movedTo: className === 'ObjectRedirector' ? tables?.importedPackages('Skeleton')[0] : undefined };
});

export interface FoundSkeleton {
  /** The same object for every clip, for as long as its file is unchanged and in the cache. */
  readonly skeleton: Skeleton;
  /** Says which file was taken, if it is not where the clip says. */
  readonly note?: string;
}

/** The skeleton that a clip names: in the clip's own Content folder, the rest of its project, or near the clip. */
export function findSkeleton(assetPath: string, clipFile: string, mount: Mount | undefined): FoundSkeleton {
  let path: string | undefined = assetPath;
  for (let hops = 0; path !== undefined && hops <= MOST_REDIRECTS; hops++) {
    const stated: string | undefined =
      mount && (toFile({ mounts: [mount] }, path) ?? findInProject(path, mount));
    const file: string | undefined = stated ?? findNearby(path, clipFile);
    if (!file) break;
    const found = load(file, path);
    if ('movedTo' in found) path = found.movedTo;
    else return stated ? found : { ...found, note: describeGuess(path, file, clipFile, mount) };
  }
  throw new TakeForgeError(
    'missing-skeleton',
    `its skeleton ${assetPath} was not found. Restore it, or put a copy of its package beside the clip.`,
  );
}

/** A copy beside a clip that lies loose is no guess: that is how the user hands it over. */
function describeGuess(assetPath: string, file: string, clipFile: string, mount?: Mount): string | undefined {
  const way = relative(dirname(clipFile), file);
  if (!mount && way === basename(file)) return undefined;
  return `Its skeleton is not at ${assetPath}, so ${way} was taken for it.`;
}

function load(file: string, assetPath: string): Stored {
  try {
    return stored.get(file);
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    throw new TakeForgeError(error.code, `its skeleton ${assetPath} cannot be read: ${error.message}`);
  }
}

function findInProject(assetPath: string, mount: Mount): string | undefined {
  const project = findProject(mount.folder);
  return project && toFile(project, assetPath);
}

/** For packages copied out of a project: beside the clip, or where the end of the path leads from a folder above. */
function findNearby(assetPath: string, clipFile: string): string | undefined {
  const steps = assetPath.split('/').slice(2).slice(-NEARBY_LEVELS);
  for (const folder of ancestors(dirname(resolve(clipFile))).slice(0, NEARBY_LEVELS)) {
    for (let first = 0; first < steps.length; first++) {
      const file = findPackage(folder, steps.slice(first));
      if (file) return file;
    }
  }
  return undefined;
}
