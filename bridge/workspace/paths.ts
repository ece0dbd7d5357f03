import { accessSync, constants, existsSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { quietly } from './system-errors.js';

/** Whether `path` is `folder` or lies below it, going by their names alone. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** The path with every link resolved, as far as it exists. As for the system, `link/..` lies beside the link's target. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return resolve(path);
    const step = join(realPathOf(dirname(path)), basename(path));
    return quietly(() => realpathSync.native(step)) ?? step;
  }
}

/** An administrator, or a rename, gets past a file's read-only flag, which under Perforce means "not checked out". */
export function isReadOnly(path: string, stats: Stats): boolean {
  try {
    accessSync(path, constants.W_OK);
  } catch {
    return true;
  }
  return stats.isFile() && (stats.mode & 0o222) === 0;
}

/** The deepest path that holds both, or is both. */
export function commonFolder(a: string, b: string): string {
  let folder = a;
  while (!isInside(folder, b) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/** The path itself if it exists, or else the nearest folder above it that does. */
export function nearestThatExists(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestThatExists(dirname(path));
}

/** The path itself, its folder, and so on to the top. */
export function ancestors(path: string): string[] {
  const paths = [path];
  for (let parent; (parent = dirname(paths.at(-1)!)) !== paths.at(-1);) paths.push(parent);
  return paths;
}

/** The way from `folder` to `path` with forward slashes, as stored files spell it on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
