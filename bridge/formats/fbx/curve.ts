import { lastKeyAt } from '../../../core/animation/sampling.js';
import { checkLimit } from '../../../core/limits.js';
import { lerp } from '../../../core/math/scalar.js';
import type { Allowance } from './allowance.js';
import { LARGEST_NUMBER, type FbxObject } from './objects.js';
import {
  childrenOf,
  damaged,
  listOf,
  named,
  numberOf,
  type FbxRecord,
  type NumberList,
} from './document/records.js';
import {
  CONSTANT,
  CUBIC,
  HOLDS_NEXT,
  KeyAttributes,
  segmentAfter,
  valueAlong,
  type CurveKeys,
} from './tangents.js';

/** How a curve goes on past its first or last key. */
interface Extrapolation {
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
    this.isFlat =
      values.every((value) => value === values[0]) && (values.length === 1 || !attributes.hasSlopes());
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
    return this.valueAt(Math.min(Math.max(time, times[0]), times[times.length - 1]));
  }
}

/**
 * Undefined for a curve without keys.
 * @param subject Names the curve in a message.
 */
export function readCurve(
  { record }: FbxObject,
  subject: string,
  ticksPerSecond: number,
  allowance: Allowance,
): Curve | undefined {
  const fields = record?.children() ?? [];
  const [ticks, numbers] = [listOf(fields, 'KeyTime'), listOf(fields, 'KeyValueFloat')];
  const count = ticks?.length ?? 0;
  checkLimit('keys', count, subject);
  if (count !== (numbers?.length ?? 0))
    throw damaged(`${subject} has ${count} key times but ${numbers?.length ?? 0} values`);
  if (!ticks || !numbers || count === 0) return undefined;
  allowance.spend(count);

  const times = new Float64Array(ticks.read());
  const values = numbers.read();
  for (let key = 0; key < count; key++) {
    if (!(Math.abs(times[key]) < LARGEST_NUMBER))
      throw damaged(`key ${key + 1} of ${subject} has the time ${times[key]}`);
    times[key] /= ticksPerSecond;
    if (key > 0 && times[key] < times[key - 1])
      throw damaged(`the times of ${subject} run backwards at key ${key + 1}`);
    if (!(Math.abs(values[key]) < LARGEST_NUMBER))
      throw damaged(`key ${key + 1} of ${subject} is ${values[key]}`);
  }
  const attribute = (name: string, perKey: number): NumberList | undefined => {
    const list = listOf(fields, name);
    if (list && list.length > count * perKey) throw damaged(`${subject} has more ${name} than keys`);
    return list;
  };
  const attributes = new KeyAttributes(
    attribute('KeyAttrRefCount', 1),
    attribute('KeyAttrFlags', 1),
    attribute('KeyAttrDataFloat', 4),
  );
  return new Curve(
    { times, values, attributes },
    readExtrapolation(fields, 'Pre-Extrapolation'),
    readExtrapolation(fields, 'Post-Extrapolation'),
  );
}

/** Undefined where the curve holds still, as most do. */
function readExtrapolation(curveFields: readonly FbxRecord[], name: string): Extrapolation | undefined {
  const fields = childrenOf(curveFields, name);
  const letter = named(fields, 'Type')?.values[0];
  const type = typeof letter === 'string' ? letter : String.fromCharCode(numberOf(letter));
  const count = numberOf(named(fields, 'Repetition')?.values[0]);
  const repeats = count >= 0 ? count : Infinity;
  return type === 'K' || (/^[RMA]$/.test(type) && repeats > 0) ? { type, repeats } : undefined;
}
