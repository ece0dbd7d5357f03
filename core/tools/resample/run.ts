import type { ResampleReport, Timing } from '../../../schemas/generated/resample-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import { isFiltered } from '../../animation/retime.js';
import type { Take } from '../../animation/take.js';
import type { ClipEdit, Transaction } from '../../animation/transaction.js';
import { round } from '../../math/scalar.js';
import type { OptionValues } from '../../options.js';
import { notes, text, type Block } from '../../pipeline/blocks.js';
import { changeRate } from '../../solvers/frame-rate.js';
import { counted } from '../../words.js';
import type { OPTIONS } from './options.js';

export const run = onJoinedRig(resample);

function resample(
  { clip, fingerprint }: Take,
  options: OptionValues<typeof OPTIONS>,
  analysis: Analysis,
): Transaction<ResampleReport, ClipEdit> {
  const { start, end, rate, frameCount } = analysis.grid;
  const { retime, edits, ikBones, notes } = changeRate(analysis, exactRate(options.fps), options);
  const { frameRate, seconds } = retime;
  const speed = (end - start) / seconds;
  const stretched = `It plays at ${(100 * speed).toFixed(1)}% of its speed, so that its last pose falls on a whole frame.`;
  const report = {
    clip: clip.name,
    before: toTiming(rate, frameCount, end - start),
    after: toTiming(frameRate, Math.round(seconds * frameRate) + 1, seconds),
    filtered: clip.tracks.some((track) => isFiltered(track, retime)),
    ikBones,
    notes: [...(end > start && Math.abs(speed - 1) >= 0.0005 ? [stretched] : []), ...notes],
  };
  return { label: 'Resample', fingerprint, report, edits };
}

export function describe(report: ResampleReport): Block[] {
  const { before, after, filtered, ikBones } = report;
  const timing = ({ frames, frameRate, seconds }: Timing): string =>
    `${counted(frames, 'frame')} at ${frameRate} fps, ${seconds.toFixed(3)} s`;
  return [
    text(
      `From ${timing(before)} to ${timing(after)}.${filtered ? ' What was too fast for that rate was filtered out.' : ''}`,
    ),
    ...(ikBones.length > 0 ? [text(`Synced ${ikBones.join(', ')} again.`)] : []),
    ...notes(report.notes),
  ];
}

/** 29.97 and its kin are short for a whole rate over 1.001. */
function exactRate(fps: number): number {
  const ntsc = Math.round(fps) / 1.001;
  return fps > 20 && Math.abs(fps - ntsc) < 0.005 ? ntsc : fps;
}

function toTiming(frameRate: number, frames: number, seconds: number): Timing {
  return { frameRate: round(frameRate, 3), frames, seconds: round(seconds, 4) };
}
