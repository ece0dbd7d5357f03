import { emptyTrack, isMoving, type Channel, type Track } from '../../animation/clip.js';
import { storeKeys, STRIDE } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import type { Body } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import { inComponentSpace, type Path } from '../../analysis/contacts/paths.js';

/** The translation track that moves a bone by `shift`, a path in leg lengths, from where the playback has it. */
export function shiftedTrack(playback: Playback, body: Body, bone: number, shift: Path): Track {
  const track = emptyTrack(bone, 'translation', playback.times);
  const [left, up, forward] = [vec3.X, vec3.Y, vec3.Z].map((axis) => inComponentSpace(body, axis));
  for (const [window, firstFrame] of playback.windows()) {
    const moved = window.component(bone).slice();
    for (let at = 0, frame = firstFrame; at < moved.length; at += STRIDE, frame++) {
      for (let i = 0; i < 3; i++)
        moved[at + i] += left[i] * shift[0][frame] + up[i] * shift[1][frame] + forward[i] * shift[2][frame];
    }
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
  const home = body.referencePose[bone].translation;
  const [left, up, forward] = [body.left, body.up, body.forward].map(([x, y, z]) => {
    const values = new Float64Array(playback.times.length);
    for (const [window, firstFrame] of playback.windows()) {
      const motion = window.component(bone);
      for (let at = 0, frame = firstFrame; at < motion.length; at += STRIDE, frame++) {
        const along =
          (motion[at] - home[0]) * x + (motion[at + 1] - home[1]) * y + (motion[at + 2] - home[2]) * z;
        values[frame] = along / body.legLength;
      }
    }
    return values;
  });
  return [left, up, forward];
}

export function isAnimated(playback: Playback, bone: number, channel: Channel): boolean {
  return playback.tracksOn(bone).some((track) => track.channel === channel && isMoving(track));
}
