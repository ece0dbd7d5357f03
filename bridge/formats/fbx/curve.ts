import { lastKeyAt } from '../../../core/animation/sampling.js';
import { clamp, lerp } from '../../../core/math/scalar.js';
import { CONSTANT, CUBIC, HOLDS_NEXT, segmentAfter, valueAlong, type CurveKeys } from './tangents.js';

/** How a curve goes on past its first or last key. */
export interface Extrapolation {
  /** Constant, keep the slope, repeat, repeat mirrored, or repeat and accumulate. */
  readonly type: string;
  readonly repeats: number;
}

/** One number over time, in seconds. */
export class Curve {
  /** Whether the value is the same at all times. */
  readonly isFlat: boolean;
  private key = 0;

  constructor(
    private readonly keys: CurveKeys,
    private readonly before: Extrapolation | undefined,
    private readonly after: Extrapolation | undefined,
  ) {
    const { values, attributes } = keys;
    let alike = 1;
    while (alike < values.length && values[alike] === values[0]) alike++;
    this.isFlat = alike === values.length && (alike === 1 || !attributes.hasSlopes());
  }

  get times(): Float64Array {
    return this.keys.times;
  }

  /** Whether every key that leads to another has this interpolation. */
  isAll(interpolation: 'linear' | 'step'): boolean {
    return this.keys.attributes.every(this.times.length - 1, (flags) =>
      interpolation === 'linear'
        ? !(flags & (CONSTANT | CUBIC))
        : (flags & (CONSTANT | HOLDS_NEXT)) === CONSTANT,
    );
  }

  valueAt(time: number): number {
    const { times, values } = this.keys;
    const last = times.length - 1;
    if (time < times[0]) return this.extrapolate(this.before, 0, time);
    if (time >= times[last]) return this.extrapolate(this.after, last, time);
    // Callers mostly step from one key to the next.
    if (time >= times[this.key + 1]) this.key++;
    if (time < times[this.key] || time >= times[this.key + 1]) this.key = lastKeyAt(times, time);
    const { key } = this;
    if (time === times[key]) return values[key];
    const flags = this.keys.attributes.flags(key);
    if (flags & CONSTANT) return values[flags & HOLDS_NEXT ? key + 1 : key];
    const share = (time - times[key]) / (times[key + 1] - times[key]);
    return flags & CUBIC
      ? valueAlong(segmentAfter(this.keys, key), share)
      : lerp(values[key], values[key + 1], share);
  }

  private extrapolate(how: Extrapolation | undefined, edge: number, time: number): number {
    const { times, values } = this.keys;
    const other = times.length - 1 - edge;
    const period = Math.abs(times[other] - times[edge]);
    const beyond = Math.abs(time - times[edge]);
    if (!how || period === 0 || beyond === 0) return values[edge];
    const inward = edge === 0 ? 1 : -1;
    if (how.type === 'K') {
      const step = Math.abs(times[edge + inward] - times[edge]) * 1e-5;
      const slope = step > 0 ? (values[edge] - this.valueWithin(times[edge] + inward * step)) / step : 0;
      return values[edge] + slope * beyond;
    }
    const cycle = Math.min(Math.floor(beyond / period + 1e-9) + 1, how.repeats);
    const into = Math.min(beyond - (cycle - 1) * period, period);
    const isMirrored = how.type === 'M' && cycle % 2 === 1;
    const value = this.valueWithin(isMirrored ? times[edge] + inward * into : times[other] - inward * into);
    return how.type === 'A' ? value + cycle * (values[edge] - values[other]) : value;
  }

  private valueWithin(time: number): number {
    const { times } = this;
    return this.valueAt(clamp(time, times[0], times[times.length - 1]));
  }
}
