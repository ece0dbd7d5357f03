import { widthOf, type Clip, type Numbers } from '../../animation/clip.js';
import { positionAt } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { keyTimes } from '../../animation/timeline.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';

/** Whether both hands leap after the first frame. A T pose before a standing start shows nowhere else. */
export function handsLeapAtStart(playback: Playback, { arms, legLength }: Body): boolean {
  if (playback.times.length < 4) return false;
  const start = playback.window(0, 4);
  return SIDES.every((side) => {
    const wrist = arms[side]?.wrist;
    if (wrist === undefined) return false;
    const motion = start.component(wrist);
    const step = (frame: number): number =>
      vec3.distance(positionAt(motion, frame), positionAt(motion, frame + 1));
    return step(0) > 0.4 * legLength && step(0) > 20 * Math.max(step(1), step(2));
  });
}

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
