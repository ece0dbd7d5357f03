import { dirname } from 'node:path';
import { TakeForgeError } from '../../../core/errors.js';
import type { FileSettings } from '../../../core/pipeline/settings.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import { loadFormat } from '../../formats/index.js';
import { withUnit, type Asset } from '../../workspace/asset.js';
import type { Input } from '../../workspace/inputs.js';
import { loadBaseline } from '../../workspace/project/baseline.js';
import { findBaselinePath, findProjectFile } from '../../workspace/project/find.js';
import { readAsset } from '../../workspace/read.js';
import { fingerprintEntries } from './accepting.js';
import { toReviewTakes, type NamedTake } from './listed-takes.js';

export interface OpenFile {
  /** With all that is stated of it. Its fingerprint changes with that too, so that a preview made before is stale. */
  readonly asset: Asset;
  readonly takes: readonly NamedTake[];
}

/** What the user has stated in this review. It beats takeforge.json. */
export interface Stated {
  readonly map?: BoneMap;
  readonly cmPerUnit?: number;
}

export async function openFile(
  { path, failure, isFound }: Input,
  { map, cmPerUnit }: Stated,
): Promise<OpenFile> {
  if (failure) throw new TakeForgeError(failure.code, failure.message);
  const project = (await findSettingsFingerprint(path))(path);
  const read = await readAsset(path, { skeletons: !isFound });
  const asset: Asset = {
    ...(cmPerUnit ? withUnit(read, cmPerUnit) : read),
    fingerprint: [read.fingerprint, project, cmPerUnit].join(';'),
    settings: map ? withMap(read.settings, map) : read.settings,
  };
  const stores = asset.format === 'fbx' ? [...(await loadFormat('fbx')).supports] : undefined;
  return { asset, takes: toReviewTakes(asset, stores) };
}

/**
 * Gives each file beside this one a fingerprint. It changes with their takeforge.json, a file that it names, or that
 * file's entries in the baseline.
 */
export async function findSettingsFingerprint(path: string): Promise<(file: string) => string> {
  try {
    const [project, baselinePath] = [await findProjectFile(dirname(path)), await findBaselinePath(path)];
    const baseline = baselinePath === undefined ? undefined : await loadBaseline(baselinePath);
    const shared = project?.files.map(({ fingerprint }) => fingerprint) ?? [];
    return (file) => [...shared, fingerprintEntries(baseline?.entriesFor(file))].join();
  } catch (error) {
    // Reading the file itself reports a broken project file or baseline.
    return () => String(error);
  }
}

function withMap(settings: FileSettings | undefined, map: BoneMap): FileSettings {
  return {
    isExcluded: () => false,
    ...settings,
    optionsFor: (clip) => ({ ...settings?.optionsFor(clip), map }),
  };
}
