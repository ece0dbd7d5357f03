import { bakeTracks } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { checkLimit } from '../../../core/limits.js';
import { retarget } from '../../../core/tools/retarget/retarget.js';
import type { RetargetReply } from '../../../schemas/generated/retarget-reply.js';
import { retargetRequestSchema } from '../../../schemas/generated/retarget-request.js';
import { VERSION } from '../../package.js';
import { post } from '../route.js';
import { skeletonFromWire, takeFromWire, tracksToWire, type FramedTake } from '../../wire/wire.js';

export const RETARGET_ROUTE = post(
  '/retarget',
  retargetRequestSchema,
  (request, { pieces }): RetargetReply => {
    const { frameRate = request.take.clip.frameRate, options } = request;
    const source = reframed(takeFromWire(request.take, pieces), frameRate);
    const target = {
      space: source.space,
      skeleton: skeletonFromWire(request.target.skeleton, ['target', 'skeleton']),
    };
    const origins = {
      source: { name: source.clip.name },
      target: { name: request.target.name },
      toolVersion: VERSION,
    };
    const { edits, ...transaction } = retarget(source, target, { ...options, origins });
    return {
      ...transaction,
      edits: edits.map(({ kind, clip }) => {
        const bones = clip.tracks.map((track) => track.bone);
        const tracks = tracksToWire({ ...target, clip }, bones, source.frames);
        return {
          kind,
          clip: { name: clip.name, frameRate, keyCount: source.frames.length, tracks },
          extras: clip.extras,
        };
      }),
    };
  },
);

/**
 * The take with one key for each frame at `frameRate`, and at least two, as an editor's clip must have. It is
 * stretched by less than a frame so that its last key stays its last, and a loop still closes. This comes
 * before the transfer, so that feet are locked and IK bones synced on the very keys that are stored.
 */
function reframed(take: FramedTake, frameRate: number): FramedTake {
  if (frameRate === take.clip.frameRate && take.frames.length > 1) return take;
  const seconds = take.frames[take.frames.length - 1];
  const lastKey = Math.max(1, Math.round(seconds * frameRate));
  checkLimit('keys', lastKey + 1, 'the take at frameRate');
  const frames = new Float64Array(lastKey + 1).map((_, key) => key / frameRate);
  const playback = Playback.of(
    take,
    frames.map((_, key) => (seconds * key) / lastKey),
  );
  const bones = [...new Set(take.clip.tracks.map((track) => track.bone))];
  const tracks = bones.flatMap((bone) => bakeTracks(bone, frames, playback.local(bone)));
  return { ...take, frames, clip: { name: take.clip.name, frameRate, tracks } };
}
