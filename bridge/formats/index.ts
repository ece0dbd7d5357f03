import { extname } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import type { Format, FormatId } from './format.js';
import { isGlb } from './gltf/container.js';
import { decodeText } from './text.js';

const EXTENSIONS: Readonly<Record<FormatId, readonly string[]>> = {
  gltf: ['.glb', '.gltf', '.vrm', '.vrma'],
  fbx: ['.fbx'],
  bvh: ['.bvh'],
  uasset: ['.uasset'],
};

export const FORMAT_NAMES: Readonly<Record<FormatId, string>> = {
  gltf: 'glTF',
  fbx: 'FBX',
  bvh: 'BVH',
  uasset: 'Unreal package',
};

/** The formats that can be edited and made. */
export const WRITABLE: readonly FormatId[] = ['gltf', 'fbx'];

/** A package needs its project's other files, so the workspace opens it. */
export async function loadFormat(id: Exclude<FormatId, 'uasset'>): Promise<Format> {
  if (id === 'gltf') return (await import('./gltf/format.js')).FORMAT;
  return (id === 'fbx' ? await import('./fbx/format.js') : await import('./bvh/format.js')).FORMAT;
}

export function formatByName(path: string): FormatId | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as FormatId[]).find((id) => EXTENSIONS[id].includes(extension));
}

/** The content decides, since files get renamed. The extension only picks whose error a broken one gets. */
export function detectFormat(bytes: Buffer, path: string): Exclude<FormatId, 'uasset'> {
  if (bytes.length === 0)
    throw new TakeForgeError(
      'empty-file',
      'it is empty. Export it again, or restore it from source control.',
    );
  if (isGlb(bytes)) return 'gltf';
  const start = decodeText(bytes.subarray(0, 256)).replace(/^ï»¿/, '').trimStart();
  const named = formatByName(path);
  if (start.startsWith('{')) return 'gltf';
  if (/^(Kaydara FBX|; FBX|FBXHeaderExtension)/.test(start)) return 'fbx';
  if (/^hierarchy\b/i.test(start)) return 'bvh';
  if (named === 'fbx' || named === 'bvh') return named;
  throw new TakeForgeError(
    'unknown-format',
    'it is not a glTF, FBX or BVH file, or an Unreal package. Export it as one of those.',
  );
}
