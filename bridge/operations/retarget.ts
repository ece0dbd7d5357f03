import { createHash } from 'node:crypto';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import type { AddClip, Transaction } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import { roleNames } from '../../core/humanoid/roles.js';
import { retarget, type RetargetOptions } from '../../core/tools/retarget/retarget.js';
import { describeRig, describeRigs } from '../../core/tools/retarget/describe-rigs.js';
import { requireRoot } from '../../core/tools/retarget/root-motion.js';
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { Origin } from '../../schemas/generated/provenance.js';
import type { RetargetReport } from '../../schemas/generated/retarget-report.js';
import type { RetargetResult } from '../../schemas/generated/retarget-run.js';
import { requireClips, selectTakes, type Asset, type AssetTake } from '../workspace/asset.js';
import { readSideBuffer } from '../workspace/side-files.js';
import { outputPath, type Input } from '../workspace/inputs.js';
import { GLTF_EXTENSIONS, READABLE_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { naming } from '../workspace/system-errors.js';
import { writeCopy } from '../workspace/write.js';
import { VERSION } from '../package.js';
import type { Operation } from './operation.js';

const SUFFIX = '_Retarget';
/** What exporters call a clip that nobody named. */
const UNNAMED =
  /^(|mixamo\.com|take ?0*1|unreal take|anim(ation)?[ _]?0*|armature(action)?|.*\|mixamo\.com(\|layer0)?)$/i;

export interface RetargetFileOptions extends Omit<RetargetOptions, 'origins'> {
  /** The path of the glTF character. */
  readonly target: string;
  readonly clip?: string;
  readonly out?: string;
  readonly force?: boolean;
}

/** Each source gives one copy of the target, with the source's clips added. */
export const retargetOperation: Operation<RetargetFileOptions, RetargetResult> = {
  name: 'retarget',

  filter: ({ out }) => ({
    extensions: READABLE_EXTENSIONS,
    skipSuffix: SUFFIX,
    skipFolder: out,
    clearsLeftovers: true,
  }),

  async run(input, options) {
    if (input.mirror !== undefined && resolve(input.path) === resolve(options.target)) return { clips: [] };
    const target = await readTarget(options);
    const transactions = retargetAsset(await readAsset(input.path), target, options);
    const output =
      options.out === undefined
        ? besideTarget(input, options.target)
        : outputPath(input, SUFFIX, options.out);
    await writeCopy(
      target,
      transactions.flatMap(({ edits }) => edits),
      output,
      options,
    );
    return { output, clips: transactions.map(({ report }) => report) };
  },

  count: (result) => ({ written: result?.output === undefined ? 0 : 1, clips: result?.clips.length ?? 0 }),
};

/** A new clip for the target from each of the source's, named and with its provenance. */
export function retargetAsset(
  source: Asset,
  target: Asset,
  options: Omit<RetargetOptions, 'origins'> & { readonly clip?: string } = {},
): Transaction<RetargetReport, AddClip>[] {
  const takes = movingTakes(source, options.clip);
  const names = clipNames(takes, source, target, options.name);
  const origins = { source: originOf(source), target: originOf(target), toolVersion: VERSION };
  return takes.map((take, at) => retarget(take, target, { ...options, name: names[at], origins }));
}

/** By the options of the run, so that a run reads its target once and the next run reads it afresh. */
const targets = new WeakMap<RetargetFileOptions, Promise<Asset>>();

/** Reads the target and checks that it can take a clip. Errors name it. */
export function readTarget(options: RetargetFileOptions): Promise<Asset> {
  const read = async (): Promise<Asset> => {
    const asset = await readAsset(options.target);
    if (!asset.gltf) {
      throw new TakeForgeError(
        'not-writable',
        `the target must be a glTF character, and this is ${asset.format.toUpperCase()}. Export it as .glb, or retarget in Unreal.`,
      );
    }
    const { body } = describeRig(asset, 'target', options.map);
    if (options.rootMotion === 'extract') requireRoot(body);
    return asset;
  };
  if (!targets.has(options)) targets.set(options, naming(options.target, read));
  return targets.get(options)!;
}

/** The roles that a run would use for this source and its target. */
export async function boneMapFor(sourcePath: string, options: RetargetFileOptions): Promise<BoneMap> {
  const [take] = movingTakes(await readAsset(sourcePath), options.clip);
  const figures = describeRigs(take, await readTarget(options), options.map);
  const [source, target] = figures.map(({ skeleton, body }) => roleNames(skeleton, body.roles));
  return { version: 1, source, target };
}

/** An FBX often holds an empty take beside its real one. */
function movingTakes(source: Asset, name: string | undefined): AssetTake[] {
  const takes = selectTakes(source, name);
  const moving = takes.filter(({ clip }) => clip.tracks.length > 0);
  if (moving.length === 0 && name === undefined) requireClips({ ...source, clips: [] });
  return moving.length > 0 ? moving : takes;
}

/** Names that tell the new clips from each other and from those that the target has. */
function clipNames(
  takes: readonly AssetTake[],
  source: Asset,
  target: Asset,
  label: string | undefined,
): string[] {
  const taken = new Set(target.clips.map(({ name }) => name));
  return takes.map(({ clip }) => {
    const own = UNNAMED.test(clip.name) ? parse(source.path).name : clip.name;
    const wanted = label === undefined ? own : takes.length > 1 ? `${label}_${own}` : label;
    let name = wanted;
    for (let count = 1; taken.has(name); count++) name = `${wanted}${SUFFIX}${count > 1 ? count : ''}`;
    taken.add(name);
    return name;
  });
}

/** `mannequin_run_Retarget.glb`. A source's subfolders go into the name, so that two `run`s do not collide. */
function besideTarget({ path, mirror = basename(path) }: Input, target: string): string {
  const source = mirror.slice(0, mirror.length - extname(mirror).length).replace(/[\\/]/g, '_');
  const { name, ext } = parse(target);
  return join(
    dirname(target),
    `${name}_${source}${SUFFIX}${GLTF_EXTENSIONS.includes(ext.toLowerCase()) ? ext : '.glb'}`,
  );
}

const hashes = new WeakMap<Buffer, string>();

function originOf(asset: Asset): Origin {
  if (!hashes.has(asset.bytes)) hashes.set(asset.bytes, hashOf(asset));
  return { name: basename(asset.path), sha256: hashes.get(asset.bytes) };
}

function hashOf({ path, bytes, gltf }: Asset): string {
  const hash = createHash('sha256').update(bytes);
  for (const { uri } of gltf?.container.json.buffers ?? [])
    if (uri !== undefined && !uri.startsWith('data:')) hash.update(readSideBuffer(path, uri));
  return hash.digest('hex');
}
