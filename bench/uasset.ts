import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openPackage } from '../bridge/workspace/unreal/open-package.js';
import { findProject } from '../bridge/workspace/unreal/project.js';
import { cpuMicroseconds } from './cpu-time.js';
import { DATA, listFiles, unlessRefused } from './data.js';
import { medians } from './process.js';
import type { Row } from './row.js';
import { compareParked, compareTwins } from './uasset/accuracy.js';
import { measureMemory } from './uasset/memory.js';

const SAMPLES = join(DATA, 'uasset');
const ROUNDS = 15;

/** Reading Unreal packages: speed, memory, and whether poses are right. `folder` has a project in each subfolder. */
export async function run(folder = SAMPLES): Promise<Row[]> {
  if (!existsSync(folder)) return [{ measure: 'Unreal packages', value: `skipped: ${folder} is absent` }];
  const rows: Row[] = [];
  const allClips: string[] = [];
  for (const root of readdirSync(folder).map((name) => join(folder, name))) {
    if (!findProject(root)) continue;
    const packages = listFiles(root, '.uasset');
    const clips = packages.filter(isClip);
    if (clips.length === 0) continue;
    allClips.push(...clips);
    rows.push(...measureSpeed(basename(root), packages, clips), ...compareParked(basename(root), clips));
  }
  if (allClips.length === 0) return [{ measure: 'Unreal packages', value: `skipped: no clips in ${folder}` }];
  return [...rows, ...compareTwins(allClips, listFiles(folder, '.fbx')), ...measureMemory(allClips[0])];
}

function measureSpeed(project: string, packages: readonly string[], clips: readonly string[]): Row[] {
  const hash = (file: string): unknown => createHash('sha256').update(readFileSync(file)).digest();
  const [reading, hashing, readingAll, hashingAll] = medians(
    ROUNDS,
    () => cpuMs(clips, isClip),
    () => cpuMs(clips, hash),
    () => cpuMs(packages, isClip),
    () => cpuMs(packages, hash),
  );
  const row = (what: string, ours: number, floor: number): Row => ({
    measure: `${project}: ${what}`,
    value: `${ours.toFixed(1)} ms of CPU, ${(ours / floor).toFixed(1)} times`,
    beside: `read and SHA-256 ${floor.toFixed(1)} ms`,
    target: { text: 'at most 3 times', met: ours <= 3 * floor },
  });
  return [
    row(`${clips.length} clips`, reading, hashing),
    row(`all ${packages.length} packages`, readingAll, hashingAll),
  ];
}

function isClip(file: string): boolean {
  return unlessRefused(() => 'clips' in openPackage(file, { skeletons: false })) ?? false;
}

function cpuMs(files: readonly string[], work: (file: string) => unknown): number {
  return cpuMicroseconds(() => files.forEach((file) => work(file))) / 1000;
}
