import { parse } from 'node:path';
import type { Scene } from '../../core/animation/take.js';
import { timeRange } from '../../core/animation/timeline.js';
import { TakeForgeError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { detectFormat, formatByName, loadFormat } from '../formats/index.js';
import type { Asset } from './asset.js';
import { readBytes, type ReadFile } from './read-bytes.js';
import { readSideFile } from './side-files.js';

/** Reads a glTF, FBX or BVH file, or an Unreal package, as it stands. */
export async function readScene(path: string, skeletons = true): Promise<Asset> {
  const asset = formatByName(path) === 'uasset' ? await readPackage(path, skeletons) : await readFile(path);
  checkDurations(
    asset,
    asset.files.reduce((sum, { bytes }) => sum + bytes.length, 0),
  );
  return asset;
}

async function readFile(path: string): Promise<Asset> {
  const own = readBytes(path);
  const files: ReadFile[] = [own];
  const format = detectFormat(own.bytes, path);
  const opened = await (
    await loadFormat(format)
  ).read(own.bytes, {
    name: parse(path).name,
    readSideFile: (uri) => files[files.push(readSideFile(path, uri)) - 1].bytes,
  });
  return { ...opened, path, format, files, fingerprint: files.map(({ fingerprint }) => fingerprint).join() };
}

async function readPackage(path: string, skeletons: boolean): Promise<Asset> {
  const opened = (await import('./unreal/open-package.js')).openPackage(path, { skeletons });
  if ('passedOver' in opened)
    throw new TakeForgeError('not-a-clip', `${opened.passedOver}. Name a sequence, or its folder.`);
  const { bytes, ...rest } = opened;
  return { ...rest, path, format: 'uasset', files: [{ path, bytes, fingerprint: rest.fingerprint }] };
}

/** Tools fill sparse clips with frames, so a few keys far apart would claim memory that the file never had. */
function checkDurations({ clips }: Scene, fileBytes: number): void {
  let total = 0;
  for (const clip of clips) {
    const { start, end } = timeRange(clip);
    checkLimit('clipSeconds', end - start, `clip "${clip.name}"`);
    total += end - start;
  }
  checkLimit('clipSeconds', total > fileBytes / 20 ? total : 0, 'for a file so small, it');
}
