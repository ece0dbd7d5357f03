// A scene's numbers in glTF's conventions: right-handed, in metres, and with scale inherited through matrices.
import { areStepped, widthOf, withTracks, type Clip, type Track } from '../../../core/animation/clip.js';
import { bakeTracks, transformAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import type { Scene, Space } from '../../../core/animation/take.js';
import { bakeTimes } from '../../../core/animation/timeline.js';
import type { Transform } from '../../../core/math/transform.js';
import { GLTF_SPACE } from './read.js';

/** Exporters leave axes this far apart on scales that are meant to be even. It moves a point 1 m away by 0.01 cm. */
const SCALE_NOISE = 1e-4;

/** The same motion in glTF's space, except that a right-handed scene keeps its up axis, and with it its bones' axes. */
export function convertSpace(scene: Scene, notes: string[]): Scene {
  const converted = convertAxesAndUnits(scene);
  return scene.space.scaling === 'per-axis' && hasUnevenScale(scene)
    ? convertScaling(converted, notes)
    : converted;
}

function hasUnevenScale({ skeleton, clips }: Scene): boolean {
  const isUneven = (scales: ArrayLike<number>): boolean => {
    for (let at = 0; at < scales.length; at++) {
      const x = scales[at - (at % 3)];
      if (Math.abs(scales[at] - x) > SCALE_NOISE * Math.abs(x)) return true;
    }
    return false;
  };
  return (
    skeleton.some(({ rest }) => isUneven(rest.scale)) ||
    clips.some(({ tracks }) => tracks.some(({ channel, values }) => channel === 'scale' && isUneven(values)))
  );
}

/**
 * A left-handed scene becomes right-handed when two axes swap in every transform, which needs no negative scale. Up
 * swaps with Y: for Unreal that is Y and Z. A Y-up scene swaps the other two.
 */
function convertAxesAndUnits({ space, skeleton, clips }: Scene): Scene {
  const isMirrored = space.handedness === 'left';
  const axes = isMirrored ? { x: [1, 0, 2], y: [2, 1, 0], z: [0, 2, 1] }[space.up] : [0, 1, 2];
  const factors = {
    translation: space.cmPerUnit / GLTF_SPACE.cmPerUnit,
    rotation: isMirrored ? -1 : 1,
    scale: 1,
  };
  /** Component `at` of a flat list of the channel's values, converted. */
  const convert = (channel: Track['channel'], values: ArrayLike<number>, at: number): number => {
    const axis = at % widthOf(channel);
    return axis === 3 ? values[at] : values[at - axis + axes[axis]] * factors[channel];
  };
  const convertTransform = ({ translation: t, rotation: r, scale: s }: Transform): Transform => ({
    translation: [convert('translation', t, 0), convert('translation', t, 1), convert('translation', t, 2)],
    rotation: [convert('rotation', r, 0), convert('rotation', r, 1), convert('rotation', r, 2), r[3]],
    scale: [convert('scale', s, 0), convert('scale', s, 1), convert('scale', s, 2)],
  });
  const convertTrack = (track: Track): Track =>
    !isMirrored && factors[track.channel] === 1
      ? track
      : { ...track, values: track.values.map((_, at) => convert(track.channel, track.values, at)) };
  return {
    space: { ...GLTF_SPACE, up: isMirrored ? 'y' : space.up, scaling: space.scaling },
    skeleton: skeleton.map((bone) => ({
      ...bone,
      rest: convertTransform(bone.rest),
      bind: bone.bind && convertTransform(bone.bind),
    })),
    clips: clips.map((clip) => ({ ...clip, tracks: clip.tracks.map(convertTrack) })),
  };
}

/**
 * In glTF a parent's uneven scale shears its children, and in Unreal it does not. Each bone below such a parent gets
 * the local transform that gives it the same position and rotation as before.
 */
function convertScaling(scene: Scene, notes: string[]): Scene {
  const space: Space = { ...scene.space, scaling: 'matrix' };
  const refit = (clip: Pick<Clip, 'tracks'>, times: Track['times'], forced: ReadonlySet<number>): Track[] => {
    const source = Playback.of({ ...scene, clip }, times);
    let target = Playback.of({ space, skeleton: scene.skeleton, clip }, times);
    return scene.skeleton.flatMap(({ parent }, bone) => {
      if (!forced.has(bone) && !target.shearsChildren(parent)) return [];
      const tracks = bakeTracks(bone, times, target.relativeTo(parent, source.component(bone)));
      target = target.with(tracks);
      return tracks;
    });
  };

  const start = new Float32Array(1);
  const restTracks = refit({ tracks: [] }, start, new Set());
  const refitted = new Set(restTracks.map(({ bone }) => bone));
  const rest = Playback.of({ space, skeleton: scene.skeleton, clip: { tracks: restTracks } }, start);
  const skeleton = scene.skeleton.map((bone, index) =>
    refitted.has(index) ? { ...bone, rest: transformAt(rest.local(index), 0) } : bone,
  );
  let isBaked = refitted.size > 0;
  const clips = scene.clips.map((clip) => {
    const baked = refit(clip, bakeTimes(clip), refitted);
    isBaked ||= baked.length > 0;
    const interpolation = baked.length > 0 && areStepped(clip.tracks) ? 'step' : 'linear';
    return withTracks(
      clip,
      baked.map((track) => ({ ...track, interpolation })),
    );
  });
  if (isBaked)
    notes.push(
      'In glTF, uneven scale shears the bones below it. Those were baked to keep their positions and rotations; their scale is approximate.',
    );
  return { space, skeleton, clips };
}
