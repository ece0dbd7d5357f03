import { sampleVisibleChannels } from '../analysis/channels.js';
import * as vec3 from '../math/vec3.js';
import type { ClipContext } from './context.js';
import { atTime, inChannelUnit, spoken, type Fault } from './fault.js';
import { isLimb } from './parts.js';

/** No more bones than this are listed for one seam. */
const MOST_LISTED = 3;
/** A change of speed at the seam is noted, or seen, only if it is this many times any within the clip, since feet land hard. */
const STANDS_OUT = { noted: 1.25, seen: 2 };

export function findLoopSeams(context: ClipContext): Fault[] {
  const { analysis, limits, sizeCm } = context;
  const { loop, grid } = analysis;
  if (!loop.loops) return [];
  const seconds = atTime(grid.end);
  const faults = loop.gaps.map(({ track, size }): Fault => {
    const measured = inChannelUnit(track.channel, size);
    const limit = track.channel === 'rotation' ? limits.seamDegrees : limits.seamDistance * sizeCm;
    const isMinor = size < limit || !loop.isSure || !isLimb(context, track.bone);
    return {
      code: 'loop-seam',
      bone: track.bone,
      seconds,
      measured,
      says: `ends ${spoken(measured)} from where the loop begins.`,
      isMinor,
    };
  });
  return worstFew(faults);
}

/** A loop whose pose closes may still leave its last frame at another speed than it has on its first. */
export function findSeamKinks(context: ClipContext): Fault[] {
  const { analysis, limits, playback, body } = context;
  const { loop, grid, take } = analysis;
  const last = playback.times.length - 1;
  // A clip that merely ends in the pose that it began in, as an attack does, is not played round.
  if (!loop.loops || !loop.isMeant || last < 4) return [];
  const faults: Fault[] = [];
  for (const { track, change } of sampleVisibleChannels(take, body, playback.times, (bone) =>
    isLimb(context, bone),
  )) {
    if (track.channel !== 'rotation' || vec3.length(change(last, 0)) > analysis.thresholds.loopDegrees)
      continue;
    const kink = vec3.distance(change(last - 1, last), change(0, 1));
    if (kink * grid.rate < limits.seamSpeed / 2) continue;
    let within = 0;
    for (let frame = 1; frame < last; frame++)
      within = Math.max(within, vec3.distance(change(frame - 1, frame), change(frame, frame + 1)));
    if (kink < STANDS_OUT.noted * within) continue;
    const speed = Math.round(kink * grid.rate);
    faults.push({
      code: 'loop-velocity',
      bone: track.bone,
      seconds: atTime(grid.end),
      measured: { value: speed, unit: 'degrees/s' },
      says: `changes its speed by ${speed}° a second where the loop begins again.`,
      isMinor: speed < limits.seamSpeed || kink < STANDS_OUT.seen * within,
    });
  }
  return worstFew(faults.sort((a, b) => b.measured.value - a.measured.value));
}

/** @param faults Largest first. */
function worstFew(faults: readonly Fault[]): Fault[] {
  const major = faults.filter(({ isMinor }) => !isMinor);
  return (major.length > 0 ? major : faults).slice(0, MOST_LISTED);
}
