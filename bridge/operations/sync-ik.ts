import { resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { syncIk, syncIkLinks } from '../../core/solvers/follow/sync-ik.js';
import type { SyncIkResult } from '../../schemas/generated/sync-ik-run.js';
import type { SyncIkOptions } from '../../schemas/generated/sync-ik-request.js';
import { changesOf, selectTakes } from '../workspace/asset.js';
import { outputPath, type Input } from '../workspace/inputs.js';
import { GLTF_EXTENSIONS, READABLE_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { writeCopy, writeInPlace } from '../workspace/write.js';
import type { Operation } from './operation.js';

export interface SyncIkFileOptions extends SyncIkOptions {
  readonly clip?: string;
  readonly dryRun?: boolean;
  /** Write a copy here, and leave the input alone. */
  readonly out?: string;
  readonly force?: boolean;
}

export const syncIkOperation: Operation<SyncIkFileOptions, SyncIkResult> = {
  name: 'sync-ik',

  filter: ({ out, dryRun }) => ({
    extensions: out === undefined ? GLTF_EXTENSIONS : READABLE_EXTENSIONS,
    skipFolder: out,
    clearsLeftovers: !dryRun,
  }),

  async run(input, options) {
    try {
      return await syncFile(input, options);
    } catch (error) {
      // Another run may just have repaired it. Starting over gives the right result either way.
      if (error instanceof TakeForgeError && error.code === 'stale') return syncFile(input, options);
      throw error;
    }
  },

  count(result) {
    const clips = (status: string): number =>
      result?.clips.filter((clip) => clip.status === status).length ?? 0;
    return {
      written: result?.output === undefined ? 0 : 1,
      repaired: clips('repaired'),
      inSync: clips('in-sync'),
      kept: clips('kept'),
      noIkBones: clips('no-ik-bones'),
    };
  },
};

async function syncFile(input: Input, options: SyncIkFileOptions): Promise<SyncIkResult> {
  const asset = await readAsset(input.path);
  const output = options.out === undefined ? input.path : outputPath(input, '', options.out);
  const isInPlace = resolve(output) === resolve(input.path);
  if (isInPlace && !asset.gltf && !options.dryRun) throw cannotEdit(asset.format);

  const takes = selectTakes(asset, options.clip);
  // With no clip to bake, a misnamed rig or a bad rule should still come to light.
  if (takes.length === 0) syncIkLinks(asset.skeleton, options);
  const transactions = takes.map((take) => syncIk(take, options));
  const changes = takes.flatMap((take, index) => changesOf(take, transactions[index]));
  const clips = transactions.map(({ report }) => report);

  if (options.dryRun || (isInPlace && changes.length === 0)) return { clips };
  if (isInPlace) writeInPlace(asset, changes);
  else await writeCopy(asset, changes, output, options);
  return { output, clips };
}

function cannotEdit(format: string): TakeForgeError {
  return new TakeForgeError(
    'not-writable',
    `TakeForge does not rewrite ${format.toUpperCase()} files. Either import it into Unreal and run Sync IK Bones ` +
      'in the editor, or add --out x.glb for a glTF copy of its skeleton and clips.',
  );
}
