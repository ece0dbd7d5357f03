// What the benchmarks of the repairs share.
import { findInputs } from '../../bridge/workspace/inputs.js';
import { readAsset } from '../../bridge/workspace/read.js';
import { Analysis } from '../../core/analysis/analysis.js';
import type { Take } from '../../core/animation/take.js';
import { applyEdits } from '../../core/animation/transaction.js';
import { check } from '../../core/checks/check.js';
import { checkOptions } from '../../core/options.js';
import { isClipEdit, runTool } from '../../core/pipeline/pipeline.js';
import { selectTakes } from '../../core/pipeline/scene.js';
import type { AnyToolCode, Tool } from '../../core/pipeline/tool.js';
import type { Row } from '../row.js';

/** Up to `count` humanoid clips that are played as they stand, taken evenly from the files whose paths match. */
export async function sampleTakes(folder: string, count: number, paths = /./): Promise<Take[]> {
  const files = findInputs([{ path: folder }])
    .map(({ path }) => path)
    .filter((path) => paths.test(path));
  const stride = Math.max(Math.floor(files.length / count), 1);
  const takes: Take[] = [];
  for (const path of files.filter((_, at) => at % stride === 0)) {
    const asset = await readAsset(path).catch(() => undefined);
    for (const take of asset?.clips.length ? selectTakes(asset) : []) {
      const { humanoid, grid } = new Analysis(take);
      const { additive, poseSource } = take.clip.settings ?? {};
      if (humanoid && !additive && !poseSource && grid.end - grid.start >= 0.5 && grid.frameCount <= 2000)
        takes.push({
          ...take,
          clip: { ...take.clip, name: `${path.split(/[\\/]/).at(-1)} ${take.clip.name}` },
        });
    }
  }
  return takes.slice(0, count);
}

export function applyTool(tool: Tool, code: AnyToolCode, take: Take): Take {
  const { edits } = runTool(code, take, checkOptions(tool.options, {}));
  return edits.length > 0 ? applyEdits(take, edits.filter(isClipEdit)) : take;
}

/** Each warning and error, as its code and bone. */
export function listWarnings(take: Take): string[] {
  return check(take).findings.flatMap(({ severity, code, bone }) =>
    severity === 'note' ? [] : `${code} ${bone}`,
  );
}

/** Counts the trials that pass each test. With `TAKEFORGE_DEBUG` set, it prints those that fail. */
export class Tally {
  private readonly counts = new Map<string, { passed: number; all: number }>();

  add(measure: string, isPassed: boolean, detail = ''): void {
    const { passed, all } = this.counts.get(measure) ?? { passed: 0, all: 0 };
    this.counts.set(measure, { passed: passed + Number(isPassed), all: all + 1 });
    if (!isPassed && process.env.TAKEFORGE_DEBUG) console.log(`${measure}: ${detail}`);
  }

  /** Whether a repair cleared its warnings, brought none that `clean` or `broken` lacks, and is done. */
  addRepair(tool: Tool, code: AnyToolCode, [clean, broken, repaired]: readonly Take[], detail: string): void {
    const [atFirst, before, after] = [clean, broken, repaired].map(listWarnings);
    const isOwn = (warning: string): boolean => tool.repairs!.some((each) => warning.startsWith(`${each} `));
    const added = after.filter((warning) => !before.includes(warning) && !atFirst.includes(warning));
    const left = after.filter((warning) => isOwn(warning) && !atFirst.includes(warning));
    if (before.some((warning) => isOwn(warning) && !atFirst.includes(warning)))
      this.add('the warning goes', left.length === 0, `${detail} ${left.join()}`);
    this.add('no new warning comes', added.length === 0, `${detail} ${added.join()}`);
    this.add('a second run changes nothing', applyTool(tool, code, repaired) === repaired, detail);
  }

  rows(): Row[] {
    return [...this.counts].map(([measure, { passed, all }]) => ({
      measure,
      value: `${((100 * passed) / all).toFixed(1)}% of ${all}`,
    }));
  }
}
