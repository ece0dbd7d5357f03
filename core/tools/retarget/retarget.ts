import type { Origin, Provenance } from '../../../schemas/generated/provenance.js';
import type { RetargetReport, RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import { withTracks } from '../../animation/clip.js';
import type { Rig, Take } from '../../animation/take.js';
import { applyEdits, type AddClip, type Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { Analysis, type AnalysisOverrides } from '../../analysis/analysis.js';
import { findIkRules } from '../../solvers/follow/ik-bones.js';
import { footLock } from '../../solvers/foot-lock/foot-lock.js';
import { describeRigs } from './describe-rigs.js';
import { planRetarget } from './plan.js';
import { withoutFirstFrame } from './reference-pose.js';
import { reportOn } from './report.js';
import { moveTravel, requireRoot } from './root-motion.js';
import { transfer } from './transfer.js';
import { syncIk } from '../../solvers/follow/sync-ik.js';

/** In the order that they run. Sync is last, so that the IK bones follow the feet where the lock left them. */
const THEN_STEPS: readonly ThenStep[] = ['foot-lock', 'sync-ik'];

export interface RetargetOptions extends AnalysisOverrides {
  /** The new clip's name. The source's by default. */
  readonly name?: string;
  /** What follows the transfer, in any order. Both steps by default. */
  readonly then?: readonly ThenStep[];
  readonly rootMotion?: RootMotion;
  /** Leaves out a first frame that is a reference pose and no part of the motion, as in the CMU files. */
  readonly dropReferencePose?: boolean;
  /** What the host knows of the inputs. With it, the new clip's extras record where it came from. */
  readonly origins?: { readonly source: Origin; readonly target: Origin; readonly toolVersion: string };
}

/** Makes a clip for `target` that moves as `source` does. The two may differ in space, size, rest pose and bones. */
export function retarget(
  source: Take,
  target: Rig,
  options: RetargetOptions = {},
): Transaction<RetargetReport, AddClip> {
  const { name = source.clip.name, rootMotion = 'keep', dropReferencePose = false, origins } = options;
  const then = THEN_STEPS.filter((step) => (options.then ?? THEN_STEPS).includes(step));
  if (source.clip.tracks.length === 0)
    throw new TakeForgeError(
      'empty-clip',
      `clip "${source.clip.name}" moves no bone. Export it again with its keys baked.`,
    );
  const plan = planRetarget(...describeRigs(source, target, options.map));
  const { body } = plan.target;
  if (rootMotion === 'extract') requireRoot(body);

  const analysis = new Analysis(source, options, plan.source.body);
  const hasReferencePose = analysis.referenceFrame.isPresent;
  const moved = transfer(plan, source.clip, analysis);
  let take: Take = { ...target, fingerprint: source.fingerprint, clip: { ...moved.clip, name } };
  const steps: Pick<RetargetReport, 'footLock' | 'syncIk'> = {};
  const notes: string[] = [];

  if (then.includes('foot-lock')) {
    // Contacts are judged on the source, where the feet have not yet begun to slide.
    const contacts = source.contacts ?? analysis.contacts;
    const locked = footLock({ ...take, contacts }, { body, syncIk: false });
    [take, steps.footLock] = [applyEdits(take, locked.edits), locked.report];
  }
  const isDropped = hasReferencePose && dropReferencePose;
  if (isDropped) take = { ...take, clip: withoutFirstFrame(take.clip) };
  else if (hasReferencePose)
    notes.push(
      'The first frame is a reference pose, not motion. It was kept; --drop-reference-pose leaves it out.',
    );
  if (rootMotion !== 'keep') {
    const firstFrame = hasReferencePose && !isDropped ? 1 : 0;
    take = { ...take, clip: withTracks(take.clip, moveTravel(take, body, rootMotion, firstFrame)) };
  }
  if (then.includes('sync-ik')) {
    try {
      const synced = syncIk(take, { rules: findIkRules(plan.target) });
      [take, steps.syncIk] = [applyEdits(take, synced.edits), synced.report];
    } catch (error) {
      if (!(error instanceof TakeForgeError) || error.code !== 'ik-naming') throw error;
      notes.push(`The IK bones were not synced: ${error.message}`);
    }
  }

  const report = { ...reportOn(plan, source.clip, take.clip, notes), rootMotion, then, ...steps };
  const provenance: Provenance | undefined = origins && {
    version: 1,
    tool: 'retarget',
    toolVersion: origins.toolVersion,
    source: origins.source,
    target: origins.target,
    clip: source.clip.name,
    map: report.map,
    options: { then, rootMotion, dropReferencePose },
  };
  const clip = provenance ? { ...take.clip, extras: { takeforge: provenance } } : take.clip;
  return { label: 'Retarget', fingerprint: source.fingerprint, report, edits: [{ kind: 'add-clip', clip }] };
}
