import type { GLTF } from '@gltf-transform/core';
import { TakeForgeError } from '../../../core/errors.js';

export type GltfJson = GLTF.IGLTF;

export function damaged(cause: string): TakeForgeError {
  return new TakeForgeError(
    'damaged-file',
    `${cause}. Export the file again, or restore it from source control.`,
  );
}

/** A list from the file, or an empty one if it is absent. */
export function readList<T>(list: readonly T[] | undefined, name: string): readonly T[] {
  if (list === undefined) return [];
  if (!Array.isArray(list)) throw damaged(`"${name}" is not a list`);
  return list as readonly T[];
}

/** A list whose entries must be objects. */
export function readObjects<T extends object>(list: readonly T[] | undefined, name: string): readonly T[] {
  const entries = readList(list, name);
  const wrong = entries.findIndex((entry) => !isObject(entry));
  if (wrong >= 0) throw damaged(`entry ${wrong} of "${name}" is not an object`);
  return entries;
}

/** The entry that an index in the file points to. */
export function entryAt<T>(list: readonly T[] | undefined, index: unknown, kind: string, user: string): T {
  const entry = isCount(index) ? list?.[index] : undefined;
  if (entry !== undefined) return entry;
  throw damaged(`${user} refers to ${kind} ${JSON.stringify(index)}, which is out of range`);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Whether it is a number that single precision can hold. */
export function isFiniteFloat(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(Math.fround(value));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** glTF forbids empty lists. */
export function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}

const LISTS = [
  'accessors',
  'animations',
  'buffers',
  'bufferViews',
  'images',
  'meshes',
  'nodes',
  'scenes',
  'skins',
] as const;

/** Checks the outline that every other module relies on. Details are checked where they are used. */
export function checkOutline(json: GltfJson): void {
  if (!isObject(json) || !isObject(json.asset)) {
    throw new TakeForgeError(
      'unknown-format',
      'it is JSON, but not glTF: it has no "asset". Export it as glTF 2.0.',
    );
  }
  if (!/^"?2\b/.test(JSON.stringify(json.asset.version ?? null))) {
    const version = JSON.stringify(json.asset.version);
    throw new TakeForgeError('unknown-format', `it is glTF version ${version}. Export it as glTF 2.0.`);
  }
  const { minVersion } = json.asset as { minVersion?: unknown };
  if (minVersion !== undefined && !/^"?(2(\.0+)*|[01]\.\d+)"?$/.test(JSON.stringify(minVersion))) {
    throw new TakeForgeError(
      'unknown-format',
      `it needs a reader of glTF ${JSON.stringify(minVersion)} (its "minVersion"), and TakeForge reads 2.0. Export it as glTF 2.0.`,
    );
  }
  for (const name of LISTS) readObjects<object>(json[name], name);
}
