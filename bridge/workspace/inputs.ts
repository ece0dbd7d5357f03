import { readdirSync, statSync, type Dirent } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import type { Failure } from '../../schemas/generated/error-reply.js';
import { toFailure } from '../failure.js';
import { formatByName } from '../formats/index.js';
import { clearLeftovers } from './atomic.js';
import { PassedOverCounts } from './passed-over.js';
import { commonFolder, isInside, realPathOf } from './paths.js';
import { explained, quietly } from './system-errors.js';
import { contentFolders, findProject, isGeneratedFolder } from './unreal/project.js';
import type { NamedPath } from './wildcards.js';

/** One file of a run. */
export interface Input {
  readonly path: string;
  /** A folder or a wildcard gave it. The user did not name it. */
  readonly isFound?: boolean;
  /** With several inputs: where the file lies in the tree that an output folder mirrors. */
  readonly mirror?: string;
  /** Why it cannot be processed, where that is known before it is read. */
  readonly failure?: Failure;
}

export interface InputOptions {
  /** The run's own output, which is passed over. */
  readonly outputFolder?: string;
  /** Removes the temporary files of killed runs on the way. */
  readonly clearsLeftovers?: boolean;
  readonly passedOver?: PassedOverCounts;
}

/** The files that these paths name or hold: each once, in a fixed order. A file that is named outright is always taken. */
export function findInputs(named: readonly NamedPath[], options: InputOptions = {}): Input[] {
  const { outputFolder, clearsLeftovers, passedOver = new PassedOverCounts() } = options;
  const paths = named.flatMap(expandProject);
  const skipped =
    outputFolder && !paths.some(({ path }) => isInside(outputFolder, path)) && realPathOf(outputFolder);
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const isNew = (real: string): boolean => !seen.has(real) && Boolean(seen.add(real));
  const take = (path: string, real: string, isFound?: boolean): void => {
    if (!isNew(real)) return;
    if (isFound && !formatByName(path)) passedOver.add('other-type');
    else inputs.push({ path, isFound });
  };

  const walk = (folder: string, real: string): void => {
    if (real === skipped) return passedOver.add('output-folder');
    if (!isNew(real)) return;
    let entries: Dirent[];
    try {
      entries = explained(() => readdirSync(folder, { withFileTypes: true }));
    } catch (error) {
      return void inputs.push({ path: folder, failure: toFailure(error) });
    }
    if (clearsLeftovers)
      clearLeftovers(
        folder,
        entries.map(({ name }) => name),
      );
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      // Hidden entries are version control's own, or the "._" twins that macOS leaves on shared drives.
      if (entry.name.startsWith('.')) {
        passedOver.add('hidden');
        continue;
      }
      const target = entry.isSymbolicLink() ? realPathOf(path) : join(real, entry.name);
      if (!(entry.isSymbolicLink() ? isFolder(path) : entry.isDirectory())) take(path, target, true);
      else if (isGeneratedFolder(path)) passedOver.add('generated');
      else walk(path, target);
    }
  };

  const homes = new Set<string>();
  let isSingleFile = named.length === 1 && !named[0].isMatch;
  for (const { path, isMatch } of paths) {
    const holdsFiles = isFolder(path);
    if (holdsFiles) walk(path, realPathOf(path));
    else take(path, realPathOf(path), isMatch);
    if (clearsLeftovers && !holdsFiles) clearLeftovers(dirname(path));
    homes.add(resolve(holdsFiles ? path : dirname(path)));
    isSingleFile &&= !holdsFiles;
  }
  if (isSingleFile || inputs.length === 0) return inputs;
  const top = [...homes].reduce(commonFolder);
  return inputs.map((input) => ({ ...input, mirror: relative(top, input.path).replace(/^(\w):/, '$1') }));
}

export function isFolder(path: string): boolean {
  return quietly(() => statSync(path).isDirectory()) ?? false;
}

/** A .uproject or .uplugin stands for its Content folders. */
function expandProject(named: NamedPath): NamedPath[] {
  const extension = extname(named.path).toLowerCase();
  const isDescriptor =
    ['.uproject', '.uplugin'].includes(extension) && quietly(() => statSync(named.path).isFile());
  const project = isDescriptor && findProject(named.path);
  if (!project) return [named];
  const home = dirname(named.path);
  const folders = contentFolders(project).filter(
    (folder) => extension === '.uproject' || isInside(home, folder),
  );
  return folders.map((folder) => ({ path: join(home, relative(home, folder)) }));
}
