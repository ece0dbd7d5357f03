import type { RetargetReport, RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import { replacing, type Edit } from '../../animation/transaction.js';
import type { Step } from '../../pipeline/pipeline.js';
import { findIkRules } from '../../solvers/follow/ik-bones.js';
import { unlessMisnamed } from '../../solvers/follow/resync.js';
import { syncIk } from '../../solvers/follow/sync-ik.js';
import { footLock } from '../../solvers/foot-lock/foot-lock.js';
import { moveTravel } from './root-motion.js';

/** What one step adds to the retarget's report. */
export type StepReport = Partial<Pick<RetargetReport, 'footLock' | 'syncIk' | 'notes'>>;

/** In the order that they run. */
export const THEN_STEPS: readonly ThenStep[] = ['foot-lock', 'sync-ik'];

/** The pipeline that follows a transfer. Sync is last, so that the IK bones follow the limbs to where they end up. */
export function presetSteps(then: readonly ThenStep[], rootMotion: RootMotion): Step<StepReport>[] {
  return [
    ...(then.includes('foot-lock') ? [lockFeet] : []),
    ...(rootMotion === 'keep' ? [] : [moveRootMotion(rootMotion)]),
    ...(then.includes('sync-ik') ? [syncIkBones] : []),
  ];
}

const lockFeet: Step<StepReport> = (take, analysis) => {
  const locked = footLock(take, { syncIk: false }, analysis);
  return { ...locked, report: { footLock: locked.report } };
};

function moveRootMotion(mode: 'extract' | 'remove'): Step<StepReport> {
  return (take, { body, referenceFrame }) => ({
    label: 'Root Motion',
    fingerprint: take.fingerprint,
    report: {},
    edits: replacing(moveTravel(take, body, mode, referenceFrame.isPresent ? 1 : 0)),
  });
}

const syncIkBones: Step<StepReport> = (take, { body }) => {
  const outcome = unlessMisnamed<{ report: StepReport; edits: readonly Edit[] }>(
    () => {
      const { report, edits } = syncIk(take, { rules: findIkRules({ ...take, body }) });
      return { report: { syncIk: report }, edits };
    },
    (cause) => ({ report: { notes: [`The IK bones were not synced: ${cause}`] }, edits: [] }),
  );
  return { label: 'Sync IK Bones', fingerprint: take.fingerprint, ...outcome };
};
