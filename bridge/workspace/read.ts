import { withUnit, type Asset } from './asset.js';
import { findSettings, type SettingsSources } from './project/find.js';
import { currentFingerprint } from './read-bytes.js';
import { readScene } from './read-scene.js';

export interface ReadOptions extends SettingsSources {
  /** False refuses a skeleton's package as `not-a-clip`, like any other that holds no clip. */
  readonly skeletons?: boolean;
}

/** Reads a file of any format, with what its project file says of it. Errors do not name it: see `naming`. */
export async function readAsset(
  path: string,
  { skeletons = true, ...sources }: ReadOptions = {},
): Promise<Asset> {
  const asset = await readScene(path, skeletons);
  const settings = await findSettings(path, sources);
  if (!settings) return asset;
  const { cmPerUnit } = settings;
  // A package is in centimetres by definition.
  if (cmPerUnit === undefined || asset.format === 'uasset') return { ...asset, settings };
  return withUnit({ ...asset, settings }, cmPerUnit);
}

/** Whether the file and its buffers are still as they were read. */
export function isCurrent({ files }: Pick<Asset, 'files'>): boolean {
  return files.every(({ path, fingerprint }) => currentFingerprint(path) === fingerprint);
}
