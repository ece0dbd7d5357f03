// What the benchmarks of the repairs share.
import { basename } from 'node:path';
import { Analysis } from '../core/analysis/analysis.js';
import type { Take } from '../core/animation/take.js';
import { check } from '../core/checks/check.js';
import type { AnyToolCode, Tool } from '../core/pipeline/tool.js';
import { listInputs, readTakes } from './data.js';
import { applyTool } from './run-tool.js';
import type { Tally } from './tally.js';

/** Up to `count` humanoid clips that are played as they stand, taken evenly from the files whose paths match. */
export async function sampleTakes(folder: string, count: number, paths = /./): Promise<Take[]> {
  const files = listInputs(folder).filter((path) => paths.test(path));
  const stride = Math.max(Math.floor(files.length / count), 1);
  const takes: Take[] = [];
  for (const path of files.filter((_, at) => at % stride === 0)) {
    for (const take of await readTakes(path)) {
      const { humanoid, grid } = new Analysis(take);
      const { additive, poseSource } = take.clip.settings ?? {};
      if (humanoid && !additive && !poseSource && grid.end - grid.start >= 0.5 && grid.frameCount <= 2000)
        takes.push({ ...take, clip: { ...take.clip, name: `${basename(path)} ${take.clip.name}` } });
    }
  }
  return takes.slice(0, count);
}

/** Each warning and error, as its code and bone. */
export function listWarnings(take: Take): string[] {
  return check(take).findings.flatMap(({ severity, code, bone }) =>
    severity === 'note' ? [] : `${code} ${bone}`,
  );
}

/** Repairs `broken`, and tallies whether that cleared its warnings, brought none that it or `clean` lacks, and is done. */
export function tallyRepair(
  tally: Tally,
  [tool, code]: readonly [Tool, AnyToolCode],
  [clean, broken]: readonly Take[],
  detail: string,
): Take {
  const repaired = applyTool(tool, code, broken).take;
  const [atFirst, before, after] = [clean, broken, repaired].map(listWarnings);
  const isInjected = (warning: string): boolean =>
    tool.repairs!.some((each) => warning.startsWith(`${each} `)) && !atFirst.includes(warning);
  const added = after.filter((warning) => !before.includes(warning) && !atFirst.includes(warning));
  const left = after.filter(isInjected);
  if (before.some(isInjected)) tally.add('the warning goes', left.length === 0, `${detail} ${left.join()}`);
  tally.add('no new warning comes', added.length === 0, `${detail} ${added.join()}`);
  tally.add('a second run changes nothing', !applyTool(tool, code, repaired).isChanged, detail);
  return repaired;
}
