import type { ReplaceTracks, Transaction } from '../../../core/animation/transaction.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import { footLock } from '../../../core/solvers/foot-lock/foot-lock.js';
import { bakeControls } from '../../../core/tools/leg-bake/bake.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import type { FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import type { LegBakeReport } from '../../../schemas/generated/leg-bake-report.js';
import type { Repair } from '../../../schemas/generated/review-apply-request.js';
import type { SyncIkReport } from '../../../schemas/generated/sync-ik-report.js';
import type { Subject } from './messages.js';

export type Tool = Repair['tool'];

export interface Reports {
  readonly 'sync-ik': SyncIkReport;
  readonly 'foot-lock': FootLockReport;
  readonly 'leg-bake': LegBakeReport;
}

/** The page's preview and the bridge's Apply both come from here, so that what was seen is what is written. */
export function runRepair({ take, map }: Subject, repair: Repair): Transaction<Reports[Tool], ReplaceTracks> {
  switch (repair.tool) {
    case 'sync-ik':
      return syncIk(take, repair.options);
    case 'foot-lock':
      return footLock(take, { stretch: repair.stretch, map });
    case 'leg-bake':
      return bakeControls(take, describeBody(take, map), repair.controls);
  }
}
