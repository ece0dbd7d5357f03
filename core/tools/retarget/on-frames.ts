import { areStepped, isMoving, type Clip, type Numbers, type Track } from '../../animation/clip.js';
import { areSameTimes, lastKeyAt, sampleKeys, valueKind } from '../../animation/sampling.js';
import type { Take } from '../../animation/take.js';
import { frameTimes, keyTimes } from '../../animation/timeline.js';
import { median } from '../../math/scalar.js';

/** Tracks with this many keys to a frame were sampled at a higher rate than the file states. */
const FINER = 1.5;

/**
 * The take with a key on each frame and none between, if it states its frame rate. A few tracks of an FBX gain keys
 * between the frames where their Euler angles move fast, and every bone of the result would get those too.
 */
export function onFrames(take: Take): Take {
  const { clip } = take;
  if (clip.frameRate === undefined) return take;
  const frames = frameTimes(clip);
  const keys = keyTimes(clip.tracks);
  if (areSameTimes(keys, frames)) return take;
  const isBetween = (time: number): boolean =>
    time > frames[0] && time < frames[frames.length - 1] && frames[lastKeyAt(frames, time)] !== time;
  if (!keys.some(isBetween) || needsOwnKeys(clip, frames.length)) return take;

  const times = keys instanceof Float32Array ? Float32Array.from(frames) : frames;
  return { ...take, clip: { ...clip, tracks: clip.tracks.map((track) => resample(track, times)) } };
}

function needsOwnKeys({ tracks }: Clip, frames: number): boolean {
  return (
    areStepped(tracks) || median(tracks.filter(isMoving).map(({ times }) => times.length)) > FINER * frames
  );
}

function resample(track: Track, times: Numbers): Track {
  const interpolation = track.interpolation === 'step' ? 'step' : 'linear';
  const values = Float32Array.from(sampleKeys(track, valueKind(track.channel), times));
  return { ...track, interpolation, times, values };
}
