import type { Origin, Provenance } from '../../../schemas/generated/provenance.js';
import type { RetargetReport, RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import { Analysis, type AnalysisOverrides } from '../../analysis/analysis.js';
import { explainGrid } from '../../analysis/summary.js';
import type { Rig, Take } from '../../animation/take.js';
import type { AddClip, Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { runPipeline } from '../../pipeline/pipeline.js';
import { describeRigs } from './describe-rigs.js';
import { dropFirstFrame } from './drop-frame.js';
import { planRetarget } from './plan.js';
import { buildReport } from './report.js';
import { requireRoot } from './root-motion.js';
import { presetSteps, THEN_STEPS } from './steps.js';
import { transfer } from './transfer.js';

/** The overrides of analysis are about the source. Only `map` speaks of both rigs. */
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
  const transferred: Take = {
    ...target,
    fingerprint: source.fingerprint,
    clip: { ...transfer(plan, analysis), name },
    // Contacts are judged on the source, where the feet have not yet begun to slide.
    contacts: then.includes('foot-lock') ? (source.contacts ?? analysis.contacts) : undefined,
  };
  const { times } = analysis.legPlayback;
  const hasReferenceFrame = analysis.referenceFrame.isPresent && times.length > 1;
  const keepsReferenceFrame = hasReferenceFrame && !dropReferencePose;
  const start = new Analysis(
    hasReferenceFrame && dropReferencePose ? dropFirstFrame(transferred, times[1]) : transferred,
    {
      loop: options.loop,
      thresholds: options.thresholds,
      referenceFrame: keepsReferenceFrame ? 'yes' : 'no',
    },
    body,
  );
  const run = runPipeline(start, presetSteps(then, rootMotion));
  const { take } = run.analysis();

  const notes = [
    ...(keepsReferenceFrame
      ? ['The first frame is a reference pose, not motion. It was kept; --drop-reference-pose leaves it out.']
      : []),
    ...explainGrid(analysis.grid),
    ...run.report.flatMap((step) => step.notes ?? []),
  ];
  const { footLock, syncIk } = run.report.reduce((all, step) => ({ ...all, ...step }), {});
  const report = {
    ...buildReport(plan, source.clip, take.clip, notes),
    rootMotion,
    then,
    ...(footLock && { footLock }),
    ...(syncIk && { syncIk }),
  };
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
