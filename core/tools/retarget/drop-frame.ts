import type { Keys, Numbers } from '../../animation/clip.js';
import { retimeKeys, type Retime } from '../../animation/retime.js';
import { valueKind, type ValueKind } from '../../animation/sampling.js';
import type { Take } from '../../animation/take.js';
import { findFrameRate, keyTimes, timeRange } from '../../animation/timeline.js';

/**
 * The take without its first frame, moved so that it starts when it did before. Its curves, markers, range and
 * contacts move with it, and a marker on the dropped frame goes to the new first one.
 * @param next The time of the second frame.
 */
export function dropFirstFrame(take: Take, next: number): Take {
  const { clip, contacts } = take;
  const keys = keyTimes(clip.tracks);
  const start = keys[0];
  const end = Math.max(keys[keys.length - 1], timeRange(clip).end);
  const move = (time: number): number => Math.max(start, start + time - next);

  const retime: Retime = {
    kind: 'retime',
    from: { start: next, end },
    seconds: end - next,
    frameRate: findFrameRate(clip),
    resample: false,
  };
  const restarted = new Map<Numbers, Numbers>();
  const cut = (whole: Keys, kind: ValueKind): Keys => {
    if (whole.times.length < 2) return whole;
    // A retime starts at 0.
    const { times, ...rest } = retimeKeys(whole, kind, retime);
    if (!restarted.has(times))
      restarted.set(
        times,
        times.map((time) => start + time),
      );
    return { ...rest, times: restarted.get(times)! };
  };
  return {
    ...take,
    clip: {
      ...clip,
      tracks: clip.tracks.map((track) => ({ ...track, ...cut(track, valueKind(track.channel)) })),
      range: clip.range && { start: move(clip.range.start), end: move(clip.range.end) },
      curves: clip.curves?.map((curve) => ({ ...curve, ...cut(curve, 1) })),
      markers: clip.markers?.map((marker) => ({ ...marker, seconds: move(marker.seconds) })),
    },
    contacts: contacts?.map((contact) => ({
      ...contact,
      start: move(contact.start),
      end: move(contact.end),
    })),
  };
}
