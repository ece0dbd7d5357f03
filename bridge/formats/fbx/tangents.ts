import { lastKeyAt } from '../../../core/animation/sampling.js';
import { clamp, lerp } from '../../../core/math/scalar.js';
import type { NumberList } from './document/records.js';

export const CONSTANT = 0x2;
export const LINEAR = 0x4;
export const CUBIC = 0x8;
/** On a constant key. */
export const HOLDS_NEXT = 0x100;
const TCB = 0x200;
export const USER = 0x400;
/** The two tangents of a key may differ. */
export const BROKEN = 0x800;
const FLAT_BESIDE_EQUAL = 0x1000;
const TIME_INDEPENDENT = 0x2000;
const NO_OVERSHOOT = 0x4000;
const WEIGHTED = { leaving: 0x1000000, arriving: 0x2000000 };
const EVEN_WEIGHT = 1 / 3;

export interface CurveKeys {
  readonly times: Float64Array;
  readonly values: ReturnType<NumberList['read']>;
  readonly attributes: KeyAttributes;
}

/** The two ends of the segment that follows a key. That key stores both. */
type End = keyof typeof WEIGHTED;

/** The flags and the four data words of each key, which the file stores once for each run of alike keys. */
export class KeyAttributes {
  private readonly runStarts: Float64Array;
  private readonly flagsOfRun: ArrayLike<number>;
  private readonly floats: Float32Array;
  private readonly words: Int32Array;

  constructor(runLengths?: NumberList, flags?: NumberList, data?: NumberList) {
    const lengths = runLengths?.read() ?? [];
    this.runStarts = new Float64Array(lengths.length);
    for (let run = 1; run < lengths.length; run++)
      this.runStarts[run] = this.runStarts[run - 1] + lengths[run - 1];
    this.flagsOfRun = flags?.read() ?? [];
    // ASCII files write the bits of each float as an integer, since some words are packed integers anyway.
    const { buffer } = data?.isIntegral()
      ? new Int32Array(data.read())
      : new Float32Array(data?.read() ?? []);
    this.floats = new Float32Array(buffer);
    this.words = new Int32Array(buffer);
  }

  flags(key: number): number {
    return this.flagsOfRun[lastKeyAt(this.runStarts, key)] ?? 0;
  }

  /** Whether the flags of the first `count` keys all pass. */
  every(count: number, test: (flags: number) => boolean): boolean {
    return this.runStarts.every((start, run) => start >= count || test(this.flagsOfRun[run] ?? 0));
  }

  /** A slope for a user's tangent, a bias for an automatic one, or tension, continuity and bias. */
  datum(key: number, index: number): number {
    return this.floats[4 * lastKeyAt(this.runStarts, key) + index] || 0;
  }

  /** The length of a handle, as a share of its segment's time. */
  weight(key: number, end: End): number {
    if (!(this.flags(key) & WEIGHTED[end])) return EVEN_WEIGHT;
    const packed = this.words[4 * lastKeyAt(this.runStarts, key) + 2];
    return clamp((end === 'leaving' ? packed & 0xffff : packed >>> 16) / 10_000, 0, 1);
  }

  /** Whether a cubic key may leave or reach its value at a slope of the user's choosing. */
  hasSlopes(): boolean {
    return this.runStarts.some(
      (_, run) => this.flagsOfRun[run] & CUBIC && (this.floats[4 * run] || this.floats[4 * run + 1]),
    );
  }
}

/** A Bézier segment: the shares of its time at which its two handles stand, and its four control values. */
export interface Segment {
  readonly handleShares: readonly [number, number];
  readonly values: readonly [number, number, number, number];
}

export function segmentAfter(keys: CurveKeys, key: number): Segment {
  const { times, values, attributes } = keys;
  const seconds = times[key + 1] - times[key];
  const [leaving, arriving] = [attributes.weight(key, 'leaving'), attributes.weight(key, 'arriving')];
  return {
    handleShares: [leaving, 1 - arriving],
    values: [
      values[key],
      values[key] + slopeAt(keys, key, 'leaving') * leaving * seconds,
      values[key + 1] - slopeAt(keys, key + 1, 'arriving') * arriving * seconds,
      values[key + 1],
    ],
  };
}

