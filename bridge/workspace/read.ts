import { extname, parse } from 'node:path';
import { timeRange } from '../../core/animation/timeline.js';
import { TakeForgeError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import type { Asset, Scene } from './asset.js';
import { isGlb } from '../formats/gltf/container.js';
import { readGltf } from '../formats/gltf/read.js';
import { readSideBuffer } from './side-files.js';
import { readBytes } from './read-bytes.js';
import { decodeText } from '../formats/text.js';

/** Reads a glTF, FBX or BVH file. Errors do not name it: see `naming`. */
export async function readAsset(path: string): Promise<Asset> {
  const { bytes, fingerprint } = readBytes(path);
  const format = formatOf(bytes, path);
  const scene = await readScene(format, bytes, path);
  checkDurations(scene, bytes.length);
  return { ...scene, path, format, bytes, fingerprint };
}

async function readScene(format: Asset['format'], bytes: Buffer, path: string): Promise<Scene> {
  if (format === 'fbx') return (await import('../formats/fbx/read.js')).readFbx(bytes);
  if (format === 'bvh') return (await import('../formats/bvh/read.js')).readBvh(bytes, parse(path).name);
  return readGltf(bytes, (uri) => readSideBuffer(path, uri));
}

/** The content decides, since files get renamed. The extension only picks whose error a broken one gets. */
function formatOf(bytes: Buffer, path: string): Asset['format'] {
  if (bytes.length === 0)
    throw new TakeForgeError(
      'empty-file',
      'it is empty. Export it again, or restore it from source control.',
    );
  if (isGlb(bytes)) return 'gltf';
  const start = decodeText(bytes.subarray(0, 256)).replace(/^ï»¿/, '').trimStart();
  const extension = extname(path).toLowerCase();
  if (start.startsWith('{')) return 'gltf';
  if (/^(Kaydara FBX|; FBX|FBXHeaderExtension)/.test(start)) return 'fbx';
  if (/^hierarchy\b/i.test(start) || extension === '.bvh') return 'bvh';
  if (extension === '.fbx') return 'fbx';
  throw new TakeForgeError('unknown-format', 'it is not a glTF, FBX or BVH file. Export it as one of those.');
}

/** Tools fill sparse clips with frames, so a few keys far apart would claim memory that the file never had. */
function checkDurations({ clips }: Scene, fileBytes: number): void {
  let total = 0;
  for (const clip of clips) {
    const { start, end } = timeRange(clip);
    checkLimit('clipSeconds', Math.max(end, end - start), `clip "${clip.name}"`);
    total += end - start;
  }
  checkLimit('clipSeconds', total > fileBytes / 20 ? total : 0, 'for a file so small, it');
}
