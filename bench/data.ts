// Finding and reading the real files that the benchmarks measure on.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../bridge/package.js';
import { findInputs } from '../bridge/workspace/inputs.js';
import { readAsset } from '../bridge/workspace/read.js';
import type { Take } from '../core/animation/take.js';
import { TakeForgeError } from '../core/errors.js';
import { selectTakes } from '../core/pipeline/scene.js';

/** The files that a benchmark measures on when it is given no folder. They may be absent. */
export const DATA = join(packageRoot(), '..', 'shared', 'data');

/** The files that a command would take from the folder. */
export function listInputs(folder: string): string[] {
  return findInputs([{ path: folder }]).map(({ path }) => path);
}

/** Every file of one type below the folder, in name order. */
export function listFiles(folder: string, extension: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.toLowerCase().endsWith(extension))
    .sort()
    .map((path) => join(folder, path));
}

/** None where the file has no clips, or is refused. */
export async function readTakes(...args: Parameters<typeof readAsset>): Promise<Take[]> {
  const asset = await readAsset(...args).catch(ignoreRefusal);
  return asset ? selectTakes(asset) : [];
}

export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    return ignoreRefusal(error);
  }
}

/** A refusal is TakeForge's clear word on a bad input. Any other error is a bug, and stops the benchmark. */
export function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof TakeForgeError)) throw error;
}
