import { areStepped, isMoving, withTracks, type Clip, type Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { bakeTimes, keyTimes } from '../../animation/timeline.js';
import { tracePaths } from '../../analysis/contacts/paths.js';
import { keepsUnevenScale, pinSheared } from './shear.js';
import { placeBody } from './placing.js';
import type { RetargetPlan } from './plan.js';
import { poseTracks } from './pose-tracks.js';
import type { Source } from './source.js';

/** The source's clip on the target, at the source's key times, with its range, curves and markers. */
export function transfer(plan: RetargetPlan, { analysis, floor }: Source): Clip {
  const { clip } = analysis.take;
  // Linear keys cannot follow a curve between its keys, so a cubic clip gains its frames.
  const times = clip.tracks.some(({ interpolation }) => interpolation === 'cubic')
    ? bakeTimes(clip)
    : keyTimes(clip.tracks);
  // Analysis has already played the legs, as a rule at these very times.
  const { legPlayback } = analysis;
  const isPlayed =
    legPlayback.times.length === times.length && times.every((time, at) => time === legPlayback.times[at]);
  const source = isPlayed ? legPlayback : Playback.of(analysis.take, times);
  const { name, frameRate, range, curves, markers } = clip;
  // The other settings are about the source's own skeleton and asset.
  const settings = clip.settings?.loops === undefined ? undefined : { loops: clip.settings.loops };
  const rotated = { name, frameRate, range, curves, markers, settings, tracks: poseTracks(plan, source) };
  const posed =
    plan.isSameBuild && !keepsUnevenScale(plan)
      ? withTracks(rotated, pinSheared(plan, source, rotated))
      : rotated;
  const paths = isPlayed ? analysis.paths : tracePaths(source, plan.source.body);
  const placed = withTracks(
    posed,
    placeBody(plan, source, paths, floor, Playback.of({ ...plan.target, clip: posed }, times)),
  );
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
