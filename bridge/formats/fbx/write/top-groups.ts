import { isMoving, widthOf, type Clip, type Track } from '../../../../core/animation/clip.js';
import { transformAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import { lineage } from '../../../../core/animation/skeleton.js';
import type { Scene } from '../../../../core/animation/take.js';
import * as quat from '../../../../core/math/quat.js';
import { compose, IDENTITY, type Transform } from '../../../../core/math/transform.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { readRotation } from './property-keys.js';

/** Whether every clip leaves the node where it rests. */
export function staysAtRest({ space, skeleton, clips }: Scene, bone: number): boolean {
  return clips.every((clip) => {
    const tracks = clip.tracks.filter((track) => track.bone === bone);
    const first = transformAt(
      Playback.of({ space, skeleton, clip: { tracks } }, Float32Array.of(0)).local(bone),
      0,
    );
    return !tracks.some(isMoving) && areAlike(first, skeleton[bone].rest);
  });
}

export function areAlike(a: Transform, b: Transform): boolean {
  return (
    vec3.distance(a.translation, b.translation) <= 1e-6 * (1 + vec3.length(b.translation)) &&
    vec3.distance(a.scale, b.scale) <= 1e-6 * vec3.length(b.scale) &&
    quat.angle(a.rotation, b.rotation) < 1e-6
  );
}

/**
 * Moves the transform of each still group above the skeleton, such as `Armature`, into its children, so that the group
 * can be left out and the root bone is the top node. Every bone stays where it is. A scaled group stays too,
 * because Blender drops a scale that a bone has at rest.
 */
export function flattenTopGroups(scene: Scene): Scene {
  const { skeleton } = scene;
  const parents = new Set(skeleton.map(({ parent }) => parent));
  const isGroup = skeleton.map(({ kind, rest: { scale } }, bone) => {
    const isUnscaled = scale.every((factor) => Math.abs(factor - 1) <= 1e-5);
    return !kind && parents.has(bone) && isUnscaled && staysAtRest(scene, bone);
  });
  const flattened = new Map<number, Transform>();
  skeleton.forEach(({ parent, rest }, bone) => {
    if (lineage(skeleton, bone).every((above) => isGroup[above]))
      flattened.set(bone, compose(flattened.get(parent) ?? IDENTITY, rest));
  });
  const flattenClip = (clip: Clip): Clip => ({
    ...clip,
    tracks: clip.tracks.flatMap((track) => {
      const above = flattened.get(skeleton[track.bone].parent);
      return flattened.has(track.bone) ? [] : above ? moveTrack(track, above) : track;
    }),
  });
  return {
    space: scene.space,
    skeleton: skeleton.map((bone, index) => ({
      ...bone,
      rest: flattened.has(index) ? IDENTITY : compose(flattened.get(bone.parent) ?? IDENTITY, bone.rest),
    })),
    clips: scene.clips.map(flattenClip),
  };
}

function moveTrack(track: Track, above: Transform): Track {
  const { channel, interpolation } = track;
  const values = Float64Array.from(track.values);
  for (let at = 0, entry = 0; at < values.length; at += widthOf(channel), entry++) {
    const isTangent = interpolation === 'cubic' && entry % 3 !== 1;
    const own =
      channel === 'rotation' ? readRotation(values, at) : [values[at], values[at + 1], values[at + 2]];
    values.set(
      compose(isTangent ? { ...above, translation: vec3.ZERO } : above, { ...IDENTITY, [channel]: own })[
        channel
      ],
      at,
    );
  }
  return { ...track, values };
}
