import type { FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { Rig } from '../../animation/take.js';
import type { OptionValues } from '../../options.js';
import { footLock, footLockBones } from '../../solvers/foot-lock/foot-lock.js';
import type { OPTIONS } from './options.js';

export { describe } from './describe.js';

type Options = OptionValues<typeof OPTIONS>;

export function bones(rig: Rig, options: Options): { reads: number[]; writes: number[] } {
  return footLockBones(rig, options);
}

export const run = onJoinedRig((take, { stretch, speed, rules }: Options, analysis) => {
  const locked = footLock(take, { stretch, speedCmPerSecond: speed, rules }, analysis);
  const report: FootLockReport = { ...locked.report, notes: [...analysis.doubts, ...locked.report.notes] };
  return { ...locked, report };
});
