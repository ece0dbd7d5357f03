import type { CloseLoopReport } from '../../../schemas/generated/close-loop-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { Retime } from '../../animation/retime.js';
import { replacing, type ClipEdit } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { round } from '../../math/scalar.js';
import type { OptionValues } from '../../options.js';
import { findLevelRoot } from '../../solvers/root/level.js';
import { placeRoot, startAtOrigin } from '../../solvers/root/place.js';
import { readChannels } from './channel.js';
import { findCycle } from './find-cycle.js';
import type { OPTIONS } from './options.js';
import { continueMotion } from './seam.js';

export type Options = OptionValues<typeof OPTIONS>;

export interface LoopRange {
  readonly edits: readonly ClipEdit[];
  readonly cycle?: CloseLoopReport['cycle'];
  readonly notes: readonly string[];
}

/** A cycle whose ends differ by more than this share of its movement is none. */
const POOR_CYCLE = 0.3;

/** The edits that make the clip one whole cycle long, with its first frame repeated as its last. */
export function chooseRange(analysis: Analysis, options: Options): LoopRange {
  const { grid, loop, referenceFrame, playback } = analysis;
  const { shortest, longest } = options;
  if (options.find) {
    if (shortest > longest)
      throw new TakeForgeError(
        'usage',
        `--shortest is ${shortest} s, which is more than --longest, ${longest} s. Give the lesser length as --shortest.`,
      );
    const found = findCycle(analysis, shortest, longest);
    if (!found)
      throw new TakeForgeError(
        'no-cycle',
        `clip "${analysis.take.clip.name}" is ${round(grid.end - grid.start, 2)} s long, and holds no cycle of ${shortest} to ${longest} s. Lower --shortest, or leave --find out.`,
      );
    const isWhole =
      playback.times.length - 1 - (found.last - found.first) <= Number(referenceFrame.isPresent) ||
      (loop.loops && loop.gaps.length === 0 && found.last - found.first > 0.6 * playback.times.length);
    if (!isWhole) {
      const [first, last] = [grid.frames[found.first], grid.frames[found.last]];
      return {
        edits: keepFrames(analysis, first, last, options),
        cycle: { first, last, seconds: round((last - first) / grid.rate, 4) },
        notes:
          found.mismatch > POOR_CYCLE
            ? ['Nothing in the clip repeats closely, so even the best cycle is a poor one.']
            : [],
      };
    }
  }
  if (referenceFrame.isPresent)
    return {
      edits: keepFrames(analysis, 1, grid.frameCount - 1, options),
      notes: ['The first frame was a reference pose, and was dropped.'],
    };
  if (!loop.lacksLastFrame) return { edits: [], notes: [] };
  const longer = toRetime(analysis, 0, grid.frameCount);
  const tracks = Array.from(readChannels(analysis.after([longer])), (channel) => {
    continueMotion(channel);
    return channel.toTrack();
  });
  return {
    edits: [longer, ...replacing(tracks)],
    notes: ['The cycle stopped one frame short of its first pose, so that frame was added.'],
  };
}

/** A root that started at the origin still does. */
function keepFrames(analysis: Analysis, first: number, last: number, { rules }: Options): ClipEdit[] {
  const retime = toRetime(analysis, first, last);
  const kept = analysis.after([retime]);
  if (kept.humanoid?.root === undefined) return [retime];
  const from = findLevelRoot(kept);
  return [retime, ...replacing(placeRoot(kept, { from, to: startAtOrigin(from), rules }))];
}

function toRetime({ grid: { start, rate } }: Analysis, first: number, last: number): Retime {
  const from = { start: start + first / rate, end: start + last / rate };
  return { kind: 'retime', from, seconds: (last - first) / rate, frameRate: rate, resample: false };
}
