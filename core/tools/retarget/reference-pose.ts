import { widthOf, type Clip, type Numbers } from '../../animation/clip.js';
import { keyTimes } from '../../animation/timeline.js';

/** A baked clip without its first frame, moved so that it starts when it did before. */
export function withoutFirstFrame(clip: Clip): Clip {
  const [start, next] = keyTimes(clip.tracks);
  const moved = new Map<Numbers, Numbers>();
  const tracks = clip.tracks.map((track) => {
    if (track.times.length < 2) return track;
    if (!moved.has(track.times))
      moved.set(
        track.times,
        track.times.slice(1).map((time) => Math.max(start, start + time - next)),
      );
    return { ...track, times: moved.get(track.times)!, values: track.values.slice(widthOf(track.channel)) };
  });
  return { ...clip, tracks };
}
