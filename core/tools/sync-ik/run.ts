import type { SyncIkReport } from '../../../schemas/generated/sync-ik-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { toChanges } from '../../animation/revision.js';
import type { Rig, Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import type { OptionValues } from '../../options.js';
import type { ClipReports, Confirmation, FileContext, FileRun } from '../../pipeline/tool.js';
import { syncIk, syncIkBones, syncIkLinks } from '../../solvers/follow/sync-ik.js';
import type { OPTIONS } from './options.js';

export { describe } from './describe.js';

type Options = OptionValues<typeof OPTIONS>;

export function bones({ skeleton }: Rig, options: Options): { reads: number[]; writes: number[] } {
  return syncIkBones(skeleton, options);
}

export function run(take: Take, options: Options, analysis?: Analysis): Transaction<SyncIkReport> {
  return syncIk(take, options, analysis);
}

export function runFile(
  { scene, takes, optionsFor }: FileContext,
  options: Options,
): FileRun<ClipReports<SyncIkReport>> {
  // With no clip to bake, a misnamed rig or a bad rule should still come to light.
  if (takes.length === 0) syncIkLinks(scene.skeleton, options);
  const transactions = takes.map((take) => run(take, optionsFor(take, options)));
  return {
    result: { clips: transactions.map(({ report }) => report) },
    changes: transactions.flatMap(({ edits }, at) => toChanges(takes[at].index, edits)),
  };
}

export function confirm({ clip, bones }: SyncIkReport): Confirmation | undefined {
  const moving = bones.filter(({ replacedMotion }) => replacedMotion).map(({ bone }) => bone);
  if (moving.length === 0) return undefined;
  return {
    question:
      'These IK bones move, but not with their drivers. They may be offset on purpose. Keep their motion?',
    detail: `${clip}: ${moving.join(', ')}`,
    yes: 'sync parked bones only',
    no: 'sync all, and replace these tracks',
    optionsIfYes: { onlyParked: true },
  };
}
