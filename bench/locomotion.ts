// Root Motion against the roots that animators made, and both tools as repairs, on each project in a folder.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findInputs } from '../bridge/workspace/inputs.js';
import { readAsset } from '../bridge/workspace/read.js';
import { Analysis } from '../core/analysis/analysis.js';
import { TakeForgeError } from '../core/errors.js';
import { selectTakes } from '../core/pipeline/scene.js';
import { seeded } from './check/trials.js';
import { extractAgain, repairInjected } from './locomotion/trials.js';
import type { Row } from './row.js';

const NEAR = { degrees: 10, cm: 10, share: 0.9 };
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
  const rows: Row[] = [];
  for (const name of readdirSync(folder)) rows.push(...(await measureProject(join(folder, name))));
  return rows;
}

async function measureProject(project: string): Promise<Row[]> {
  const tallies = new Map<string, boolean[]>();
  const tally = (measure: string, isHit: boolean): void =>
    void tallies.set(measure, [...(tallies.get(measure) ?? []), isHit]);
  const random = seeded(1);
  for (const { path } of findInputs([{ path: project }])) {
    try {
      for (const take of selectTakes(await readAsset(path))) {
        const { additive, poseSource } = take.clip.settings ?? {};
        if (additive || poseSource || !new Analysis(take).humanoid) continue;
        const end = await extractAgain(take, basename(path));
        if (end)
          tally(
            `root ends within 10° and 10 cm, ${end.kind}`,
            end.degrees <= NEAR.degrees && end.cm <= NEAR.cm,
          );
        for (const code of CODES) {
          const measure = `injected ${code} repaired`;
          const left =
            (tallies.get(measure)?.length ?? 0) < MOST_REPAIRS
              ? await repairInjected(code, take, random)
              : undefined;
          if (left) tally(measure, left.length === 0);
        }
      }
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
    }
  }
  return [...tallies].sort().map(([measure, hits]) => {
    const count = hits.filter(Boolean).length;
    return {
      measure: `${basename(project)}: ${measure}`,
      value: `${count} of ${hits.length}`,
      target: /cycles|turns/.test(measure)
        ? { text: '90%', met: count >= NEAR.share * hits.length }
        : undefined,
    };
  });
}
