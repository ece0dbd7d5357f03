import type { TrimReport } from '../../../schemas/generated/trim-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { retimeMarkers, type Retime } from '../../animation/retime.js';
import type { Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { parseFrameRange } from '../../frame-range.js';
import { round } from '../../math/scalar.js';
import type { OptionValues } from '../../options.js';
import { notes, text, type Block } from '../../pipeline/blocks.js';
import { counted } from '../../words.js';
import type { OPTIONS } from './options.js';

export function run(
  { clip, fingerprint }: Take,
  { frames }: OptionValues<typeof OPTIONS>,
  { grid }: Analysis,
): Transaction<TrimReport> {
  const { start, rate, frameCount } = grid;
  const [first, last = frameCount - 1] = parseFrameRange(frames);
  if (last >= frameCount || first >= last) {
    throw new TakeForgeError(
      'frame-range',
      `clip "${clip.name}" has the frames 0-${frameCount - 1}, at ${round(rate, 3)} a second, so ${frames} cannot be kept. ` +
        'Give two of those frames, the earlier one first.',
    );
  }
  const from = { start: start + first / rate, end: start + last / rate };
  const retime: Retime = {
    kind: 'retime',
    from,
    seconds: (last - first) / rate,
    frameRate: rate,
    resample: false,
  };
  const { markers = [] } = clip;
  const report = {
    clip: clip.name,
    first,
    last,
    frameRate: round(rate, 3),
    frames: last - first + 1,
    seconds: round(retime.seconds, 4),
    droppedMarkers: markers.length - retimeMarkers(markers, retime).length,
  };
  return { label: 'Trim', fingerprint, report, edits: [retime] };
}

export function describe({ first, last, frameRate, frames, seconds, droppedMarkers }: TrimReport): Block[] {
  return [
    text(
      `Frames ${first}-${last} at ${frameRate} fps: ${counted(frames, 'frame')}, ${seconds.toFixed(2)} s.`,
    ),
    ...notes(droppedMarkers > 0 ? [`Dropped ${counted(droppedMarkers, 'marker')} outside that range.`] : []),
  ];
}
