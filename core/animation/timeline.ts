import { checkLimit } from '../limits.js';
import { mean, median, sum } from '../math/scalar.js';
import { areStepped, type Clip, type Numbers, type TimeRange, type Track } from './clip.js';

/** Tried in turn on a clip whose keys are too sparse to show their rate. The first is also the fallback. */
const COMMON_RATES = [30, 24, 25, 60, 50, 48, 30000 / 1001, 24000 / 1001, 60000 / 1001];
/** Evenly spaced keys outside this range of rates are poses or glitches, not frames. */
const [SLOWEST_RATE, FASTEST_RATE] = [19.5, 1001];
/** A key within this share of a frame is on it. */
const ON_FRAME = 0.02;
/** A frame within this share of a frame from a key is played at that key's time. */
const NEAR_KEY = 0.1;
/**
 * A stray key hours into a clip must not cost hours of frames. An empty span is more than `span` frames in which no
 * track has a key, so the motion there is one smooth blend. Where those add up to more than `total` frames, the
 * longest are thinned until about `sampled` are left.
 */
const EMPTY_FRAMES = { span: 8, total: 50_000, sampled: 2000 };

/** A clip's frames. Every list of times that a tool samples or bakes at is made from it. */
export interface FrameGrid extends TimeRange {
  /** Frames a second. Frame 0 is at `start`. */
  readonly rate: number;
  /** Both ends are included. The last frame is at `end`, even where that is not a whole frame after the one before. */
  readonly frameCount: number;
  /** The numbers of the frames that are sampled, rising: all of them, apart from most of those in `thinned`. */
  readonly frames: readonly number[];
  /** The spans without a key that are too long to sample on every frame. */
  readonly thinned: readonly TimeRange[];
}

const grids = new WeakMap<Clip, FrameGrid>();

/** The range that the clip states, else from the first key of its tracks to the last, else that of its curves. */
export function timeRange({
  range,
  tracks,
  curves = [],
}: Pick<Clip, 'range' | 'tracks' | 'curves'>): TimeRange {
  if (range) return range;
  let [start, end] = [Infinity, -Infinity];
  for (const { times } of tracks.length > 0 ? tracks : curves) {
    start = Math.min(start, times[0]);
    end = Math.max(end, times[times.length - 1]);
  }
  return start <= end ? { start, end } : { start: 0, end: 0 };
}

/** Frames a second: as the source states it, else the grid that the keys lie on, else 30. */
export function findFrameRate(clip: Clip): number {
  if (clip.frameRate) return clip.frameRate;
  const lists = timeLists(clip.tracks);
  const { start } = timeRange(clip);
  const isGrid = (rate: number): boolean => lists.every((times) => areOnFrames(times, start, rate));
  const own = spacingRate(lists.reduce((a, b) => (b.length > a.length ? b : a), new Float32Array(0)));
  const rates =
    own > SLOWEST_RATE && own < FASTEST_RATE ? [Math.round(own), own, ...COMMON_RATES] : COMMON_RATES;
  return rates.find(isGrid) ?? COMMON_RATES[0];
}

function areOnFrames(times: Numbers, start: number, rate: number): boolean {
  for (let key = 0; key < times.length; key++) {
    const frame = (times[key] - start) * rate;
    if (!(Math.abs(frame - Math.round(frame)) < slack(times[key], rate))) return false;
  }
  return true;
}

export function findFrameGrid(clip: Clip): FrameGrid {
  if (!grids.has(clip)) grids.set(clip, buildFrameGrid(clip));
  return grids.get(clip)!;
}

function buildFrameGrid(clip: Clip): FrameGrid {
  const { start, end } = timeRange(clip);
  const rate = findFrameRate(clip);
  checkLimit('clipSeconds', end - start, `clip "${clip.name}"`);
  checkLimit('keys', (end - start) * rate, `clip "${clip.name}"`);
  const frameCount = Math.max(Math.ceil((end - start) * rate - Math.max(NEAR_KEY, slack(end, rate))), 0) + 1;

  const spans = frameCount > EMPTY_FRAMES.total ? findEmptySpans(clip, { start, end }, rate) : [];
  const most = limitSpanFrames(spans.map((span) => (span.end - span.start) * rate));
  const thinned = spans.filter((span) => (span.end - span.start) * rate > most);
  const frames: number[] = [];
  let next = 0;
  for (const span of thinned) {
    const [first, last] = [Math.round((span.start - start) * rate), Math.round((span.end - start) * rate)];
    const stride = Math.ceil((last - first) / most);
    for (; next < first; next++) frames.push(next);
    for (; next < last; next += stride) frames.push(next);
    next = last;
  }
  for (; next < frameCount; next++) frames.push(next);
  return { start, end, rate, frameCount, frames, thinned };
}

function findEmptySpans(clip: Clip, { start, end }: TimeRange, rate: number): TimeRange[] {
  const keys = [start, ...keyTimes(clip.tracks).filter((time) => time > start && time < end), end];
  return keys.flatMap((time, key) =>
    (keys[key + 1] - time) * rate > EMPTY_FRAMES.span ? { start: time, end: keys[key + 1] } : [],
  );
}

