import { positionAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { TakeForgeError } from '../../../core/errors.js';

/** Each bone's component-space position by name: at rest, or at a time in a clip. */
export function jointsAt(scene, clip = { tracks: [] }, seconds = 0) {
  const playback = Playback.of({ ...scene, clip }, Float64Array.of(seconds));
  return Object.fromEntries(
    scene.skeleton.map(({ name }, bone) => [name, positionAt(playback.component(bone), 0)]),
  );
}

/** The one-line TakeForgeError that `read` must throw. */
export function refusalOf(read) {
  try {
    read();
  } catch (error) {
    if (!(error instanceof TakeForgeError) || error.message.includes('\n')) throw error;
    return error;
  }
  throw new Error('The file was read.');
}
