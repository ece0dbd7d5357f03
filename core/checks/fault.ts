import type { CheckCode, Finding, Measured, Span } from '../../schemas/generated/check-report.js';
import type { Channel, Numbers } from '../animation/clip.js';
import type { Playback } from '../animation/playback.js';
import { round } from '../math/scalar.js';
import { findRuns } from '../math/series.js';

/** What one check reports. `check` adds the severity, the names and the frame numbers. */
export interface Fault {
  readonly code: CheckCode;
  readonly bone?: number;
  readonly seconds?: Span;
  readonly measured: Measured;
  /** Goes after the bone's name: `slides 4.0 cm while it is planted.` */
  readonly says: string;
  /** It is too small to be seen, or probably meant, and so a note. */
  readonly isMinor?: boolean;
  /** The tool for this case, where that is not its code's. */
  readonly repair?: string;
  /** What the tool that repairs this code needs for this case. */
  readonly repairOptions?: Finding['repairOptions'];
  /** The tool that repairs this code would leave this case. */
  readonly needsArtist?: boolean;
}

/** A range of a clip in which a value is past its limit. */
export interface Episode {
  readonly seconds: Span;
  readonly peak: number;
  /** The index of the peak among the values. */
  readonly at: number;
}

/** The longest pause, in seconds, that still counts as one episode. */
const PAUSE_SECONDS = 0.1;

/** Each range that passes `limit`. It starts and ends where the values pass `edge`. */
export function findEpisodes(times: Numbers, values: Float64Array, limit: number, edge = limit): Episode[] {
  const flags = new Uint8Array(values.length);
  for (let i = 0, last = -1; i < values.length; i++) {
    if (!(values[i] > edge)) continue;
    flags.fill(1, last >= 0 && times[i] - times[last] <= PAUSE_SECONDS ? last : i, i + 1);
    last = i;
  }
  return findRuns(flags).flatMap(({ first, end }) => {
    const at = findPeak(values, first, end);
    const seconds = { first: times[first], last: times[end - 1], worst: times[at] };
    return values[at] > limit ? [{ seconds, peak: values[at], at }] : [];
  });
}

/** Several episodes as one, from the start of the first to the end of the last. */
export function mergeEpisodes(episodes: readonly Episode[]): Episode | undefined {
  if (episodes.length === 0) return undefined;
  const worst = episodes.reduce((a, b) => (b.peak > a.peak ? b : a));
  const [{ first }, { last }] = [episodes[0].seconds, episodes[episodes.length - 1].seconds];
  return { ...worst, seconds: { first, last, worst: worst.seconds.worst } };
}

/** The index of the largest value from `first` up to `end`. */
export function findPeak(values: Float64Array, first = 0, end = values.length): number {
  let at = first;
  for (let i = first + 1; i < end; i++) if (values[i] > values[at]) at = i;
  return at;
}

/** A value on every frame. A long take is played a window at a time, and `reader` is asked once for each. */
export function measureFrames(
  playback: Playback,
  reader: (window: Playback) => (frame: number) => number,
): Float64Array {
  const values = new Float64Array(playback.times.length);
  for (const [window, firstFrame] of playback.windows()) {
    const read = reader(window);
    for (let frame = 0; frame < window.times.length; frame++) values[firstFrame + frame] = read(frame);
  }
  return values;
}

/** The span of a fault that is on one frame. */
export function atTime(time: number): Span {
  return { first: time, last: time, worst: time };
}

export const inCm = (value: number): Measured => ({ value: round(value, 2), unit: 'cm' });
export const inDegrees = (value: number): Measured => ({ value: round(value, 1), unit: 'degrees' });
export const inChannelUnit = (channel: Channel, value: number): Measured =>
  channel === 'rotation' ? inDegrees(value) : inCm(value);

/** `4.0 cm`, `35°` */
export function spoken({ value, unit }: Measured): string {
  return unit === 'degrees' ? `${value.toFixed(0)}°` : `${value.toFixed(1)} ${unit}`;
}
