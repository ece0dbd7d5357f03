import { lastKeyAt } from '../../../core/animation/sampling.js';
import type { Curve } from './curve.js';

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Keys closer than this many seconds are one key that exporters have rounded in two ways. */
const SAME_TIME = 1e-4;

/** The times of the curves' keys inside `span`, and its ends where a curve goes on past them. */
export function timesWithin(curves: readonly Curve[], span: Span): Float64Array {
  const lists = curves.map(({ times, isFlat, reach }) => {
    const start = Math.max(span.start, Number.isFinite(span.start) ? reach[0] : times[0]);
    const end = Math.min(span.end, Number.isFinite(span.end) ? reach[1] : times[times.length - 1]);
    if (start > end + SAME_TIME) return new Float64Array(0);
    if (isFlat) return Float64Array.of(Math.min(start, end), end);
    if (start === times[0] && end === times[times.length - 1]) return times;
    const inside = times.filter((time) => time > start && time < end);
    const list = new Float64Array(inside.length + 2).fill(end);
    list.set(inside, 1);
    list[0] = Math.min(start, end);
    return list;
  });
  const all = merged(lists);
  const distinct = new Float64Array(all.length);
  let count = 0;
  for (const time of all)
    if (count === 0 || time - distinct[count - 1] >= SAME_TIME) distinct[count++] = time;
  return distinct.subarray(0, count);
}

/** Rising, and with repeats unless the lists are alike, as a baked file's are. */
function merged(lists: readonly Float64Array[]): Float64Array {
  const longest = lists.reduce((a, b) => (b.length > a.length ? b : a), new Float64Array(0));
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

function areAlike(a: Float64Array, b: Float64Array): boolean {
  return a.length === b.length && a.every((time, key) => time === b[key]);
}

/** Keeps one copy of each list of times, so that tracks keyed alike share it. */
export class TimeLists {
  private readonly byDigest = new Map<number, Float64Array>();

  share(times: Float64Array): Float64Array {
    let digest = 0;
    for (let key = 0; key < times.length; key++) digest += times[key] * Math.sqrt(key + 2);
    const known = this.byDigest.get(digest);
    if (known && areAlike(known, times)) return known;
    this.byDigest.set(digest, times);
    return times;
  }
}