/** The value once `share` of the segment's time has passed. */
export function valueAlong({ handleShares: [first, second], values }: Segment, share: number): number {
  let along = share;
  if (first !== EVEN_WEIGHT || second !== 1 - EVEN_WEIGHT) {
    along = 0.5;
    for (let step = 0.25; step > 1e-8; step /= 2)
      along += bezier(0, first, second, 1, along) < share ? step : -step;
  }
  return bezier(...values, along);
}

function bezier(a: number, b: number, c: number, d: number, along: number): number {
  const left = 1 - along;
  return left * left * (left * a + 3 * along * b) + along * along * (3 * left * c + along * d);
}

/** The slope with which the curve leaves the key or arrives at it. Only a user's slopes are stored. */
function slopeAt(keys: CurveKeys, key: number, end: End): number {
  const { attributes } = keys;
  const flags = attributes.flags(key);
  const stored = end === 'leaving' ? attributes.datum(key, 0) : attributes.datum(key - 1, 1);
  if (!(flags & CUBIC) || flags & USER)
    return attributes.flags(key - 1) & TCB && end === 'arriving' ? 0 : stored;
  if (flags & TCB) return tcbSlope(keys, key, end);
  return automaticSlope(keys, key, end === 'leaving' ? stored : -stored);
}

/** The slopes of the straight lines to the keys on either side, where there are any. */
function chordsAt({ times, values }: CurveKeys, key: number): [before?: number, after?: number] {
  const chord = (from: number): number | undefined =>
    times[from + 1] > times[from]
      ? (values[from + 1] - values[from]) / (times[from + 1] - times[from])
      : undefined;
  return [chord(key - 1), chord(key)];
}

/** Kochanek and Bartels' spline. */
function tcbSlope(keys: CurveKeys, key: number, end: End): number {
  const [tension, continuity, bias] = [0, 1, 2].map((index) => keys.attributes.datum(key, index));
  const [before, after] = chordsAt(keys, key);
  const corner = end === 'leaving' ? continuity : -continuity;
  const sum = (before ?? 0) * (1 + bias) * (1 + corner) + (after ?? 0) * (1 - bias) * (1 - corner);
  return (1 - tension) * (before === undefined || after === undefined ? sum : sum / 2);
}

/** @param bias In percent: how far the slope leans to the chord after the key, or if negative, before it. */
function automaticSlope(keys: CurveKeys, key: number, bias: number): number {
  const { times, values, attributes } = keys;
  const flags = attributes.flags(key);
  const [before, after] = chordsAt(keys, key);
  const nearest = Math.min(
    ...[key - 1, key + 1].map((other) => Math.abs((values[other] ?? Infinity) - values[key])),
  );
  if (flags & FLAT_BESIDE_EQUAL && nearest === 0) return 0;
  // MotionBuilder stores a tangent's velocity as a bias past 500%, which steepens it by a fixed amount.
  const boost = flags & TIME_INDEPENDENT ? 0 : 40 * Math.max(Math.abs(bias) / 100 - 5, 0) ** 2;
  if (before === undefined || after === undefined)
    return flags & NO_OVERSHOOT ? 0 : (before ?? after ?? 0) + Math.sign(bias) * boost;

  const share = (times[key] - times[key - 1]) / (times[key + 1] - times[key - 1]);
  // The line through both neighbours, or the mean of the two chords.
  let slope = lerp(after, before, share);
  if (!(flags & TIME_INDEPENDENT)) {
    const lean = (Math.sign(bias) * (after - before)) / 2;
    slope =
      (before + after) / 2 +
      (lean * Math.abs(bias)) / 100 +
      Math.sign(Math.abs(lean) > 1e-5 ? lean : bias) * boost;
  }
  if (!(flags & NO_OVERSHOOT)) return slope;
  // Neither handle may pass its neighbour's value.
  const sign = Math.sign(slope);
  const steepest = Math.min(
    (sign * before) / attributes.weight(key - 1, 'arriving'),
    (sign * after) / attributes.weight(key, 'leaving'),
  );
  return steepest > 0 ? sign * Math.min(sign * slope, steepest) : 0;
}
