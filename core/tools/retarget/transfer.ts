import { areStepped, isMoving, withTracks, type Clip, type Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { bakeTimes, keyTimes } from '../../animation/timeline.js';
import { keepsUnevenScale, pinSheared } from './shear.js';
import { placeBody } from './placing.js';
import type { RetargetPlan } from './plan.js';
import { poseTracks } from './pose-tracks.js';
import { playSource, type Source } from './source.js';

/** The source's clip on the target, at the source's key times, with its range, curves and markers. */
export function transfer(plan: RetargetPlan, source: Source): Clip {
  const { clip } = source.analysis.take;
  // Linear keys cannot follow a curve between its keys, so a cubic clip gains its frames.
  const isCubic = clip.tracks.some(({ interpolation }) => interpolation === 'cubic');
  const played = playSource(source, isCubic ? bakeTimes(clip) : keyTimes(clip.tracks));
  const { playback } = played;
  const { name, frameRate, range, curves, markers } = clip;
  const rotated = { name, frameRate, range, curves, markers, tracks: poseTracks(plan, playback) };
  const needsPins = plan.isSameBuild && !keepsUnevenScale(plan);
  const posed = needsPins ? withTracks(rotated, pinSheared(plan, playback, rotated)) : rotated;
  const onTarget = Playback.of({ ...plan.target, clip: posed }, playback.times);
  const placed = withTracks(posed, placeBody(plan, source, played, onTarget));
  return { ...placed, tracks: keepSteps(plan, clip, placed.tracks) };
}

/** A stepped clip stays stepped. On the same body, so does each stepped track of a mixed one. */
function keepSteps(
  { drives, isSameBuild }: RetargetPlan,
  { tracks: source }: Clip,
  tracks: readonly Track[],
): readonly Track[] {
  const steps = source.filter((track) => track.interpolation === 'step' && isMoving(track));
  if (steps.length === 0) return tracks;
  const isStepped = areStepped(source);
  const hasSteppedTwin = ({ bone, channel }: Track): boolean =>
    isSameBuild && steps.some((step) => step.bone === drives.get(bone)?.source && step.channel === channel);
  return tracks.map((track) =>
    isStepped || hasSteppedTwin(track) ? { ...track, interpolation: 'step' } : track,
  );
}
