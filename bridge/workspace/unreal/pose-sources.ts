import { readdirSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { quietly } from '../system-errors.js';
import { FileCache } from './file-cache.js';
import { readPackageFile } from './package-file.js';

interface Folder {
  /** The names, in lower case, of the clips that its pose assets were made from. */
  readonly sources: Set<string>;
  /** Packages of other classes. They are not read again when the folder changes, as it does with each output. */
  readonly others: Set<string>;
}

const folders = new FileCache<Folder>(64, (path, before) => {
  const folder: Folder = { sources: new Set(), others: new Set() };
  for (const name of readdirSync(path).filter((each) => /\.uasset$/i.test(each))) {
    if (before?.others.has(name)) folder.others.add(name);
    else quietly(() => addPackage(folder, path, name));
  }
  return folder;
});

/**
 * Whether a pose asset in the clip's folder was made from it. The clip itself does not say, and only its own
 * folder is searched so that opening one clip never reads a whole project.
 */
export function isPoseSource(clipFile: string): boolean {
  const folder = quietly(() => folders.get(dirname(resolve(clipFile))));
  return folder?.sources.has(parse(clipFile).name.toLowerCase()) ?? false;
}

function addPackage({ sources, others }: Folder, path: string, name: string): void {
  const { className, tables } = readPackageFile(join(path, name), []);
  if (className !== 'PoseAsset') return void others.add(name);
  for (const source of tables?.importedPackages('AnimSequence') ?? [])
    sources.add(source.slice(source.lastIndexOf('/') + 1).toLowerCase());
}
