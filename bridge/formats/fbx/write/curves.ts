import type { Keys } from '../../../../core/animation/clip.js';
import { double, int, leaf, type NewRecord } from '../document/edits.js';
import { areFinite } from '../finite.js';
import { BROKEN, CONSTANT, CUBIC, LINEAR, USER } from '../tangents.js';
import type { Clock } from './clock.js';
import { unwritable } from './writing.js';

const FLAGS = { linear: LINEAR, step: CONSTANT, cubic: CUBIC | USER | BROKEN };

/** One number over time, as an `AnimationCurve` holds it. */
export interface NewCurve {
  /** Of the curve node's property, after `d|`. */
  readonly name: string;
  readonly firstValue: number;
  readonly fields: readonly NewRecord[];
}

/** @param keys One number wide, on the clip's clock. */
export function encodeCurve(name: string, keys: Keys, clock: Clock): NewCurve {
  if (!areFinite(keys.values) || !areFinite(keys.times))
    throw unwritable('its values are too large to compute with. Export the file again.');
  const isCubic = keys.interpolation === 'cubic';
  const allTicks = clock.listTicks(keys.times);
  const allValues = Float32Array.from(isCubic ? keys.values.filter((_, at) => at % 3 === 1) : keys.values);
  const isFlat = !isCubic && allValues.every((value) => value === allValues[0]);
  // Key times must rise, and a flat curve needs only its ends.
  const kept: number[] = [];
  for (let key = 0, last = allTicks.length - 1; key <= last; key++) {
    if (isFlat && key > 0 && key < last) continue;
    if (allTicks[key] === allTicks[kept[kept.length - 1]]) kept.pop();
    kept.push(key);
  }
  const pick = (all: ArrayLike<number>): ArrayLike<number> =>
    kept.length === all.length ? all : kept.map((key) => all[key]);

  // Keys with the same flags and data share one entry. A cubic key holds its slope out and the next key's slope in.
  const slopes = (key: number, index: number): number[] => [
    keys.values[3 * key + 2],
    keys.values[3 * kept[index + 1]] ?? 0,
    0,
    0,
  ];
  const runs = isCubic ? kept.map(() => 1) : [kept.length];
  const fields = [
    leaf('Default', double(allValues[0])),
    leaf('KeyVer', int(4009)),
    leaf('KeyTime', { type: 'l', value: pick(allTicks) }),
    leaf('KeyValueFloat', { type: 'f', value: pick(allValues) }),
    leaf('KeyAttrFlags', { type: 'i', value: runs.map(() => FLAGS[keys.interpolation]) }),
    leaf('KeyAttrDataFloat', { type: 'bits', value: isCubic ? kept.flatMap(slopes) : [0, 0, 0, 0] }),
    leaf('KeyAttrRefCount', { type: 'i', value: runs }),
  ];
  return { name, firstValue: allValues[0], fields };
}
