import assert from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPackage } from '../../bridge/workspace/unreal/open-package.js';
import { TakeForgeError } from '../../core/errors.js';
import { writeTree } from '../support/cli.js';
import { sequencePackage, skeletonPackage } from '../support/uasset-file.js';
import { checkScene } from './expectations.js';
import { mutateBytes } from './mutations.js';

/** Between them, each key layout and each layout of tags. */
const SAVES = [
  ['4.27', 'sequence'],
  ['5.0', 'model'],
  ['5.1', 'model'],
  ['5.7', 'model'],
  ['5.3', 'channels'],
  ['5.6', 'channels'],
];
const BONES = ['root', 'pelvis', 'foot_l', 'ik_foot_l'].map((name, bone) => ({
  name,
  parent: bone - 1,
  retargeting: 'Skeleton',
}));
const keys = (step) => [0, 1, 2, 3].map((key) => [key * step, 5, 90 - key]);
const CLIP = {
  keyCount: 4,
  tracks: BONES.slice(0, 3).map(({ name }, bone) => ({
    name,
    positions: keys(bone),
    angles: keys(20),
    scales: [[1, 1, 1]],
  })),
  curves: [
    {
      name: 'Lock',
      keys: [
        [0, 0, 1],
        [0.03, 1, 2, 0, 4],
        [0.06, 1, 0],
        [0.1, 0],
      ],
    },
  ],
  markers: [['L', 0.05]],
  layers: ['pelvis'],
  tags: { bLoop: true, AdditiveAnimType: 'AAT_LocalSpaceBase' },
};

/** Runs one case in an empty folder: a clip and its skeleton, one of them damaged. Without `random` both are sound. */
export function uassetTarget() {
  const samples = SAVES.map(([engine, layout]) => ({
    'Walk.uasset': sequencePackage({ ...CLIP, engine, layout }),
    'SK_Hero.uasset': skeletonPackage(BONES, { engine }),
  }));
  let cases = 0;
  return async (folder, random?) => {
    const files = { ...(random?.pick(samples) ?? samples[0]) };
    const damaged = random?.oneIn(4) ? 'SK_Hero.uasset' : 'Walk.uasset';
    if (random) files[damaged] = mutateBytes(random, files[damaged]);
    // Cases follow faster than a file's time changes, so in one folder a cached skeleton could pass for the next.
    const content = join(folder, String(cases++), 'Content');
    writeTree(content, files);
    try {
      const opened = openPackage(join(content, 'Walk.uasset'));
      if ('passedOver' in opened) return 'refused';
      checkScene(opened);
      return 'done';
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
      return 'refused';
    } finally {
      const left = readdirSync(content).map((name) => [name, readFileSync(join(content, name))]);
      assert.deepEqual(Object.fromEntries(left), files, 'a package was written');
    }
  };
}
