// Generated clips with the quirks of real captures.
import { boneNamed, FIGURE } from '../../bridge/demo/figure.js';
import { widthOf } from '../../core/animation/clip.js';
import { mapKeys, mapRest, mapTracks, track, withClip } from './clips.js';
import { runner } from './takes.js';

/** The take on a rig that rests with its hips on the origin, as a BVH file's does, and so has no floor of its own. */
export const asCapture = (take) =>
  mapRest(take, ({ name }) => (name === 'pelvis' ? { translation: [0, 0, 0] } : {}));

/** A captured run of nearly 7 m that is no loop. `heightAt` gives its floor in metres, from the distance run. */
export const capturedRun = (heightAt: (metres) => number = () => 0) => {
  const take = asCapture(runner({ rootMotion: true, seconds: 2.6 }));
  const raised = mapKeys(take, 'root', 'translation', ([x, y, z]) => [x, y + heightAt(z), z]);
  return withClip(raised, { name: 'Take 001' });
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
  return withClip(
    mapTracks(take, () => ({ times })),
    { frameRate: undefined },
  );
}

/** One more key on the head, long after the others. */
export function withStrayKey(take, seconds) {
  const head = track(boneNamed('head'), 'rotation', [0, seconds], [0, 0, 0, 1, 0, 0.6, 0, 0.8]);
  return withClip(take, { tracks: [...take.clip.tracks.filter(({ bone }) => bone !== head.bone), head] });
}
