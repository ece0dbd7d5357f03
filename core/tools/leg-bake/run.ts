import type { LegBakeReport } from '../../../schemas/generated/leg-bake-report.js';
import { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import { toChanges } from '../../animation/revision.js';
import { editClip } from '../../animation/transaction.js';
import type { OptionValues } from '../../options.js';
import { ikBonesLine, notes, text, type Block } from '../../pipeline/blocks.js';
import { onlyTake } from '../../pipeline/scene.js';
import type { ClipReports, FileContext, FileRun } from '../../pipeline/tool.js';
import { counted } from '../../words.js';
import { bakeControls } from './bake.js';
import type { OPTIONS } from './options.js';

type Options = OptionValues<typeof OPTIONS>;

export const run = onJoinedRig((take, { controls, rules }: Options, analysis) =>
  bakeControls(take, analysis.body, controls, { rules }),
);

export function runFile(file: FileContext, options: Options): FileRun<ClipReports<LegBakeReport>> {
  const { space, skeleton, clips } = file.scene;
  const name = file.chosenClip ?? options.controls.clip;
  if (clips.length > 0) {
    const take = onlyTake(file.select(name));
    const { report, edits } = run(take, options, new Analysis(take, options));
    return { result: { clips: [report] }, changes: toChanges(take.index, edits) };
  }
  // A rig with no clips is posed from rest, into a new clip.
  const take = { space, skeleton, fingerprint: '', clip: { name: name ?? 'Legs', tracks: [] } };
  const { report, edits } = run(take, options, new Analysis(take, options));
  return {
    result: { clips: [report] },
    changes: edits.length > 0 ? [{ kind: 'add-clip', clip: edits.reduce(editClip, take.clip) }] : [],
  };
}

export function status({ bones }: LegBakeReport): string {
  return bones.length > 0 ? 'baked' : 'unchanged';
}

export function describe(report: LegBakeReport): Block[] {
  const { keys, bones, ikBones } = report;
  return [
    text(
      bones.length > 0
        ? `Baked ${counted(keys, 'key')} on ${bones.join(', ')}.`
        : 'The controls give the legs as they already are.',
    ),
    ...ikBonesLine(ikBones),
    ...notes(report.notes),
  ];
}
