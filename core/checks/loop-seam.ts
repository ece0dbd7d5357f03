import type { ClipContext } from './context.js';
import { inChannelUnit, spoken, type Fault } from './fault.js';

/** No more bones than this are listed for one seam. */
const MOST_LISTED = 3;

export function findLoopSeams({ analysis }: ClipContext): Fault[] {
  const { loop, grid } = analysis;
  if (!loop.loops) return [];
  const seconds = { first: grid.end, last: grid.end, worst: grid.end };
  return loop.gaps.slice(0, MOST_LISTED).map(({ track, size }) => {
    const measured = inChannelUnit(track.channel, size);
    const says = `ends ${spoken(measured)} from where the loop begins.`;
    return { code: 'loop-seam', bone: track.bone, seconds, measured, says };
  });
}
