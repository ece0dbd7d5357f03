import type { FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Rig, Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import type { OptionValues } from '../../options.js';
import { footLock, footLockBones } from '../../solvers/foot-lock/foot-lock.js';
import type { OPTIONS } from './options.js';

export { describe } from './describe.js';

type Options = OptionValues<typeof OPTIONS>;

export function bones(rig: Rig, options: Options): { reads: number[]; writes: number[] } {
  return footLockBones(rig, options);
}

export function run(
  take: Take,
  { stretch, speed, rules }: Options,
  analysis: Analysis,
): Transaction<FootLockReport> {
  return footLock(take, { stretch, speedCmPerSecond: speed, rules }, analysis);
}
