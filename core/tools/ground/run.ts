import type { GroundReport } from '../../../schemas/generated/ground-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { Path } from '../../analysis/contacts/paths.js';
import type { Take } from '../../animation/take.js';
import { replacing, type ClipEdit, type Transaction } from '../../animation/transaction.js';
import { SIDES } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import type { OptionValues } from '../../options.js';
import { ikBonesLine, notes, text, type Block } from '../../pipeline/blocks.js';
import { afterRepair } from '../../solvers/follow/resync.js';
import { carryProps } from '../../solvers/hand-lock/props.js';
import { ground } from './ground.js';
import type { OPTIONS } from './options.js';
import { measureWorstGap } from './plan.js';

const UNMOVED = {
  gapCm: { before: 0, after: 0 },
  hipsShiftCm: 0,
  footShiftCm: 0,
  toes: [],
  ikBones: [],
  notes: [],
};

export const run = onJoinedRig(groundTake);

function groundTake(
  take: Take,
  options: OptionValues<typeof OPTIONS>,
  analysis: Analysis,
): Transaction<GroundReport, ClipEdit> {
  const [{ fingerprint, skeleton }, clip] = [take, take.clip.name];
  // An additive clip's feet stand wherever the pose under it puts them.
  const result = take.clip.settings?.additive ? undefined : ground(analysis, options.terrain === 'flat');
  if (!result)
    return { label: 'Ground', fingerprint, report: { clip, status: 'no-contacts', ...UNMOVED }, edits: [] };

  const { gapBefore, last, isOnFloor, harms } = result;
  const synced = afterRepair(analysis, [...last.tracks, ...carryProps(analysis, last.tracks)], options.rules);
  const cm = (legs: number): number => round(legs * analysis.legCm, 2);
  const [was, now] = [analysis.paths, last.analysis.paths];
  const balls = SIDES.map((side) => analysis.body.legs[side].ball);
  const isMoved = last.tracks.length > 0;
  const { isTerrain, hasStep } = last.gaps;
  const isKept = harms.length > 0 || (isOnFloor && (isTerrain || hasStep));
  const unmoved = isKept ? 'kept' : isOnFloor ? 'on-floor' : 'off-floor';
  const report: GroundReport = {
    clip,
    status: isMoved ? (isOnFloor ? 'grounded' : 'partly-grounded') : unmoved,
    gapCm: { before: cm(gapBefore), after: cm(measureWorstGap(last.gaps)) },
    hipsShiftCm: cm(largestRise([[was.hips, now.hips]])),
    footShiftCm: cm(largestRise(SIDES.map((side) => [was[side].ankle, now[side].ankle]))),
    toes: last.tracks.filter(({ bone }) => balls.includes(bone)).map(({ bone }) => skeleton[bone].name),
    ikBones: synced.bones,
    notes: [
      ...(isTerrain || hasStep
        ? [
            'The feet or the root go from one level to another, as on stairs or a slope, and that was kept. --terrain flat puts every plant on the floor.',
          ]
        : []),
      ...(harms.length > 0
        ? [
            `On the floor it would get new warnings (${harms.join(', ')}), so it was left. --terrain flat grounds it even so.`,
          ]
        : []),
      ...(isOnFloor || harms.length > 0
        ? []
        : [
            `A foot is still ${cm(measureWorstGap(last.gaps)).toFixed(1)} cm from the floor, and could not be brought nearer.`,
          ]),
      ...synced.notes,
    ],
  };
  return { label: 'Ground', fingerprint, report, edits: replacing(synced.tracks) };
}

/** The change in height that is furthest from 0. */
function largestRise(pairs: readonly (readonly [was: Path, now: Path])[]): number {
  let largest = 0;
  for (const [[, was], [, now]] of pairs) {
    // Stepped legs are measured on their keys alone, and there may now be more of those.
    for (let frame = 0; frame < Math.min(was.length, now.length); frame++)
      if (Math.abs(now[frame] - was[frame]) > Math.abs(largest)) largest = now[frame] - was[frame];
  }
  return largest;
}

export function describe({
  status,
  gapCm,
  hipsShiftCm,
  footShiftCm,
  toes,
  ikBones,
  notes: sentences,
}: GroundReport): Block[] {
  const moved = (part: string, cm: number): string =>
    round(cm, 1) === 0
      ? ''
      : ` The ${part} went ${cm < 0 ? 'down' : 'up'} by at most ${Math.abs(cm).toFixed(1)} cm.`;
  const summary =
    `Gap ${gapCm.before.toFixed(1)} cm before, ${gapCm.after.toFixed(1)} cm after.` +
    moved('hips', hipsShiftCm) +
    moved('feet', footShiftCm);
  return [
    ...(status === 'grounded' || status === 'partly-grounded' ? [text(summary)] : []),
    ...(toes.length > 0 ? [text(`Toes that were bent: ${toes.join(', ')}.`)] : []),
    ...ikBonesLine(ikBones),
    ...notes(sentences),
  ];
}
