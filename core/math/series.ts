// Tools for values that are sampled at rising, and not always even, times. Each takes time linear in their number.
import { zeros } from './zeros.js';

/** The indices from `first` up to, but not including, `end`. */
export interface Run {
  readonly first: number;
  readonly end: number;
}

/** Each run of set flags. */
export function findRuns(flags: Uint8Array): Run[] {
  const runs: Run[] = [];
  for (let first = 0; first < flags.length; first++) {
    if (!flags[first]) continue;
    let end = first + 1;
    while (end < flags.length && flags[end]) end++;
    runs.push({ first, end });
    first = end;
  }
  return runs;
}

/** The change over the step from one sample to the next. */
export function changeOn(values: Float64Array, step: number): number {
  return values[step + 1] - values[step];
}

/** `a + b * factor`, value by value. */
export function addScaled(a: Float64Array, b: Float64Array, factor: number): Float64Array {
  const out = zeros(a.length);
  for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i] * factor;
  return out;
}

export function subtract(a: Float64Array, b: Float64Array): Float64Array {
  return addScaled(a, b, -1);
}

/** The length of each vector with these two components. */
export function lengths(x: Float64Array, y: Float64Array): Float64Array {
  const out = zeros(x.length);
  for (let i = 0; i < out.length; i++) out[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]);
  return out;
}

export function shifted(values: Float64Array, by: number): Float64Array {
  const out = zeros(values.length);
  for (let i = 0; i < out.length; i++) out[i] = values[i] + by;
  return out;
}

export function scaled(values: Float64Array, factor: number): Float64Array {
  const out = zeros(values.length);
  for (let i = 0; i < out.length; i++) out[i] = values[i] * factor;
  return out;
}

/** The lesser of each two values. */
export function lesser(a: Float64Array, b: Float64Array): Float64Array {
  const out = zeros(a.length);
  for (let i = 0; i < out.length; i++) out[i] = Math.min(a[i], b[i]);
  return out;
}

/** The largest value within `seconds` of each sample. */
export function nearbyMax(times: Float64Array, values: Float64Array, seconds: number): Float64Array {
  const out = zeros(values.length);
  // The samples that could still be a window's largest, in falling order of value.
  const queue = new Int32Array(values.length);
  for (let i = 0, next = 0, head = 0, tail = 0; i < values.length; i++) {
    for (; next < values.length && times[next] <= times[i] + seconds; next++) {
      while (tail > head && values[queue[tail - 1]] <= values[next]) tail--;
      queue[tail++] = next;
    }
    while (times[queue[head]] < times[i] - seconds) head++;
    out[i] = values[queue[head]];
  }
  return out;
}

/** The mean of the values within `seconds` of each sample. */
export function nearbyMean(times: Float64Array, values: Float64Array, seconds: number): Float64Array {
  const out = zeros(values.length);
  for (let i = 0, first = 0, end = 0, sum = 0; i < values.length; i++) {
    while (end < values.length && times[end] <= times[i] + seconds) sum += values[end++];
    while (times[first] < times[i] - seconds) sum -= values[first++];
    out[i] = sum / (end - first);
  }
  return out;
}

/** The rate of change over each step from one sample to the next, widened by up to `seconds` on each side. */
export function differentiate(times: Float64Array, values: Float64Array, seconds: number): Float64Array {
  const out = zeros(Math.max(values.length - 1, 0));
  for (let step = 0, first = 0, last = 0; step < out.length; step++) {
    while (times[first] < times[step] - seconds) first++;
    while (last < out.length && times[last + 1] <= times[step + 1] + seconds) last++;
    out[step] = (values[last] - values[first]) / (times[last] - times[first]);
  }
  return out;
}

/** The least and the greatest of the values from `first` to `last`. */
export function minMax(
  values: Float64Array,
  first = 0,
  last = values.length - 1,
): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = first; i <= last; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return [low, high];
}

/** The furthest from 0 that the values from `first` to `last` get. */
export function maxAbs(values: Float64Array, first?: number, last?: number): number {
  return Math.max(...minMax(values, first, last).map(Math.abs));
}

/** From 0 to 1 as `u` goes from 0 to 1, leaving and arriving at rest. */
export function ease(u: number): number {
  return u <= 0 ? 0 : u >= 1 ? 1 : u * u * (3 - 2 * u);
}

/** A smooth upper envelope of the values. Each peak is widened before it is smoothed, so that none is cut off. */
export function easedCover(times: Float64Array, values: Float64Array, seconds: number): Float64Array {
  if (maxAbs(values) === 0) return values;
  const widened = nearbyMax(times, values, seconds);
  return nearbyMean(times, nearbyMean(times, widened, seconds / 2), seconds / 2);
}

/** The mean over a window of `seconds` around each value. Near the ends the window narrows, so that they stay as they are. */
export function movingAverage(times: Float64Array, values: Float64Array, seconds: number): Float64Array {
  const last = values.length - 1;
  const reach = Math.round((seconds / 2) * (last / (times[last] - times[0]) || 0));
  const sums = zeros(last + 2);
  for (let at = 0; at <= last; at++) sums[at + 1] = sums[at] + values[at];
  return values.map((_, at) => {
    const half = Math.min(reach, at, last - at);
    return (sums[at + half + 1] - sums[at - half]) / (2 * half + 1);
  });
}
