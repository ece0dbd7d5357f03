import { footLock, type FootLockOptions } from '../../core/solvers/foot-lock/foot-lock.js';
import type { FootLockResult } from '../../schemas/generated/foot-lock-run.js';
import { changesOf, selectTakes } from '../workspace/asset.js';
import { outputPath } from '../workspace/inputs.js';
import { READABLE_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { writeCopy } from '../workspace/write.js';
import type { Operation } from './operation.js';

export const FOOT_LOCK_SUFFIX = '_FootLock';

export interface FootLockFileOptions extends Pick<FootLockOptions, 'stretch' | 'speedCmPerSecond' | 'map'> {
  readonly clip?: string;
  readonly dryRun?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

export const footLockOperation: Operation<FootLockFileOptions, FootLockResult> = {
  name: 'foot-lock',

  filter: ({ out, dryRun }) => ({
    extensions: READABLE_EXTENSIONS,
    skipSuffix: FOOT_LOCK_SUFFIX,
    skipFolder: out,
    clearsLeftovers: !dryRun,
  }),

  async run(input, options) {
    const asset = await readAsset(input.path);
    const takes = selectTakes(asset, options.clip);
    const transactions = takes.map((take) => footLock(take, options));
    const clips = transactions.map(({ report }) => report);
    if (options.dryRun || takes.length === 0) return { clips };

    const output = outputPath(input, FOOT_LOCK_SUFFIX, options.out);
    const changes = takes.flatMap((take, index) => changesOf(take, transactions[index]));
    await writeCopy(asset, changes, output, options);
    return { output, clips };
  },

  count(result) {
    const clips = (status: string): number =>
      result?.clips.filter((clip) => clip.status === status).length ?? 0;
    return {
      written: result?.output === undefined ? 0 : 1,
      locked: clips('locked'),
      still: clips('still'),
      noContacts: clips('no-contacts'),
    };
  },
};
