import type { RemovedPop } from '../../../schemas/generated/despike-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { findPops, type Pop } from '../../analysis/pops.js';
import { withTracks, type Track } from '../../animation/clip.js';
import { replacing } from '../../animation/transaction.js';
import { createClipContext } from '../../checks/context.js';
import { inChannelUnit } from '../../checks/fault.js';
import { judgePops } from '../../checks/pop.js';
import { labelBones } from '../../humanoid/names.js';
import { readValues, writeValues } from './keys.js';
import { mendSeries } from './mend.js';

/** One pop can hide its neighbour, so the result is searched again, up to this often. */
const MAX_PASSES = 5;

export interface DespikeSettings {
  /** Also the pops that `check` only notes. */
  readonly notes: boolean;
  /** The first and the last frame on which a pop may begin. */
  readonly frames: readonly [first: number, last: number];
}

export interface Despiked {
  readonly tracks: readonly Track[];
  readonly removed: RemovedPop[];
  /** The pops that the result still has, and those of them that it should not. */
  readonly left: readonly Pop[];
  readonly missed: readonly Pop[];
}

export function despike(start: Analysis, settings: DespikeSettings): Despiked {
  let [analysis, tracks]: [Analysis, readonly Track[]] = [start, []];
  const removed: RemovedPop[] = [];
  for (let pass = 0; ; pass++) {
    // The jump out of a reference pose is no pop to mend: that frame wants trimming.
    const pops = findPops(analysis).filter(({ frame }) => frame > 1 || !analysis.referenceFrame.isPresent);
    const chosen = choosePops(analysis, pops, settings);
    if (chosen.length === 0 || pass === MAX_PASSES) return { tracks, removed, left: pops, missed: chosen };
    const mended = [...new Set(chosen.map(({ track }) => track))].map((track) =>
      mendTrack(
        analysis,
        track,
        chosen.filter((pop) => pop.track === track),
      ),
    );
    const changed = mended.map(({ track }) => track);
    removed.push(...mended.flatMap((each) => each.removed));
    tracks = withTracks({ name: '', tracks }, changed).tracks;
    analysis = analysis.after(replacing(changed));
  }
}

/** Whatever jumps on the frame of a warning goes with it: a limb's twist bones and helpers share its pops. */
function choosePops(
  analysis: Analysis,
  pops: readonly Pop[],
  { notes, frames: [first, last] }: DespikeSettings,
): Pop[] {
  const { grid, playback, take, overrides } = analysis;
  const inRange = pops.filter(({ frame }) => grid.frames[frame] >= first && grid.frames[frame] <= last);
  if (notes) return inRange;
  const warnings = judgePops(createClipContext(take, overrides, analysis), pops).filter(
    ({ isMinor }) => !isMinor,
  );
  const times = new Set(warnings.map(({ seconds }) => seconds!.worst));
  return inRange.filter(({ frame }) => times.has(playback.times[frame]));
}

function mendTrack(
  analysis: Analysis,
  track: Track,
  pops: readonly Pop[],
): { track: Track; removed: RemovedPop[] } {
  const { take, playback, grid } = analysis;
  const { name, rest } = take.skeleton[track.bone];
  const values = readValues(track, playback.times);
  const series = {
    values,
    rest: rest[track.channel],
    isTwist: labelBones(take.skeleton)[track.bone].isTwist,
    frameRate: grid.rate,
    start: Number(analysis.referenceFrame.isPresent),
  };
  const isChanged = new Uint8Array(values.length);
  const removed = mendSeries(series, pops).map(({ pop, kind, first, last }): RemovedPop => {
    isChanged.fill(1, first, last + 1);
    const size = inChannelUnit(track.channel, pop.size).value;
    const unit = track.channel === 'rotation' ? 'degrees' : 'cm';
    return { bone: name, kind, size, unit, first: grid.frames[first], last: grid.frames[last] };
  });
  return { track: writeValues(track, playback.times, values, isChanged), removed };
}
