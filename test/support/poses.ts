// One bone of a take in memory, by name, over its frames.
import { playWithThree } from '../../bench/foot-lock/play.js';
import { transformAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { bakeTimes, keyTimes } from '../../core/animation/timeline.js';
import { boneOf } from './clips.js';

/** By TakeForge's own playback: its transforms in component space, in the take's unit. */
export function transformsOf(take, name, times = keyTimes(take.clip.tracks)) {
  const motion = Playback.of(take, times).component(boneOf(take, name));
  return Array.from(times, (_, frame) => transformAt(motion, frame));
}

export const positionsOf = (take, name, times?) =>
  transformsOf(take, name, times).map(({ translation }) => translation);

/** By three.js: its positions, in centimetres. */
export const pathOf = (take, name, times = bakeTimes(take.clip)) =>
  playWithThree(take, [boneOf(take, name)], times)[0];
