import { accessSync, constants, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export const GLTF_EXTENSIONS: readonly string[] = ['.glb', '.gltf', '.vrm', '.vrma'];
export const READABLE_EXTENSIONS: readonly string[] = [...GLTF_EXTENSIONS, '.fbx', '.bvh'];

/** Whether `path` is `folder` or lies below it, going by their names alone. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** The path with every link resolved, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const whole = resolve(path);
    return dirname(whole) === whole ? whole : join(realPathOf(dirname(whole)), basename(whole));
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
