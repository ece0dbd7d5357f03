import { areStepped, isMoving, withTracks, type Clip, type Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { bakeTimes, keyTimes } from '../../animation/timeline.js';
import { tracePaths } from '../../analysis/contacts/paths.js';
import type { Analysis } from '../../analysis/analysis.js';
import { pinSheared } from './shear.js';
import { placeBody } from './placing.js';
import type { RetargetPlan } from './plan.js';
import { poseTracks } from './pose-tracks.js';

/** The source's clip on the target, at the source's key times, with its range, curves and markers. */
export function transfer(plan: RetargetPlan, { take: { clip }, floor }: Analysis): Clip {
  // Linear keys cannot follow a curve between its keys, so a cubic clip gains its frames.
  const times = clip.tracks.some(({ interpolation }) => interpolation === 'cubic')
    ? bakeTimes(clip)
    : keyTimes(clip.tracks);
  const source = Playback.of({ ...plan.source, clip }, times);
  const { name, frameRate, range, curves, markers } = clip;
  // The other settings are about the source's own skeleton and asset.
  const settings = clip.settings?.loops === undefined ? undefined : { loops: clip.settings.loops };
  const rotated = { name, frameRate, range, curves, markers, settings, tracks: poseTracks(plan, source) };
  const posed = plan.isSameBuild ? withTracks(rotated, pinSheared(plan, source, rotated)) : rotated;
  const paths = tracePaths(source, plan.source.body);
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
