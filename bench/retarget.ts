import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { selectTakes } from '../core/pipeline/scene.js';
import { readAsset } from '../bridge/workspace/read.js';
import type { Take } from '../core/animation/take.js';
import { TakeForgeError } from '../core/errors.js';
import { describeBody } from '../core/humanoid/describe.js';
import { DATA } from './data.js';
import { measureAccuracy, type Source, type Target } from './retarget/accuracy.js';
import { measureSpeed } from './retarget/speed.js';
import type { Row } from './row.js';

/** The artists' own files. The compressed ones, and those in `parked/`, repeat their clips. */
const SOURCES = ['{mannequin-named,rigs,mocap}/**/*.{glb,gltf,fbx,bvh}', '!**/*-{draco,meshopt}.*'];
/** Six builds, from realistic to big-headed and short-legged. The first has the mannequin's IK bones. */
const TARGETS = [
  'parked/mannequin.glb',
  'rigs/makehuman-mixamorig.glb',
  'rigs/mannequiny.glb',
  'rigs/CesiumMan-named.glb',
  'rigs/kenney-human.glb',
  'rigs/kaykit-knight.glb',
];
/** A long capture at 120 frames a second, one at 100, one at 30, and a library of short clips at 24. */
const TIMED = [
  'mocap/cmu/01_01_jumps_and_turns.bvh',
  'mocap/bvh/rokoko_jesse_dance.bvh',
  'mocap/bvh/fair_zombie.bvh',
  'parked/library.glb',
];
/** A larger folder is sampled evenly, in name order. */
const MOST_FILES = 60;

/** Retarget's accuracy and speed, beside three.js's. With a folder, only its accuracy, on that folder's clips. */
export async function run(folder?: string): Promise<Row[]> {
  if (!existsSync(DATA)) return [{ measure: 'Retarget', value: 'skipped: ../shared/data is absent' }];
  const targets: Target[] = [];
  for (const name of TARGETS) targets.push({ name: basename(name), rig: await readAsset(join(DATA, name)) });

  const paths = folder
    ? globSync('**/*.{glb,gltf,fbx,bvh}', { cwd: folder, absolute: true, caseSensitiveMatch: false })
    : globSync(SOURCES, { cwd: DATA, absolute: true });
  const step = Math.ceil(paths.length / MOST_FILES);
  const rows = await measureFiles(
    paths.sort().filter((_, index) => index % step === 0),
    targets,
  );
  for (const name of folder ? [] : TIMED)
    rows.push(...measureSpeed(basename(name), await readClips(join(DATA, name)), targets[0].rig));
  return rows;
}

async function measureFiles(paths: readonly string[], targets: readonly Target[]): Promise<Row[]> {
  const sources: Source[] = [];
  const leftOut = new Map<string, number>();
  const leaveOut = (reason: string): unknown => leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
  for (const path of paths) {
    try {
      const takes = await readClips(path);
      if (takes.length === 0) leaveOut('no clip');
      sources.push(
        ...takes.map((take) => ({
          name: `${basename(path)} ${take.clip.name}`,
          take,
          body: describeBody(take),
        })),
      );
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
      leaveOut(error.code);
    }
  }
  const reasons = [...leftOut].map(([reason, count]) => `${count} ${reason}`).join(', ');
  return [
    { measure: 'Files', value: `${paths.length}; left out: ${reasons || 'none'}` },
    ...(sources.length > 0 ? measureAccuracy(sources, targets) : []),
  ];
}

async function readClips(path: string): Promise<Take[]> {
  return selectTakes(await readAsset(path)).filter(({ clip }) => clip.tracks.length > 0);
}
