// Root Motion against the roots that animators made, and both tools as repairs, on each project in a folder.
import { basename } from 'node:path';
import { Analysis } from '../core/analysis/analysis.js';
import type { Take } from '../core/animation/take.js';
import { ignoreRefusal, listInputs, readTakes } from './data.js';
import { extractAgain, repairInjected } from './locomotion/trials.js';
import { measureProjects } from './projects.js';
import { seeded } from './random.js';
import type { Row } from './row.js';
import { Tally } from './tally.js';

const NEAR = { degrees: 10, cm: 10 };
const CODES = [
  'root-tilt',
  'root-height',
  'root-offset',
  'root-sway',
  'root-motion-setting',
  'loop-seam',
  'loop-velocity',
] as const;
/** Faults of one code are injected into no more of a project's clips than this. */
const MOST_REPAIRS = 40;

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined) return [{ measure: 'locomotion', value: 'skipped: give a folder of projects' }];
  return measureProjects(folder, measureProject);
}

async function measureProject(project: string): Promise<Row[]> {
  const [tally, random] = [new Tally(), seeded(1)];
  for (const path of listInputs(project))
    for (const take of await readTakes(path))
      await measureTake(take, basename(path), tally, random).catch(ignoreRefusal);
  return tally
    .rows((measure) => (/cycles|turns/.test(measure) ? 90 : undefined))
    .sort((a, b) => a.measure.localeCompare(b.measure));
}

async function measureTake(take: Take, name: string, tally: Tally, random: () => number): Promise<void> {
  const { additive, poseSource } = take.clip.settings ?? {};
  if (additive || poseSource || !new Analysis(take).humanoid) return;
  const end = await extractAgain(take, name);
  if (end)
    tally.add(
      `root ends within 10° and 10 cm, ${end.kind}`,
      end.degrees <= NEAR.degrees && end.cm <= NEAR.cm,
      name,
    );
  for (const code of CODES) {
    const measure = `injected ${code} repaired`;
    if (tally.countTrials(measure) >= MOST_REPAIRS) continue;
    const left = await repairInjected(code, take, random);
    if (left) tally.add(measure, left.length === 0, `${name} ${left.join()}`);
  }
}
