import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { dirname, extname, join, parse, relative, resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { clearLeftovers } from './atomic.js';
import { GLTF_EXTENSIONS, isInside, realPathOf } from './paths.js';
import { explained, quietly } from './system-errors.js';
import { expandWildcards } from './wildcards.js';

/** One file of a run. */
export interface Input {
  readonly path: string;
  /** With several inputs: where the file lies in the tree that an output folder mirrors. */
  readonly mirror?: string;
  /** Why a folder could not be listed. */
  readonly failure?: { readonly code: string; readonly message: string };
}

export interface InputFilter {
  /** Which files a folder contributes. A file that is named outright is always taken. */
  readonly extensions: readonly string[];
  /** Passes over files in folders whose names end so: a tool's own earlier outputs. */
  readonly skipSuffix?: string;
  /** Passes over this folder: the run's own output. */
  readonly skipFolder?: string;
  /** Removes the temporary files of killed runs on the way. */
  readonly clearsLeftovers?: boolean;
}

/** The files that paths, folders and wildcards name: each once, in a fixed order. */
export function findInputs(patterns: readonly string[], filter: InputFilter): Input[] {
  const paths = patterns.flatMap(expandWildcards);
  const inputs: Input[] = [];
  const seen = new Set(
    filter.skipFolder && !paths.some((path) => isInside(filter.skipFolder!, path))
      ? [realPathOf(filter.skipFolder)]
      : [],
  );
  const isNew = (real: string): boolean => !seen.has(real) && Boolean(seen.add(real));
  const isWanted = (name: string): boolean =>
    filter.extensions.includes(extname(name).toLowerCase()) &&
    !(filter.skipSuffix && parse(name).name.endsWith(filter.skipSuffix));

  const walk = (folder: string, real: string): void => {
    if (!isNew(real)) return;
    let entries: Dirent[];
    try {
      entries = explained(() => readdirSync(folder, { withFileTypes: true }));
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
      return void inputs.push({ path: folder, failure: { code: error.code, message: error.message } });
    }
    if (filter.clearsLeftovers)
      clearLeftovers(
        folder,
        entries.map(({ name }) => name),
      );
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      // Hidden entries are version control's own, or the "._" twins that macOS leaves on shared drives.
      if (entry.name.startsWith('.')) continue;
      const path = join(folder, entry.name);
      const target = entry.isSymbolicLink() ? realPathOf(path) : join(real, entry.name);
      if (entry.isSymbolicLink() ? isFolder(path) : entry.isDirectory()) walk(path, target);
      else if (isWanted(entry.name) && isNew(target)) inputs.push({ path });
    }
  };

  const folders = new Set(paths.filter(isFolder));
  for (const path of paths) {
    if (folders.has(path)) walk(path, realPathOf(path));
    else if (isNew(realPathOf(path))) inputs.push({ path });
    if (filter.clearsLeftovers && !folders.has(path)) clearLeftovers(dirname(path));
  }
  const homes = new Set(paths.map((path) => resolve(folders.has(path) ? path : dirname(path))));
  const isSingleFile = patterns.length === 1 && paths[0] === patterns[0] && folders.size === 0;
  return isSingleFile ? inputs : withMirrors(inputs, [...homes].reduce(commonFolder));
}

/** Where a tool writes its copy of `input`: beside it with the suffix, or where `out` says. */
export function outputPath(input: Input, suffix: string, out?: string): string {
  if (out !== undefined && !namesFolder(out, input)) return out;
  if (out !== undefined && GLTF_EXTENSIONS.includes(extname(out).toLowerCase()) && !existsSync(out)) {
    throw new TakeForgeError(
      'bad-output',
      `with several inputs --out is a folder, but ${out} names a file. Name a folder.`,
    );
  }
  const { dir, name, ext } = parse(input.mirror ?? parse(input.path).base);
  const file = `${name}${suffix}${GLTF_EXTENSIONS.includes(ext.toLowerCase()) ? ext : '.glb'}`;
  return out === undefined ? join(dirname(input.path), file) : join(out, dir, file);
}

/** Whether `--out` means a folder to put this input's result in, and not the result itself. */
export function namesFolder(out: string, input: Input): boolean {
  return input.mirror !== undefined || /[\\/]$/.test(out) || isFolder(out);
}

export function isFolder(path: string): boolean {
  return quietly(() => statSync(path).isDirectory()) ?? false;
}

/** `run.fbx` beside `run.bvh` or `run.glb` is mirrored as `run_fbx`, so that their outputs do not collide. */
function withMirrors(inputs: readonly Input[], top: string): Input[] {
  const stemOf = (path: string): string => path.slice(0, path.length - extname(path).length);
  const stems = new Map<string, number>();
  for (const { path } of inputs) stems.set(stemOf(path), (stems.get(stemOf(path)) ?? 0) + 1);
  return inputs.map((input) => {
    const [mirror, extension] = [
      relative(top, input.path).replace(/^(\w):/, '$1'),
      extname(input.path).toLowerCase(),
    ];
    const collides = stems.get(stemOf(input.path))! > 1 && !GLTF_EXTENSIONS.includes(extension);
    return { ...input, mirror: collides ? `${stemOf(mirror)}_${extension.slice(1)}${extension}` : mirror };
  });
}

function commonFolder(a: string, b: string): string {
  let folder = a;
  while (!isInside(folder, b) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}
