// Making tracks, and changing one part of a take or a rig. Nothing that is passed in is changed.
import { widthOf } from '../../core/animation/clip.js';
import { IDENTITY } from '../../core/math/transform.js';

export const boneOf = ({ skeleton }, name) => skeleton.findIndex((bone) => bone.name === name);

/** `values` may be flat, or a list for each key. */
export const track = (bone, channel, times, values, interpolation = 'linear'): any => ({
  bone,
  channel,
  interpolation,
  times: Float32Array.from(times),
  values: Float32Array.from(values.flat()),
});

export const curve = (name, times, values, interpolation = 'linear'): any => ({
  name,
  interpolation,
  times: Float32Array.from(times),
  values: Float32Array.from(values),
});

/** The change that cuts a scene's first clip down to these seconds. */
export const trimming = (start, end, more = {}) => ({
  kind: 'retime',
  clip: 0,
  from: { start, end },
  seconds: end - start,
  frameRate: 30,
  resample: false,
  ...more,
});

export const withClip = (take, fields) => ({ ...take, clip: { ...take.clip, ...fields } });

/** `change` gives the fields of a track that differ. */
export const mapTracks = (take, change) =>
  withClip(take, { tracks: take.clip.tracks.map((track) => ({ ...track, ...change(track) })) });

/** Changes each key of one channel. */
export const mapKeys = (take, name, channel, change) =>
  mapTracks(take, (track) => {
    if (track.bone !== boneOf(take, name) || track.channel !== channel) return {};
    const width = widthOf(channel);
    const keys = Array.from(track.times, (time, key) =>
      change([...track.values.subarray(key * width, (key + 1) * width)], time),
    );
    return { values: Float32Array.from(keys.flat()) };
  });

/** Adds to the X of each key of a bone's translation, or of its scale. */
export const offsetKeys = (take, name, amount, channel = 'translation') =>
  mapKeys(take, name, channel, ([x, y, z]) => [x + amount, y, z]);

/** `change` gives the channels of a bone's rest transform that differ. */
export const mapRest = (rig, change) => ({
  ...rig,
  skeleton: rig.skeleton.map((bone) => ({ ...bone, rest: { ...bone.rest, ...change(bone) } })),
});

/** The rig at rest with other rotations for some bones, by name. */
export const posed = (rig, rotations) =>
  mapRest(rig, ({ name, rest }) => ({ rotation: rotations[name] ?? rest.rotation }));

export const withBone = (rig, name, parent, translation = [0, 0, 0], extra = {}) => ({
  ...rig,
  skeleton: [
    ...rig.skeleton,
    { name, parent: boneOf(rig, parent), rest: { ...IDENTITY, translation }, ...extra },
  ],
});
