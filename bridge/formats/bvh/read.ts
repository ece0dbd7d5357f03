import type { Track } from '../../../core/animation/clip.js';
import type { Bone, Skeleton } from '../../../core/animation/skeleton.js';
import { checkLimit } from '../../../core/limits.js';
import { IDENTITY } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Scene } from '../../../core/animation/take.js';
import { Scanner } from '../scanner.js';
import { readFrames } from './frames.js';
import { readHierarchy } from './hierarchy.js';
import { measureSpace } from './space.js';

/** Reads a BVH file. Its one clip, if it has any frames, is called `clipName`. */
export function readBvh(bytes: Uint8Array, clipName: string): Scene {
  checkLimit('fileBytes', bytes.length, 'the file');
  const text = Scanner.of(bytes, 'bvh');
  const hierarchy = readHierarchy(text);
  const skeleton = hierarchy.joints.map(({ name, parent, offset }): Bone => {
    return { name, parent, rest: { ...IDENTITY, translation: offset }, kind: 'joint' };
  });
  const motion = readFrames(text, hierarchy);
  if (motion) addOffsetsIfLeftOut(skeleton, motion.tracks);
  return {
    space: measureSpace(skeleton, motion?.tracks ?? []),
    skeleton,
    clips: motion ? [{ name: clipName, ...motion }] : [],
  };
}

/**
 * Position channels take the place of a joint's OFFSET in most files, and add to it in a few. Those give
 * themselves away: their positions alone would shrink most of the bones to nothing.
 */
function addOffsetsIfLeftOut(skeleton: Skeleton, tracks: readonly Track[]): void {
  const positions = tracks.filter(({ channel }) => channel === 'translation');
  const restOffset = ({ bone }: Track): vec3.Vec3 => skeleton[bone].rest.translation;
  const links = positions.filter(
    (track) => skeleton[track.bone].parent >= 0 && vec3.length(restOffset(track)) > 0,
  );
  const shrunk = links.filter(
    (track) => Math.hypot(...track.values.subarray(0, 3)) < 0.1 * vec3.length(restOffset(track)),
  );
  if (shrunk.length <= links.length / 2) return;
  for (const track of positions) {
    const offset = restOffset(track);
    for (let at = 0; at < track.values.length; at++) track.values[at] += offset[at % 3];
  }
}
