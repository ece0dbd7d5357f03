import type { HandLockReport } from '../../../schemas/generated/hand-lock-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { Take } from '../../animation/take.js';
import { replacing, type ClipEdit, type Transaction } from '../../animation/transaction.js';
import type { OptionValues } from '../../options.js';
import { ikBonesLine, notes, table, text, type Block } from '../../pipeline/blocks.js';
import { afterRepair } from '../../solvers/follow/resync.js';
import { steadyGrips } from '../../solvers/hand-lock/steady.js';
import type { OPTIONS } from './options.js';

export const run = onJoinedRig(lockHands);

function lockHands(
  take: Take,
  options: OptionValues<typeof OPTIONS>,
  analysis: Analysis,
): Transaction<HandLockReport, ClipEdit> {
  const { tracks, report } = steadyGrips(analysis, options);
  const synced = afterRepair(analysis, tracks, options.rules);
  return {
    label: 'Hand Lock',
    fingerprint: take.fingerprint,
    report: { ...report, ikBones: synced.bones, notes: [...report.notes, ...synced.notes] },
    edits: replacing(synced.tracks),
  };
}

export function describe(report: HandLockReport): Block[] {
  const { status, grips, handShiftCm, pullCm, ikBones } = report;
  if (grips.length === 0) return [text('--grip whole-clip holds the off hand still on every frame.', 'dim')];
  const rows = grips.map(({ lead, start, end, gapCm }) => [
    `${lead} hand`,
    ...[start, end].map((seconds) => `${seconds.toFixed(2)} s`),
    ...[gapCm.before, gapCm.after].map((cm) => `${cm.toFixed(1)} cm`),
  ]);
  const pulled =
    pullCm > 0 ? ` Both were pulled in by up to ${pullCm.toFixed(1)} cm, to be within reach.` : '';
  return [
    ...table(['led by', 'from', 'to', 'off by', 'after'], rows, 1),
    ...(status === 'held' ? [] : [text(`The hands moved by up to ${handShiftCm.toFixed(1)} cm.${pulled}`)]),
    ...ikBonesLine(ikBones),
    ...notes(report.notes),
  ];
}
