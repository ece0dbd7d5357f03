import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { selectTakes, type Asset } from '../bridge/workspace/asset.js';
import { findInputs } from '../bridge/workspace/inputs.js';
import { READABLE_EXTENSIONS } from '../bridge/workspace/paths.js';
import { readAsset } from '../bridge/workspace/read.js';
import { packageRoot } from '../bridge/package.js';
import { TakeForgeError } from '../core/errors.js';
import { describeBody } from '../core/humanoid/describe.js';
import { accuracyRows } from './retarget/accuracy.js';
import { speedRows } from './retarget/speed.js';
import type { Row } from './row.js';

const DATA = join(packageRoot(), '..', 'shared', 'data');
/** A long capture at 120 frames a second, one at 100, one at 30, and a library of short clips at 24. */
const TIMED = ['01_01_jumps_and_turns.bvh', 'rokoko_jesse_dance.bvh', 'fair_zombie.bvh', 'library.glb'];

/** Every animated humanoid onto every glTF humanoid, beside three.js's `retargetClip` with the same bone map. */
export async function run(): Promise<Row[]> {
  if (!existsSync(DATA)) return [{ measure: 'Retarget', value: 'skipped: ../shared/data is absent' }];
  const humanoids = await readHumanoids();
  const named = (name: string): Asset => humanoids.find(({ path }) => basename(path) === name)!;
  const sources = humanoids.filter((asset) => selectTakes(asset).some(({ clip }) => clip.tracks.length > 0));
  return [
    ...TIMED.flatMap((name) => speedRows(named(name), named('mannequin.glb'))),
    ...accuracyRows(
      sources,
      humanoids.filter(({ gltf }) => gltf),
    ),
  ];
}

async function readHumanoids(): Promise<Asset[]> {
  const humanoids: Asset[] = [];
  for (const { path } of findInputs([DATA], { extensions: READABLE_EXTENSIONS })) {
    const asset = await readAsset(path);
    try {
      describeBody(asset);
      humanoids.push(asset);
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
    }
  }
  return humanoids;
}
