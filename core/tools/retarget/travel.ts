import { emptyTrack, isMoving, type Channel, type Track } from '../../animation/clip.js';
import { moveAlong, storeKeys } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import type { Body } from '../../humanoid/body.js';
import { shifted } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import {
  emptyPath,
  inComponentSpace,
  inPathSpace,
  tracePoint,
  type Path,
} from '../../analysis/contacts/paths.js';

/** The translation track that moves a bone by `shift`, a path in leg lengths, from where the playback has it. */
export function shiftedTrack(playback: Playback, body: Body, bone: number, shift: Path): Track {
  const track = emptyTrack(bone, 'translation', playback.times);
  const axes = [vec3.X, vec3.Y, vec3.Z].map((axis) => inComponentSpace(body, axis));
  for (const [window, firstFrame] of playback.windows()) {
    const moved = window.component(bone).slice();
    axes.forEach((direction, axis) => moveAlong(moved, direction, shift[axis].subarray(firstFrame)));
    storeKeys(
      track.values,
      firstFrame,
      window.relativeTo(playback.rig.skeleton[bone].parent, moved),
      'translation',
    );
  }
  return track;
}

/** How far a bone is from where it is in the reference pose, on each frame. */
export function measureTravel(playback: Playback, body: Body, bone: number): Path {
  const path = emptyPath(playback.times.length);
  for (const [window, firstFrame] of playback.windows())
    tracePoint(path, firstFrame, window.component(bone), vec3.ZERO, body, 0);
  const home = inPathSpace(body, body.referencePose[bone].translation);
  return [shifted(path[0], -home[0]), shifted(path[1], -home[1]), shifted(path[2], -home[2])];
}

export function isAnimated(playback: Playback, bone: number, channel: Channel): boolean {
  return playback.tracksOn(bone).some((track) => track.channel === channel && isMoving(track));
}
