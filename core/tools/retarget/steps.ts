import type { RetargetReport, RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Track } from '../../animation/clip.js';
import { replacing, type Edit } from '../../animation/transaction.js';
import type { Step } from '../../pipeline/pipeline.js';
import { findIkRules } from '../../solvers/follow/ik-bones.js';
import { unlessMisnamed } from '../../solvers/follow/resync.js';
import { syncIk } from '../../solvers/follow/sync-ik.js';
import { lockUntilStill } from '../../solvers/foot-lock/passes.js';
import { reportLock } from '../../solvers/foot-lock/report.js';
import { bendToes } from '../../solvers/toes.js';
import { carryGrips, type CarryOptions } from '../../solvers/hand-lock/carry.js';
import { measureRises } from './heights.js';
import { keepsHeights } from './placing.js';
import type { RetargetPlan } from './plan.js';
import { holdProps } from './props.js';
import { moveTravel } from './root-motion.js';
import type { Source } from './source.js';

/** What one step adds to the retarget's report. */
export type StepReport = Partial<Pick<RetargetReport, 'footLock' | 'handLock' | 'syncIk' | 'notes'>>;

/** In the order that they run. */
export const THEN_STEPS: readonly ThenStep[] = ['foot-lock', 'hand-lock', 'sync-ik'];

/** The steps that run. By default a clip for the target's own skeleton is only synced: the transfer moved nothing. */
export function chooseSteps(
  then: ThenStep[],
  { isSameSkeleton }: RetargetPlan,
): { then: ThenStep[]; notes: string[] } {
  if (!isSameSkeleton || then.length < THEN_STEPS.length) return { then, notes: [] };
  return {
    then: ['sync-ik'],
    notes: [
      "The clip is for the target's own skeleton, so its keys are kept. --then foot-lock locks its feet even so.",
    ],
  };
}

/** The pipeline that follows a transfer. Sync is last, so that the IK bones follow the limbs to where they end up. */
export function presetSteps(
  then: readonly ThenStep[],
  rootMotion: RootMotion,
  plan: RetargetPlan,
  source: Source,
  options: CarryOptions,
): Step<StepReport>[] {
  return [
    ...(then.includes('foot-lock') ? [lockFeet(plan, source)] : []),
    ...(plan.isSameBuild ? [] : [editing('Bend Toes', bendToes)]),
    // Root motion may turn the body, and grips are carried along the axes that the transfer gave it.
    ...(then.includes('hand-lock') ? [lockHands(source.analysis, options)] : []),
    ...(rootMotion === 'keep' ? [] : [moveRootMotion(rootMotion)]),
    editing('Hold Props', ({ take }) => holdProps(plan, source.analysis.take, take)),
    ...(then.includes('sync-ik') ? [syncIkBones] : []),
  ];
}

/** A step that has nothing to report. */
function editing(label: string, work: (analysis: Analysis) => readonly Track[]): Step<StepReport> {
  return ({ fingerprint }, analysis) => ({
    label,
    fingerprint,
    report: {},
    edits: replacing(work(analysis)),
  });
}

function lockFeet(plan: RetargetPlan, source: Source): Step<StepReport> {
  return ({ fingerprint }, analysis) => {
    const rises = keepsHeights(plan, source.floor) ? undefined : measureRises(source, analysis);
    source.analysis.release();
    const lock = lockUntilStill(analysis, { stretch: false, rises });
    const report = { footLock: { ...reportLock(lock), ikBones: [] } };
    if (lock.tracks.length > 0) analysis.release();
    return {
      label: 'Foot Lock',
      fingerprint,
      report,
      edits: replacing(lock.tracks),
      after: lock.last.analysis,
    };
  };
}

function lockHands(source: Analysis, options: CarryOptions): Step<StepReport> {
  return ({ fingerprint }, analysis) => {
    const { tracks, report } = carryGrips(source, analysis, options);
    return { label: 'Hand Lock', fingerprint, report: { handLock: report }, edits: replacing(tracks) };
  };
}

function moveRootMotion(mode: 'extract' | 'remove'): Step<StepReport> {
  return editing('Root Motion', ({ take, body, referenceFrame }) =>
    moveTravel(take, body, mode, referenceFrame.isPresent ? 1 : 0),
  );
}

const syncIkBones: Step<StepReport> = (take, analysis) => {
  const outcome = unlessMisnamed<{ report: StepReport; edits: readonly Edit[] }>(
    () => {
      const { report, edits } = syncIk(
        take,
        { rules: findIkRules({ ...take, body: analysis.body }) },
        analysis,
      );
      return { report: { syncIk: report }, edits };
    },
    (cause) => ({ report: { notes: [`The IK bones were not synced: ${cause}`] }, edits: [] }),
  );
  return { label: 'Sync IK Bones', fingerprint: take.fingerprint, ...outcome };
};
