import type { DespikeReport } from '../../../schemas/generated/despike-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { Take } from '../../animation/take.js';
import { replacing, type ClipEdit, type Transaction } from '../../animation/transaction.js';
import { spoken } from '../../checks/fault.js';
import { TakeForgeError } from '../../errors.js';
import { parseFrameRange } from '../../frame-range.js';
import type { OptionValues } from '../../options.js';
import { ikBonesLine, notes, table, text, type Block } from '../../pipeline/blocks.js';
import { afterRepair } from '../../solvers/follow/resync.js';
import { counted } from '../../words.js';
import { despike } from './despike.js';
import type { OPTIONS } from './options.js';

/** A noisy capture has hundreds of pops. The report lists them all. */
const MOST_ROWS = 40;

export const run = onJoinedRig(despikeTake);

function despikeTake(
  take: Take,
  options: OptionValues<typeof OPTIONS>,
  analysis: Analysis,
): Transaction<DespikeReport, ClipEdit> {
  const [first, last = Infinity] = parseFrameRange(options.frames ?? '0-');
  if (first > last)
    throw new TakeForgeError(
      'frame-range',
      `there are no frames from ${first} to ${last}. Give the earlier one first.`,
    );
  const { tracks, removed, left, missed } = despike(analysis, {
    notes: options.notes,
    frames: [first, last],
  });
  const synced = afterRepair(analysis, tracks, options.rules);
  const noted = left.length - missed.length;
  const report: DespikeReport = {
    clip: take.clip.name,
    status: removed.length > 0 ? 'despiked' : 'smooth',
    pops: removed.toSorted((a, b) => a.first - b.first),
    ikBones: synced.bones,
    notes: [
      ...(missed.length > 0 ? [`${counted(missed.length, 'pop')} could not be smoothed.`] : []),
      ...(noted > 0 && options.frames === undefined
        ? [
            `Left ${counted(noted, 'jump')} that may be too small to see, or meant. --notes removes those too.`,
          ]
        : []),
      ...(analysis.referenceFrame.isPresent
        ? ['The first frame is a reference pose, and was left. trim --frames 1- removes it.']
        : []),
      ...synced.notes,
    ],
  };
  return { label: 'Despike', fingerprint: take.fingerprint, report, edits: replacing(synced.tracks) };
}

export function describe({ pops, ikBones, notes: sentences }: DespikeReport): Block[] {
  const rows = pops
    .slice(0, MOST_ROWS)
    .map(({ bone, kind, size, unit, first, last }) => [
      bone,
      kind,
      spoken({ value: size, unit }),
      first === last ? `${first}` : `${first}-${last}`,
    ]);
  const unlisted = pops.length - rows.length;
  return [
    ...table(['bone', 'pop', 'size', 'frames changed'], rows, 2),
    ...(unlisted > 0 ? [text(`and ${counted(unlisted, 'more pop')}, which the JSON report lists`)] : []),
    ...ikBonesLine(ikBones),
    ...notes(sentences),
  ];
}
