import { addIkBones } from '../../core/tools/add-ik-bones/add-ik-bones.js';
import { syncIk } from '../../core/solvers/follow/sync-ik.js';
import type { AddIkBonesResult } from '../../schemas/generated/add-ik-bones-run.js';
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import { changesOf, selectTakes } from '../workspace/asset.js';
import { outputPath } from '../workspace/inputs.js';
import { GLTF_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { writeCopy } from '../workspace/write.js';
import type { Operation } from './operation.js';

const SUFFIX = '_IkBones';

export interface AddIkBonesFileOptions {
  readonly map?: BoneMap;
  readonly out?: string;
  readonly force?: boolean;
}

export const addIkBonesOperation: Operation<AddIkBonesFileOptions, AddIkBonesResult> = {
  name: 'add-ik-bones',

  filter: ({ out }) => ({
    extensions: GLTF_EXTENSIONS,
    skipSuffix: SUFFIX,
    skipFolder: out,
    clearsLeftovers: true,
  }),

  async run(input, options) {
    const asset = await readAsset(input.path);
    const { edits, report } = addIkBones(asset, options);
    const { added, rules, notes } = report;
    if (edits.length === 0) return { added, clips: [], notes };

    // A new root neither moves nor turns what it adopts, so the bake need not know of the adoption.
    const skeleton = [...asset.skeleton, ...edits[0].bones];
    const takes =
      rules.length === 0
        ? []
        : selectTakes({ ...asset, skeleton }).filter(({ clip }) => clip.tracks.length > 0);
    const bakes = takes.map((take) => syncIk(take, { rules }));
    const output = outputPath(input, SUFFIX, options.out);
    await writeCopy(
      asset,
      [...edits, ...takes.flatMap((take, at) => changesOf(take, bakes[at]))],
      output,
      options,
    );
    return { output, added, clips: bakes.map((bake) => bake.report), notes };
  },

  count: (result) => ({ written: result?.output === undefined ? 0 : 1 }),
};
