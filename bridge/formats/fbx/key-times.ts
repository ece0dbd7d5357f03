import type { Numbers, TimeRange } from '../../../core/animation/clip.js';
import { lastKeyAt } from '../../../core/animation/sampling.js';
import type { Curve } from './curve.js';

/** Keys closer than this many seconds are one key that exporters have rounded in two ways. */
export const SAME_TIME = 1e-4;

const NO_TIMES = new Float64Array(0);

/** The times at which the curves have keys inside `span`, and its two ends. A flat curve's keys add nothing. */
export function timesWithin(curves: readonly Curve[], { start, end }: TimeRange): Float64Array {
  const lists = curves.filter(({ isFlat }) => !isFlat).map(({ times }) => times);
  const keys = merged(lists);
  const times = new Float64Array(keys.length + 2).fill(start, 0, 1);
  let count = 1;
  for (let key = 0; key < keys.length; key++)
    if (keys[key] >= times[count - 1] + SAME_TIME && keys[key] <= end - SAME_TIME) times[count++] = keys[key];
  if (end >= start + SAME_TIME) times[count++] = end;
  return times.subarray(0, count);
}

/** From the first key of any of the curves to the last. With no curves, the start is after the end. */
export function findKeyedSpan(
  curves: readonly Curve[],
  soFar = { start: Infinity, end: -Infinity },
): TimeRange {
  return curves.reduce(
    ({ start, end }, { times }) => ({
      start: Math.min(start, times[0]),
      end: Math.max(end, times[times.length - 1]),
    }),
    soFar,
  );
}

/** All the times, rising. A time may be repeated. */
function merged(lists: readonly Float64Array[]): Float64Array {
  const longest = lists.reduce((a, b) => (b.length > a.length ? b : a), NO_TIMES);
  const others = lists.filter((list) => !areAlike(list, longest));
  if (others.every((list) => list.every((time) => longest[lastKeyAt(longest, time)] === time)))
    return longest;
  const all = new Float64Array(others.reduce((sum, list) => sum + list.length, longest.length));
  let at = 0;
  for (const list of [longest, ...others]) {
    all.set(list, at);
    at += list.length;
  }
  return all.sort();
}

function areAlike(a: Numbers, b: Numbers): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let key = 0; key < a.length; key++) if (a[key] !== b[key]) return false;
  return true;
}

/** Turns a take's times into its clip's, with one array for all the tracks that are keyed alike. */
export class TimeLists {
  private readonly byDigest = new Map<number, Float32Array>();

  /** @param origin The time in the take that becomes zero in the clip. */
  constructor(private readonly origin: number) {}

  share(takeTimes: Float64Array): Float32Array {
    const times = new Float32Array(takeTimes.length);
    let digest = 0;
    for (let key = 0; key < times.length; key++) {
      times[key] = takeTimes[key] - this.origin;
      digest += (times[key] + 1) * Math.sqrt(key + 1);
    }
    const known = this.byDigest.get(digest);
    if (known && areAlike(known, times)) return known;
    this.byDigest.set(digest, times);
    return times;
  }
}
