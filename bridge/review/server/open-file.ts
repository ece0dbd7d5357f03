import { dirname } from 'node:path';
import { TakeForgeError } from '../../../core/errors.js';
import type { FileSettings } from '../../../core/pipeline/settings.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import { loadFormat } from '../../formats/index.js';
import type { Asset } from '../../workspace/asset.js';
import type { Input } from '../../workspace/inputs.js';
import { findProjectFile } from '../../workspace/project/find.js';
import { readAsset } from '../../workspace/read.js';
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
  const project = await fingerprintProject(path);
  const read = await readAsset(path, { skeletons: !isFound });
  const asset: Asset = {
    ...read,
    fingerprint: [read.fingerprint, project, cmPerUnit].join(';'),
    settings: map ? withMap(read.settings, map) : read.settings,
    ...(cmPerUnit && {
      space: { ...read.space, cmPerUnit },
      notes: read.notes?.filter((note) => !/\bunit\b/.test(note)),
    }),
  };
  const stores = asset.format === 'fbx' ? [...(await loadFormat('fbx')).supports] : undefined;
  return { asset, takes: toReviewTakes(asset, stores) };
}

/** It changes when the takeforge.json that governs this file does, or a file that it names. */
export function fingerprintProject(path: string): Promise<string> {
  return findProjectFile(dirname(path)).then(
    (project) => project?.files.map(({ fingerprint }) => fingerprint).join() ?? '',
    // Reading the file itself reports a broken project file.
    String,
  );
}

function withMap(settings: FileSettings | undefined, map: BoneMap): FileSettings {
  return {
    isExcluded: () => false,
    ...settings,
    optionsFor: (clip) => ({ ...settings?.optionsFor(clip), map }),
  };
}
