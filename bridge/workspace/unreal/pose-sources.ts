import { readdirSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { quietly } from '../system-errors.js';
import { FileCache } from './file-cache.js';
import { readPackageFile } from './package-file.js';

/** For each folder, the names in lower case of the clips that its pose assets were made from. */
const sources = new FileCache(64, (folder) => {
  const files = readdirSync(folder).filter((name) => /\.uasset$/i.test(name));
  const paths = files.flatMap((name) => quietly(() => readSources(join(folder, name))) ?? []);
  return new Set(paths.map((path) => path.slice(path.lastIndexOf('/') + 1).toLowerCase()));
});

/**
 * Whether a pose asset in the clip's folder was made from it. The clip itself does not say, and only its own
 * folder is searched so that opening one clip never reads a whole project.
 */
export function isPoseSource(clipFile: string): boolean {
  return (
    quietly(() => sources.get(dirname(resolve(clipFile))))?.has(parse(clipFile).name.toLowerCase()) ?? false
  );
}

function readSources(file: string): string[] | undefined {
  const { className, tables } = readPackageFile(file, []);
  return className === 'PoseAsset' ? tables?.importedPackages('AnimSequence') : undefined;
}
