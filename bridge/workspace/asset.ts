import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { FileSettings } from '../../core/pipeline/settings.js';
import type { Origin } from '../../schemas/generated/provenance.js';
import { UNIT_NOTE, type FormatId, type Opened } from '../formats/format.js';
import type { ReadFile } from './read-bytes.js';

/** A scene, and the file that it came from. */
export interface Asset extends Opened {
  readonly path: string;
  readonly format: FormatId;
  /** For an Unreal package, such as `/Game/Hero/Run`. */
  readonly assetPath?: string;
  /** The file itself, then the buffers that it keeps in other files. */
  readonly files: readonly ReadFile[];
  /** Changes whenever one of them does. */
  readonly fingerprint: string;
  /** What its project file says of it. */
  readonly settings?: FileSettings;
}

const origins = new WeakMap<Asset['files'], Origin>();

/** How a provenance record names the asset. */
export function identify({ path, assetPath, files }: Asset): Origin {
  if (!origins.has(files)) {
    const hash = files.reduce((sum, { bytes }) => sum.update(bytes), createHash('sha256'));
    origins.set(files, { name: assetPath ?? basename(path), sha256: hash.digest('hex') });
  }
  return origins.get(files)!;
}

/** The asset in a unit that the user states, in place of its own. */
export function withUnit(asset: Asset, cmPerUnit: number): Asset {
  const notes = asset.notes?.filter((note) => note !== UNIT_NOTE);
  return { ...asset, space: { ...asset.space, cmPerUnit }, notes };
}
