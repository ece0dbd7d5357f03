import { withTracks } from '../../core/animation/clip.js';
import { buildMotion, positionAt, bakeTracks, transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import type { Take } from '../../core/animation/take.js';
import { bakeTimes, timeRange } from '../../core/animation/timeline.js';
import type { Body } from '../../core/humanoid/body.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { rekeyTracks } from '../check/fixture.js';

/** The take with its whole body moved. `offset` gets the hips' level travel so far, and the seconds so far. */
export function withBodyMoved(take: Take, body: Body, offset: (travel: Vec3, seconds: number) => Vec3): Take {
  const times = bakeTimes(take.clip);
  const playback = Playback.of(take, times);
  const hips = playback.component(body.hips);
  const moved = buildMotion(times.length, (frame) => {
    const now = transformAt(hips, frame);
    const travel = vec3.reject(vec3.subtract(now.translation, positionAt(hips, 0)), body.up);
    return { ...now, translation: vec3.add(now.translation, offset(travel, times[frame] - times[0])) };
  });
  const local = playback.relativeTo(take.skeleton[body.hips].parent, moved);
  return { ...take, clip: withTracks(take.clip, bakeTracks(body.hips, times, local, ['translation'])) };
}

/** What a bad retarget does. */
export function withTravelScaled(take: Take, body: Body, scale: number): Take {
  return withBodyMoved(take, body, (travel) => vec3.scale(travel, scale - 1));
}

/** The hips' mean level velocity, in component space. */
export function travelVelocity(take: Take, body: Body): Vec3 {
  const { start, end } = timeRange(take.clip);
  const hips = Playback.of(take, Float64Array.of(start, end)).component(body.hips);
  return vec3.scale(
    vec3.reject(vec3.subtract(positionAt(hips, 1), positionAt(hips, 0)), body.up),
    1 / (end - start),
  );
}

/** The take with every `nth` of its frames, from the frame `first` on. */
export function thinned(take: Take, nth: number, first = 0): Take {
  const times = bakeTimes(take.clip).filter((_, frame) => frame >= first && (frame - first) % nth === 0);
  return { ...take, clip: { name: take.clip.name, tracks: rekeyTracks(take, times) } };
}
