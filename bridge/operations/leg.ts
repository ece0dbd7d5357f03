import { extname, join, parse } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { controlsIn } from '../../core/solvers/leg/check-controls.js';
import { isCurve } from '../../core/solvers/leg/curves.js';
import { bakeControls } from '../../core/tools/leg-bake/bake.js';
import { extractControls } from '../../core/solvers/leg/extract.js';
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { LegBakeResult } from '../../schemas/generated/leg-bake-run.js';
import type { ControlsFile } from '../../schemas/generated/leg-controls.js';
import type { LegExtractResult } from '../../schemas/generated/leg-extract-run.js';
import {
  changesOf,
  requireClips,
  selectTakes,
  type Asset,
  type AssetTake,
  type Change,
} from '../workspace/asset.js';
import { namesFolder, outputPath, type Input } from '../workspace/inputs.js';
import { writeControls } from '../workspace/leg-controls.js';
import { READABLE_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { writeCopy } from '../workspace/write.js';
import type { Operation } from './operation.js';

export const LEG_BAKE_SUFFIX = '_Legs';

export interface LegExtractOptions {
  /** It may be left out where the file has one clip. */
  readonly clip?: string;
  readonly map?: BoneMap;
  readonly out?: string;
  readonly force?: boolean;
}

export interface LegBakeOptions extends LegExtractOptions {
  readonly controls: ControlsFile;
}

const count = (result?: object): Record<string, number> => ({ written: result ? 1 : 0 });

export const legExtractOperation: Operation<LegExtractOptions, LegExtractResult> = {
  name: 'leg-extract',
  filter: () => ({ extensions: READABLE_EXTENSIONS, clearsLeftovers: true }),
  count,

  async run(input, options) {
    const take = oneTake(await readAsset(input.path), options.clip);
    const controls = extractControls(take, describeBody(take, options.map));
    const output = controlsPath(input, options.out);
    await writeControls(output, controls, options);
    const keyed = controlsIn(controls).flatMap(([place, control]) => (isCurve(control) ? [place] : []));
    return { output, clip: take.clip.name, keyed };
  },
};

export const legBakeOperation: Operation<LegBakeOptions, LegBakeResult> = {
  name: 'leg-bake',
  filter: ({ out }) => ({
    extensions: READABLE_EXTENSIONS,
    skipSuffix: LEG_BAKE_SUFFIX,
    skipFolder: out,
    clearsLeftovers: true,
  }),
  count,

  async run(input, { controls, clip = controls.clip, map, out, force }) {
    const asset = await readAsset(input.path);
    const isBare = asset.clips.length === 0;
    // A rig with no clips is posed from rest, into a new clip.
    const take = isBare
      ? oneTake({ ...asset, clips: [{ name: clip ?? 'Legs', tracks: [] }] })
      : oneTake(asset, clip);
    const transaction = bakeControls(take, describeBody(take, map), controls);
    const changes: Change[] = isBare
      ? transaction.edits.map(({ tracks }) => ({ kind: 'add-clip', clip: { ...take.clip, tracks } }))
      : changesOf(take, transaction);
    const output = outputPath(input, LEG_BAKE_SUFFIX, out);
    await writeCopy(asset, changes, output, { force });
    return { output, clips: [transaction.report] };
  },
};

function oneTake(asset: Asset, name?: string): AssetTake {
  requireClips(asset);
  const takes = selectTakes(asset, name);
  if (takes.length === 1) return takes[0];
  const names = takes.map(({ clip }) => `"${clip.name}"`).join(', ');
  throw new TakeForgeError('which-clip', `it has several clips. Choose one with --clip: ${names}.`);
}

function controlsPath(input: Input, out?: string): string {
  const { dir, name } = parse(input.mirror ?? parse(input.path).base);
  const file = `${name}${LEG_BAKE_SUFFIX}.json`;
  if (out === undefined) return join(parse(input.path).dir, file);
  if (namesFolder(out, input)) return join(out, dir, file);
  if (!READABLE_EXTENSIONS.includes(extname(out).toLowerCase())) return out;
  throw new TakeForgeError('bad-output', `${out}: the controls are JSON. End the name in .json.`);
}
