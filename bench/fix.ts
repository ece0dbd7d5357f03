import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Analysis } from '../core/analysis/analysis.js';
import type { Take } from '../core/animation/take.js';
import { checkClip } from '../core/checks/check.js';
import { DATA, listInputs, readTakes } from './data.js';
import { fixAndCheck, REPAIRED_CODES, runTrial, type FaultTrial, type Fixed } from './fix/trials.js';
import { seeded } from './random.js';
import { formatShare, type Row } from './row.js';

const [CLIPS, SEED] = [Number(process.env.TAKEFORGE_TRIALS ?? 200), 2026];
/** Fewer leave no room for several faults, and more only take longer. */
const FRAMES = { least: 20, most: 600 };

/** @param folder Artists' clips. */
export async function run(folder = join(DATA, 'mannequin-named')): Promise<Row[]> {
  if (!existsSync(folder)) return [{ measure: 'fix', value: 'skipped: ../shared/data is absent' }];
  const takes: Take[] = [];
  for (const path of listInputs(folder)) takes.push(...(await readTakes(path, { skeletons: false })));
  const results = takes.map((take) => fixAndCheck(take));
  const clean = takes.filter((take, at) => results[at].before.length === 0 && hasRoomForFaults(take));
  return [...describeShipped(results), ...describeInjected(clean)];
}

function hasRoomForFaults(take: Take): boolean {
  const { frames, skipped } = checkClip(take);
  return (
    frames >= FRAMES.least &&
    frames <= FRAMES.most &&
    skipped.length === 0 &&
    new Analysis(take).humanoid !== undefined
  );
}

function describeShipped(results: readonly Fixed[]): Row[] {
  const changed = results.filter(({ isChanged }) => isChanged);
  const never = (measure: string, some: readonly Fixed[]): Row => ({
    measure,
    value: `${some.length}`,
    target: { text: 'none', met: some.length === 0 },
  });
  const [met, left] = (['before', 'after'] as const).map(
    (when) => results.flatMap((result) => result[when]).length,
  );
  return [
    { measure: 'shipped clips that it changes', value: formatShare(changed.length, results.length) },
    { measure: '  their findings, before and after', value: `${met}, ${left}` },
    never(
      '  clips left with more findings',
      changed.filter(({ before, after }) => after.length > before.length),
    ),
    never(
      '  clean clips that it changes',
      changed.filter(({ before }) => before.length === 0),
    ),
    never(
      '  clips that a second run changes',
      changed.filter(({ take }) => fixAndCheck(take).isChanged),
    ),
  ];
}

function describeInjected(takes: readonly Take[]): Row[] {
  const random = seeded(SEED);
  const clips = Array.from({ length: takes.length > 0 ? CLIPS : 0 }, () =>
    runTrial(takes[Math.floor(random() * takes.length)], random),
  );
  const all = clips.flat();
  const found = all.filter((trial) => trial.found !== 'no');
  const named = found.filter((trial) => trial.found === 'with-repair');
  const countCleared = (trials: readonly FaultTrial[]): number =>
    trials.filter(({ isCleared }) => isCleared).length;
  const cleared = (trials: readonly FaultTrial[]): string => formatShare(countCleared(trials), trials.length);
  if (process.env.TAKEFORGE_DEBUG)
    for (const { code, found: how, description } of found.filter(({ isCleared }) => !isCleared))
      console.log(code, how, description);
  return [
    {
      measure: `faults injected into ${clips.filter(({ length }) => length).length} clips, and found`,
      value: formatShare(found.length, all.length),
    },
    {
      measure: 'cleared, of those whose finding names a repair',
      value: cleared(named),
      target: { text: 'at least 95%', met: countCleared(named) >= 0.95 * named.length },
    },
    { measure: 'cleared, of all that were found', value: cleared(found) },
    ...REPAIRED_CODES.map((code) => ({
      measure: `  ${code}`,
      value: cleared(found.filter((trial) => trial.code === code)),
    })),
  ];
}
