import { CHANNELS, slotOf, type Clip, type Track } from '../../../../core/animation/clip.js';
import { canBeBone, lineage } from '../../../../core/animation/skeleton.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import { round } from '../../../../core/math/scalar.js';
import { AxisChange } from '../axis-change.js';
import { LATEST_START_SECONDS } from '../bake.js';
import { Clock } from './clock.js';
import { writeFloatCurves } from './float-curves.js';
import { propertyBlock } from './properties.js';
import { setSpan } from './take-list.js';
import { writeTracks } from './tracks.js';
import type { Writing } from './writing.js';

/** A time within this share of a frame is on it. */
const ON_FRAME = 0.02;

/** Adds a take of whole frames at `frameRate`, since Unreal imports no other. Returns its clock. */
export function addTake(writing: Writing, clip: Clip, name: string, frameRate: number): Clock {
  const { draft, settings, notes } = writing;
  const { start, end } = timeRange(clip);
  const firstFrame = Math.round(start * frameRate);
  const keepsStart =
    Math.abs(start * frameRate - firstFrame) < ON_FRAME && start >= 0 && start <= LATEST_START_SECONDS;
  const length = (end - start) * frameRate;
  const frames = Math.max(Math.ceil(length - ON_FRAME), 1);
  if (length > 0 && frames - length > ON_FRAME) {
    notes.push(
      `${JSON.stringify(name)} is ${round(length, 2)} frames long at ${round(frameRate, 3)} fps. ` +
        `Its last pose is held to make ${frames}, because Unreal imports only whole frames.`,
    );
  }
  if (clip.markers?.length)
    notes.push(
      `FBX holds no markers, so ${JSON.stringify(name)} is written without its ${clip.markers.length}.`,
    );
  const takeStart = keepsStart ? firstFrame / frameRate : 0;
  const span = { start: takeStart, end: takeStart + frames / frameRate };
  const clock = new Clock(span, takeStart - start, frameRate, settings.ticksPerSecond);

  const stack = draft.add('AnimationStack', name, '', [propertyBlock([])]);
  const layer = draft.add('AnimationLayer', 'Base Layer', '', []);
  draft.connect(layer, stack);
  setSpan(writing, stack, clock);
  const tracks = addRestTracks(writing, new AxisChange(settings.axisSigns).convertClip(clip).tracks, start);
  const range = { start, end: frames - length > ON_FRAME ? start + frames / frameRate : end };
  const take = { clip: { ...clip, frameRate, range, tracks }, clock, layers: [layer] };
  writeTracks(writing, take, tracks);
  writeFloatCurves(writing, take, clip.curves ?? [], []);
  return clock;
}

/** Keys every channel of the characters that the clip animates. Unreal refuses a clip whose root has no track. */
function addRestTracks({ plain: { skeleton } }: Writing, tracks: readonly Track[], start: number): Track[] {
  const findTop = (bone: number): number | undefined => lineage(skeleton, bone).at(-1);
  const tops = new Set(tracks.map(({ bone }) => findTop(bone)));
  const keyed = new Set(tracks.map(slotOf));
  const times = Float32Array.of(start);
  const rests = skeleton.flatMap(({ kind, rest }, bone) =>
    !canBeBone({ kind }) || (tops.size > 0 && !tops.has(findTop(bone)))
      ? []
      : CHANNELS.filter((channel) => !keyed.has(slotOf({ bone, channel }))).map((channel): Track => ({
          bone,
          channel,
          interpolation: 'linear',
          times,
          values: Float64Array.from(rest[channel]),
        })),
  );
  return [...tracks, ...rests];
}
