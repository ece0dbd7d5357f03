// Artists' clips are raised, lowered and given folded toes, and then grounded.
import { Analysis } from '../core/analysis/analysis.js';
import type { Take } from '../core/animation/take.js';
import * as code from '../core/tools/ground/run.js';
import { GROUND } from '../core/tools/ground/tool.js';
import type { GroundReport } from '../schemas/generated/ground-report.js';
import { Fixture } from './check/fixture.js';
import { foldToes, moveOffGround } from './check/foot-faults.js';
import { seeded } from './random.js';
import { sampleTakes, tallyRepair } from './repairs.js';
import type { Row } from './row.js';
import { applyTool } from './run-tool.js';
import { Tally } from './tally.js';

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined) return [{ measure: 'ground', value: 'skipped: give a folder of clips' }];
  return measure(await sampleTakes(folder, 100));
}

function measure(takes: readonly Take[]): Row[] {
  const [tally, random] = [new Tally(), seeded(1)];
  for (const take of takes) {
    tallyRepair(tally, [GROUND, code], [take, take], take.clip.name);
    for (const inject of [moveOffGround(1), moveOffGround(-1), foldToes]) {
      const injected = inject(new Fixture(take, random));
      if (!injected) continue;
      const detail = `${take.clip.name} ${injected.note}`;
      const repaired = tallyRepair(tally, [GROUND, code], [take, injected.take], detail);
      const { status, gapCm } = applyTool(GROUND, code, repaired).report as GroundReport;
      tally.add(
        'every plant is within 1 cm of the floor',
        status !== 'no-contacts' && gapCm.before <= 1,
        `${detail} ${status} ${gapCm.before}`,
      );
      const apart = compareHeights(take, repaired);
      tally.add(
        "the hips are within 3 cm of the artist's height throughout",
        apart <= 3,
        `${detail} ${apart.toFixed(1)}`,
      );
    }
  }
  return tally.rows();
}

/** In centimetres. */
function compareHeights(first: Take, second: Take): number {
  const [a, b] = [first, second].map((take) => new Analysis(take));
  return (
    Math.max(...a.paths.hips[1].map((height, frame) => Math.abs(height - b.paths.hips[1][frame]))) * a.legCm
  );
}
