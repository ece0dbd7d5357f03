import type { NumberCurve, VectorCurve } from '../../../schemas/generated/leg-controls.js';
import { lerp, round } from '../../math/scalar.js';
import { ease } from '../../math/series.js';
import type { Vec3 } from '../../math/vec3.js';

export type Value = number | Vec3;
export type Key = readonly [time: number, value: Value];

export interface ControlCurve {
  readonly interpolation?: (NumberCurve | VectorCurve)['interpolation'];
  readonly keys: readonly Key[];
}

/** A constant is as good as a curve. */
export type Control = Value | ControlCurve;

/** Times are written to the microsecond. */
const TIME_DECIMALS = 6;
const TICK = 10 ** -TIME_DECIMALS;
/** Seconds within which two times are the same. People type 0.067 for frame 2, and a step key there must land on it. */
export const SAME_TIME = 1e-3;

export function isCurve(control: unknown): control is ControlCurve {
  return typeof control === 'object' && control !== null && 'keys' in control && !Array.isArray(control);
}

/** Before its first key and after its last, a curve holds still. */
export function valueAt(control: Control, time: number): Value {
  if (!isCurve(control)) return control;
  const { keys, interpolation = 'linear' } = control;
  const near = interpolation === 'step' ? SAME_TIME : TICK;
  let [key, last] = [0, keys.length - 1];
  while (key < last) {
    const middle = (key + last + 1) >> 1;
    if (keys[middle][0] <= time + near) key = middle;
    else last = middle - 1;
  }
  const [start, from] = keys[key];
  if (key === keys.length - 1 || time <= start + near || interpolation === 'step') return from;

  const [end, to] = keys[key + 1];
  const u = (time - start) / (end - start);
  return mapParts(from, (a, part) => {
    const b = readPart(to, part);
    if (interpolation === 'linear') return lerp(a, b, u);
    const slopes = (1 - u) * slopeAt(keys, key, part) - u * slopeAt(keys, key + 1, part);
    return lerp(a, b, ease(u)) + (end - start) * u * (1 - u) * slopes;
  });
}

/** Flat at the ends and at each turning point, so that a smooth curve never overshoots a key. */
function slopeAt(keys: readonly Key[], key: number, part: number): number {
  if (key === 0 || key === keys.length - 1) return 0;
  const slope = (from: number): number =>
    (readPart(keys[from + 1][1], part) - readPart(keys[from][1], part)) / (keys[from + 1][0] - keys[from][0]);
  const [before, after] = [slope(key - 1), slope(key)];
  return before * after > 0 ? (2 * before * after) / (before + after) : 0;
}

/** The control with a key set at `time`. A constant, or no control at all, becomes a curve of that one key. */
export function withKey(control: Control | undefined, time: number, value: Value): ControlCurve {
  const curve = isCurve(control) ? control : { keys: [] };
  const others = curve.keys.filter(([at]) => Math.abs(at - time) > SAME_TIME);
  const key: Key = [round(time, TIME_DECIMALS), value];
  return { ...curve, keys: [...others, key].sort(([a], [b]) => a - b) };
}

/** The shortest control that gives these values, once rounded: keys inside a range that holds still are left out. */
export function compressControl(
  times: ArrayLike<number>,
  values: readonly Value[],
  decimals: number,
): Control {
  const rounded = values.map((value) => mapParts(value, (number) => round(number, decimals)));
  const differs = (a: Value, b: Value | undefined): boolean =>
    b !== undefined && [0, 1, 2].some((part) => readPart(a, part) !== readPart(b, part));
  const keys = rounded.flatMap((value, i): Key[] =>
    differs(value, rounded[i - 1]) || differs(value, rounded[i + 1])
      ? [[round(times[i], TIME_DECIMALS), value]]
      : [],
  );
  return keys.length === 0 ? rounded[0] : { keys: keys.filter(([time], i) => time !== keys[i + 1]?.[0]) };
}

/** The same angles, with multiples of 360° added so that none jumps by more than 180°. */
export function unwound(degrees: readonly Value[]): Value[] {
  let last = degrees[0];
  return degrees.map(
    (value) =>
      (last = mapParts(
        value,
        (angle, part) => angle + 360 * Math.round((readPart(last, part) - angle) / 360),
      )),
  );
}

/** `a + b * factor` */
export function addValues(a: Value, b: Value, factor = 1): Value {
  return mapParts(a, (number, part) => number + readPart(b, part) * factor);
}

function readPart(value: Value, part: number): number {
  return typeof value === 'number' ? value : value[part];
}

function mapParts(value: Value, map: (number: number, part: number) => number): Value {
  return typeof value === 'number' ? map(value, 0) : [map(value[0], 0), map(value[1], 1), map(value[2], 2)];
}