/** The most frames that one empty span gets. Short spans keep all of theirs, and the long ones share what is left. */
function limitSpanFrames(lengths: readonly number[]): number {
  if (sum(lengths) <= EMPTY_FRAMES.total) return Infinity;
  let left = EMPTY_FRAMES.sampled;
  for (const [rank, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = left / (lengths.length - rank);
    if (length > share) return Math.max(Math.floor(share), 1);
    left -= length;
  }
  return Infinity;
}

/** The time of each sampled frame. One that has a key takes the key's, so that it never lands just before a step. */
export function frameTimes(clip: Clip): Float64Array {
  const { start, end, rate, frames } = findFrameGrid(clip);
  const keys = keyTimes(clip.tracks);
  const near = Math.max(NEAR_KEY, slack(end, rate)) / rate;
  const times = new Float64Array(frames.length);
  for (let at = 0, key = 0; at < times.length; at++) {
    const time = Math.min(start + frames[at] / rate, end);
    while (key + 1 < keys.length && keys[key + 1] - time <= Math.abs(keys[key] - time)) key++;
    times[at] = Math.abs(keys[key] - time) <= near ? keys[key] : time;
  }
  return times;
}

/**
 * The times that keys were meant to have, for measuring speeds. Single precision rounds a time at 10:00:00 to 4 ms,
 * which would read as a wobble of a tenth in every speed. The first and last times are kept.
 */
export function removeTimeRounding(times: Numbers, { start, end, rate }: FrameGrid): Float64Array {
  const exact = Float64Array.from(times);
  const near = slack(end, rate);
  if (near < 2 * ON_FRAME) return exact;
  for (let key = 1; key < exact.length - 1; key++) {
    const frame = (exact[key] - start) * rate;
    const onFrame = start + Math.round(frame) / rate;
    const keepsOrder = onFrame > exact[key - 1] && onFrame < exact[key + 1];
    if (keepsOrder && Math.abs(frame - Math.round(frame)) < near) exact[key] = onFrame;
  }
  return exact;
}

/** Every time at which one of the tracks has a key, rising. */
export function keyTimes(tracks: readonly Track[]): Numbers {
  return union(timeLists(tracks));
}

/**
 * The times to bake at: every key of `tracks`, the clip's ends, and the clip's frames wherever those are
 * sparser. A bone that follows another moves on a line while the other swings on arcs, so sparse keys drift.
 */
export function bakeTimes(clip: Clip, tracks: readonly Track[] = clip.tracks): Numbers {
  const grid = findFrameGrid(clip);
  const isSingle = (tracks.length > 0 ? tracks : clip.tracks).every(
    ({ times }) => times instanceof Float32Array,
  );
  const toTimes = (times: number[]): Numbers =>
    isSingle ? Float32Array.from(times) : Float64Array.from(times);

  const keys = union([...timeLists(tracks), toTimes([grid.start, grid.end])]);
  return union([keys, toTimes(findFramesBetween(keys, grid))]);
}

/** The times at which what these tracks move is measured and baked. Stepped motion has nothing between its keys. */
export function motionTimes(clip: Clip, tracks: readonly Track[]): Numbers {
  return areStepped(tracks) ? keyTimes(tracks) : bakeTimes(clip, tracks);
}

/** The times of the frames that lie in the gaps of more than a frame between keys. */
function findFramesBetween(keys: Numbers, { start, end, rate, frames }: FrameGrid): number[] {
  const added: number[] = [];
  for (let key = 1, next = 0; key < keys.length; key++) {
    const near = slack(keys[key], rate);
    const from = (keys[key - 1] - start) * rate;
    const to = (keys[key] - start) * rate;
    if (to - from <= 1 + 3 * near) continue;
    while (frames[next] < from + near) next++;
    for (; frames[next] < to - near; next++) added.push(Math.min(start + frames[next] / rate, end));
  }
  return added;
}

/** In frames. Single-precision times grow coarse late in a long take. */
function slack(time: number, rate: number): number {
  return ON_FRAME + Math.abs(time) * rate * 2 ** -23;
}

/** The rate that the usual spacing of the keys implies, refined over their whole span. */
function spacingRate(times: Numbers): number {
  if (times.length < 2) return 0;
  const early = times.subarray(0, 256);
  const steps = Float64Array.from(early.subarray(1), (time, key) => time - early[key]);
  const typical = median(steps);
  // Coarse times round a step up or down, so the steps near the median are averaged.
  const rounding = Math.abs(early[early.length - 1]) * 2 ** -23;
  const alike = steps.filter((step) => Math.abs(step - typical) <= rounding);
  const usual = mean(alike);
  let frames = 0;
  for (let key = 1; key < times.length; key++) frames += Math.round((times[key] - times[key - 1]) / usual);
  return frames / (times[times.length - 1] - times[0]);
}

function timeLists(tracks: readonly Track[]): Numbers[] {
  return [...new Set(tracks.map((track) => track.times))];
}

/** Returns one of the lists itself where it holds every time, so that tracks go on sharing it. */
function union(lists: readonly Numbers[]): Numbers {
  const [longest = new Float32Array(1), ...others] = lists.toSorted((a, b) => b.length - a.length);
  return others.reduce(merge, isRising(longest) ? longest : merge(longest, longest));
}

function isRising(times: Numbers): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] <= times[key - 1]) return false;
  return true;
}

function merge(a: Numbers, b: Numbers): Numbers {
  const isSingle = a instanceof Float32Array && b instanceof Float32Array;
  const count = walk(a, b);
  if (count === a.length) return a;
  const merged = isSingle ? new Float32Array(count) : new Float64Array(count);
  walk(a, b, merged);
  return merged;
}

/** Counts the distinct times in two rising lists, and writes them to `out` if it is given. */
function walk(a: Numbers, b: Numbers, out?: Numbers): number {
  let count = 0;
  for (let i = 0, j = 0, last = NaN; i < a.length || j < b.length;) {
    const time = j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++];
    if (time === last) continue;
    if (out) out[count] = time;
    count++;
    last = time;
  }
  return count;
}
