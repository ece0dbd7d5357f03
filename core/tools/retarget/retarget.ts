import type { Origin, Provenance } from '../../../schemas/generated/provenance.js';
import type { RetargetReport, RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import { Analysis, type AnalysisOverrides } from '../../analysis/analysis.js';
import type { Clip } from '../../animation/clip.js';
import type { ClipSettings } from '../../animation/settings.js';
import type { Rig, Take } from '../../animation/take.js';
import type { AddClip, Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { runPipeline } from '../../pipeline/pipeline.js';
import type { CarryOptions } from '../../solvers/hand-lock/carry.js';
import { joinRigs, nameRig, planTake } from './describe-rigs.js';
import { onFrames } from './on-frames.js';
import { buildReport } from './report.js';
import { requireRoot } from './root-motion.js';
import { prepareSource } from './source.js';
import { chooseSteps, presetSteps, THEN_STEPS } from './steps.js';
import { transfer } from './transfer.js';

/** The overrides of analysis are about the source. Only `map` speaks of both rigs. */
export interface RetargetOptions extends AnalysisOverrides, CarryOptions {
  /** The new clip's name. The source's by default. */
  readonly name?: string;
  /** What follows the transfer, in any order. All of them by default. */
  readonly then?: readonly ThenStep[];
  readonly rootMotion?: RootMotion;
  /** Leaves out a first frame that is a reference pose and no part of the motion, as in the CMU files. */
  readonly dropReferencePose?: boolean;
  /** What the host knows of the inputs. With it, the new clip's extras record where it came from. */
  readonly origins?: { readonly source: Origin; readonly target: Origin; readonly toolVersion: string };
}

/** Makes a clip for `target` that moves as `given` does. The two may differ in space, size, rest pose and bones. */
export function retarget(
  given: Take,
  target: Rig,
  options: RetargetOptions = {},
): Transaction<RetargetReport, AddClip> {
  const [from, to] = joinRigs(given, target, options.map);
  const made = transferAndFinish(from?.convertTake(given) ?? given, to?.rig ?? target, options);
  return to
    ? { ...made, edits: made.edits.map((edit) => ({ ...edit, clip: to.restoreClip(edit.clip) })) }
    : made;
}

/** Between two ordinary hierarchies. */
function transferAndFinish(
  given: Take,
  target: Rig,
  options: RetargetOptions,
): Transaction<RetargetReport, AddClip> {
  const { name = given.clip.name, rootMotion = 'keep', dropReferencePose = false, origins } = options;
  if (given.clip.tracks.length === 0)
    throw new TakeForgeError(
      'empty-clip',
      `clip "${given.clip.name}" moves no bone. Export it again with its keys baked.`,
    );
  const { plan, take: planned } = planTake(onFrames(given), target, options.map, options.up);
  const { body } = plan.target;
  if (rootMotion === 'extract') requireRoot(body);
  const asked = THEN_STEPS.filter((step) => (options.then ?? THEN_STEPS).includes(step));
  const { then, notes: skipped } = chooseSteps(asked, plan);

  const source = prepareSource(
    plan,
    new Analysis(planned, options, plan.source.body),
    dropReferencePose,
    then,
  );
  const transferred: Take = {
    ...target,
    fingerprint: given.fingerprint,
    clip: {
      ...transfer(plan, source),
      name,
      settings: keepSettings(given.clip, rootMotion === 'keep' && body.root !== undefined),
    },
    contacts: source.contacts,
  };
  const { loop, thresholds } = options;
  const referenceFrame = source.keepsReferenceFrame ? 'yes' : 'no';
  const run = runPipeline(
    new Analysis(transferred, { loop, thresholds, referenceFrame }, body),
    presetSteps(then, rootMotion, plan, source, options),
  );
  const { take } = run.analysis();

  const notes = [
    ...source.analysis.doubts.map((note) => nameRig(note, 'source')),
    ...body.notes.map((note) => nameRig(note, 'target')),
    ...source.notes,
    ...skipped,
    ...run.report.flatMap((step) => step.notes ?? []),
  ];
  const { footLock, handLock, syncIk } = run.report.reduce((all, step) => ({ ...all, ...step }), {});
  const report = {
    ...buildReport(plan, given.clip, take.clip, notes),
    rootMotion,
    then,
    ...(footLock && { footLock }),
    ...(handLock && { handLock }),
    ...(syncIk && { syncIk }),
  };
  const provenance: Provenance | undefined = origins && {
    version: 1,
    tool: 'retarget',
    toolVersion: origins.toolVersion,
    source: origins.source,
    target: origins.target,
    clip: given.clip.name,
    map: report.map,
    options: { then: asked, rootMotion, dropReferencePose },
  };
  const clip = provenance ? { ...take.clip, extras: { takeforge: provenance } } : take.clip;
  return { label: 'Retarget', fingerprint: given.fingerprint, report, edits: [{ kind: 'add-clip', clip }] };
}

/** The settings that say how the clip is played. The others are about the source's own skeleton and asset. */
function keepSettings({ settings = {} }: Clip, keepsRoot: boolean): ClipSettings | undefined {
  const { loops, additive, poseSource, rootMotion, rootLocked } = settings;
  const kept = Object.entries({
    loops,
    additive,
    poseSource,
    ...(keepsRoot && { rootMotion, rootLocked }),
  }).filter(([, value]) => value !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
