import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runnerGlb } from '../bridge/demo/runner.js';
import type { Asset } from '../bridge/workspace/asset.js';
import { readAsset } from '../bridge/workspace/read.js';
import type { SyncIkResult } from '../schemas/generated/sync-ik-run.js';
import { DATA } from './data.js';
import type { Clip, Numbers } from '../core/animation/clip.js';
import { largestGap } from '../core/animation/gaps.js';
import type { Motion } from '../core/animation/motion.js';
import { Playback } from '../core/animation/playback.js';
import { findBones } from '../core/animation/skeleton.js';
import { bakeTimes } from '../core/animation/timeline.js';
import { MANNEQUIN_RULES } from '../core/solvers/follow/mannequin.js';
import { layOut, medians, nodeMs, nodeMsAndMegabytes, SCRATCH, SYNC_IK, timed } from './process.js';
import type { Row } from './row.js';
import { runOnFile } from './run-tool.js';

const PARKED = join(DATA, 'parked');

export async function run(): Promise<Row[]> {
  const hasData = existsSync(PARKED);
  const small = hasData ? readFileSync(join(PARKED, 'jog.glb')) : await runnerGlb();
  const rows = [
    ...(hasData
      ? await besideBlender()
      : [{ measure: 'many-clip GLB', value: 'skipped: ../shared is absent' }]),
    oneSmallFile(small),
    ...(await folders(small)),
    ...(await longTakes()),
  ];
  rmSync(SCRATCH, { recursive: true, force: true });
  return rows;
}

async function besideBlender(): Promise<Row[]> {
  const library = readFileSync(join(PARKED, 'library.glb'));
  const [ours] = medians(7, () => nodeMs([...SYNC_IK, layOut(library).file]));
  const row = { measure: 'library.glb, 46 clips', value: `${ours.toFixed(0)} ms` };
  if (spawnSync('blender', ['--version']).status !== 0)
    return [{ ...row, beside: 'Blender is not on the PATH' }];

  const { file, folder } = layOut(library);
  const baked = join(folder, 'blender.glb');
  const script = resolve('bench', 'blender_bake.py');
  const { ms } = timed('blender', ['-b', '--python-exit-code', '1', '-P', script, '--', baked, file]);
  nodeMs([...SYNC_IK, file]);
  const apartCm = ikBonesApartCm(await readAsset(file), await readAsset(baked));
  return [
    {
      ...row,
      beside: `Blender ${ms.toFixed(0)} ms: ${(ms / ours).toFixed(0)}x`,
      target: { text: '100x faster', met: ms / ours >= 100 },
    },
    {
      measure: "its IK bones from Blender's",
      value: `${apartCm.toFixed(4)} cm`,
      target: { text: 'within 0.01 cm', met: apartCm < 0.01 },
    },
  ];
}

function ikBonesApartCm(ours: Asset, theirs: Asset): number {
  const motionIn = (asset: Asset, clip: Clip, times: Numbers, bone: string): Motion =>
    Playback.of({ ...asset, clip }, times).component(findBones(asset.skeleton, bone)[0]);
  const distances = ours.clips.flatMap((clip) => {
    const twin = theirs.clips.find(({ name }) => name === clip.name);
    if (!twin) throw new Error(`Blender's file lacks the clip ${clip.name}.`);
    const times = bakeTimes(clip);
    return MANNEQUIN_RULES.map(
      ({ bone }) =>
        largestGap(motionIn(ours, clip, times, bone), motionIn(theirs, twin, times, bone)).distance,
    );
  });
  return Math.max(...distances) * ours.space.cmPerUnit;
}

function oneSmallFile(small: Uint8Array): Row {
  const [ours, bare] = medians(
    31,
    () => nodeMs([...SYNC_IK, layOut(small).file]),
    () => nodeMs(['-e', '0']),
  );
  return within('one small file', ours, 'node -e 0', bare, 2);
}

async function folders(small: Uint8Array): Promise<Row[]> {
  const rewrite = resolve('bench', 'sync-ik', 'rewrite.js');
  const [floor, ours] = medians(
    5,
    ...[[rewrite], SYNC_IK].map((program) => () => nodeMs([...program, layOut(small, 1000).folder])),
  );
  const [few, many] = [1000, 10_000].map((copies) =>
    nodeMsAndMegabytes([...SYNC_IK, layOut(small, copies).folder]),
  );
  const folder = join(SCRATCH, 'takes');
  for (const name of readdirSync(folder)) await requireInSync(join(folder, name));
  return [
    within('1,000 one-clip files', ours, 'read, write, flush, rename', floor, 2),
    within('10,000 files', many.ms, '1,000 files', few.ms, 11),
    {
      measure: '10,000 files, peak memory',
      value: `${many.megabytes.toFixed(0)} MB`,
      beside: `1,000 files ${few.megabytes.toFixed(0)} MB`,
      target: { text: 'flat (within 1.25x)', met: many.megabytes <= 1.25 * few.megabytes },
    },
  ];
}

async function longTakes(): Promise<Row[]> {
  const results = [];
  for (const seconds of [360, 3600]) {
    const { file } = layOut(await runnerGlb({ seconds, frameRate: 120, rootMotion: true }));
    results.push(nodeMsAndMegabytes([...SYNC_IK, file]));
    await requireInSync(file);
  }
  const [short, hour] = results;
  return [
    within('one hour at 120 fps', hour.ms, 'six minutes', short.ms, 11),
    {
      measure: 'one hour, peak memory',
      value: `${hour.megabytes.toFixed(0)} MB`,
      target: { text: 'under 1 GB', met: hour.megabytes < 1024 },
    },
  ];
}

function within(measure: string, ms: number, peer: string, peerMs: number, factor: number): Row {
  return {
    measure,
    value: `${ms.toFixed(0)} ms`,
    beside: `${peer} ${peerMs.toFixed(0)} ms: ${(ms / peerMs).toFixed(1)}x`,
    target: { text: `within ${factor}x`, met: ms <= factor * peerMs },
  };
}

async function requireInSync(path: string): Promise<void> {
  const { clips } = await runOnFile<SyncIkResult>('sync-ik', path, { dryRun: true });
  if (clips.some(({ status }) => status !== 'in-sync')) throw new Error(`The run left ${path} out of sync.`);
}
