// Generated clips with the quirks of real captures.
import { boneNamed, FIGURE } from '../../../bridge/demo/figure.js';
import { widthOf } from '../../../core/animation/clip.js';
import { runner } from '../solvers/takes.js';

export const mapTracks = (take, change) => ({
  ...take,
  clip: { ...take.clip, tracks: take.clip.tracks.map((track) => ({ ...track, ...change(track) })) },
});

/** Changes each key of one channel. */
export const mapKeys = (take, name, channel, change) =>
  mapTracks(take, (track) => {
    if (track.bone !== boneNamed(name) || track.channel !== channel) return {};
    const width = widthOf(channel);
    const keys = Array.from(track.times, (time, key) =>
      change([...track.values.subarray(key * width, (key + 1) * width)], time),
    );
    return { values: Float32Array.from(keys.flat()) };
  });

/** The take on a rig that rests with its hips on the origin, as a BVH file's does, and so has no floor of its own. */
export const asCapture = (take) => ({
  ...take,
  skeleton: take.skeleton.map((bone) =>
    bone.name === 'pelvis' ? { ...bone, rest: { ...bone.rest, translation: [0, 0, 0] } } : bone,
  ),
});

/** A captured run of nearly 7 m that is no loop. `heightAt` gives its floor in metres, from the distance run. */
export const capturedRun = (heightAt: (metres) => number = () => 0) => {
  const take = asCapture(runner({ rootMotion: true, seconds: 2.6 }));
  const raised = mapKeys(take, 'root', 'translation', ([x, y, z]) => [x, y + heightAt(z), z]);
  return { ...raised, clip: { ...raised.clip, name: 'Take 001' } };
};

/** Puts one frame before the clip, on which the chosen bones are at rest and the others as on the first frame. */
export function withRestFrame(take, isAtRest: (name) => boolean = () => true) {
  const times = Float32Array.from({ length: take.clip.tracks[0].times.length + 1 }, (_, frame) => frame / 30);
  return mapTracks(take, ({ bone, channel, values }) => {
    const { name, rest } = FIGURE[bone];
    const first = isAtRest(name) ? rest[channel] : values.subarray(0, widthOf(channel));
    return { times, values: Float32Array.from([...first, ...values]) };
  });
}

/** The figure's motion with left and right exchanged. */
export const mirrored = (take) =>
  mapTracks(take, ({ bone, channel, values }) => ({
    bone: boneNamed(FIGURE[bone].name.replace(/_([lr])$/, (_, side) => (side === 'l' ? '_r' : '_l'))),
    values: values.map((value, at) =>
      (channel === 'rotation' ? at % 4 === 1 || at % 4 === 2 : at % 3 === 0) ? -value : value,
    ),
  }));

export function startingAt(take, seconds) {
  const times = take.clip.tracks[0].times.map((time) => time + seconds);
  const moved = mapTracks(take, () => ({ times }));
  return { ...moved, clip: { ...moved.clip, frameRate: undefined } };
}

/** One more key on the head, long after the others. */
export const withStrayKey = (take, seconds) => ({
  ...take,
  clip: {
    ...take.clip,
    tracks: [
      ...take.clip.tracks.filter(({ bone }) => bone !== boneNamed('head')),
      {
        bone: boneNamed('head'),
        channel: 'rotation',
        interpolation: 'linear',
        times: Float32Array.of(0, seconds),
        values: Float32Array.of(0, 0, 0, 1, 0, 0.6, 0, 0.8),
      },
    ],
  },
});

export const withClip = (take, fields) => ({ ...take, clip: { ...take.clip, ...fields } });
