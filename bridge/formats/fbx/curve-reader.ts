import { checkLimit } from '../../../core/limits.js';
import type { Allowance } from './allowance.js';
import { Curve, type Extrapolation } from './curve.js';
import {
  readChildren,
  damaged,
  listOf,
  named,
  toNumber,
  type FbxRecord,
  type NumberList,
} from './document/records.js';
import { LARGEST_NUMBER } from './finite.js';
import type { FbxObject } from './objects.js';
import { KeyAttributes } from './tangents.js';

/** Enough for the bones that a tool needs in one clip of a usual length, at a few megabytes. */
const CAPACITY = { curves: 1024, keys: 200_000 };
const RECENT_LISTS = 4;
/** Each list of a key's attributes, with its numbers for one key. */
const ATTRIBUTE_LISTS = [
  ['KeyAttrRefCount', 1],
  ['KeyAttrFlags', 1],
  ['KeyAttrDataFloat', 4],
] as const;

/** What has been decoded from some lists. */
interface Decoded<T> {
  readonly lists: readonly (NumberList | undefined)[];
  readonly value: T;
}

/**
 * Unpacks curves. It keeps the latest, since a write needs again those that the tool has just used. The curves of a
 * baked take have the same times and attributes, so those are decoded once and shared.
 */
export class CurveReader {
  private readonly curves = new Map<FbxObject, Curve>();
  private keys = 0;
  private readonly recentTimes: Decoded<Float64Array>[] = [];
  private readonly recentAttributes: Decoded<KeyAttributes>[] = [];

  constructor(
    private readonly bytes: Buffer,
    private readonly ticksPerSecond: number,
  ) {}

  /** Undefined for a curve without keys. `subject` names it in a message. */
  read(object: FbxObject, subject: string, allowance: Allowance): Curve | undefined {
    const known = this.curves.get(object);
    if (known) return known;
    const curve = this.unpack(object.record?.children() ?? [], subject, allowance);
    if (!curve) return undefined;
    this.keys += curve.times.length;
    if (this.keys > CAPACITY.keys || this.curves.size >= CAPACITY.curves) {
      this.curves.clear();
      this.keys = curve.times.length;
    }
    this.curves.set(object, curve);
    return curve;
  }

  private unpack(fields: readonly FbxRecord[], subject: string, allowance: Allowance): Curve | undefined {
    const [ticks, numbers] = [listOf(fields, 'KeyTime'), listOf(fields, 'KeyValueFloat')];
    const count = ticks?.length ?? 0;
    checkLimit('keys', count, subject);
    if (count !== (numbers?.length ?? 0))
      throw damaged(`${subject} has ${count} key times but ${numbers?.length ?? 0} values`);
    if (!ticks || !numbers || count === 0) return undefined;
    allowance.spend(count);

    const times = this.share(this.recentTimes, [ticks], () => this.toSeconds(ticks, subject));
    const values = numbers.read();
    for (let key = 0; key < count; key++)
      if (!(Math.abs(values[key]) < LARGEST_NUMBER))
        throw damaged(`key ${key + 1} of ${subject} is ${values[key]}`);
    const lists = ATTRIBUTE_LISTS.map(([name, perKey]) => {
      const list = listOf(fields, name);
      if (list && list.length > count * perKey) throw damaged(`${subject} has more ${name} than keys`);
      return list;
    });
    const attributes = this.share(
      this.recentAttributes,
      lists,
      () => new KeyAttributes(lists[0], lists[1], lists[2]),
    );
    return new Curve(
      { times, values, attributes },
      readExtrapolation(fields, 'Pre-Extrapolation'),
      readExtrapolation(fields, 'Post-Extrapolation'),
    );
  }

  private toSeconds(ticks: NumberList, subject: string): Float64Array {
    const times = new Float64Array(ticks.read());
    for (let key = 0; key < times.length; key++) {
      if (!(Math.abs(times[key]) < LARGEST_NUMBER))
        throw damaged(`key ${key + 1} of ${subject} has the time ${times[key]}`);
      times[key] /= this.ticksPerSecond;
      if (key > 0 && times[key] < times[key - 1])
        throw damaged(`the times of ${subject} run backwards at key ${key + 1}`);
    }
    return times;
  }

  private share<T>(recent: Decoded<T>[], lists: Decoded<T>['lists'], decode: () => T): T {
    const { bytes } = this;
    const areSame = (a?: NumberList, b?: NumberList): boolean =>
      a && b
        ? a.end - a.start === b.end - b.start && bytes.compare(bytes, a.start, a.end, b.start, b.end) === 0
        : a === b;
    const known = recent.find((entry) => entry.lists.every((list, index) => areSame(list, lists[index])));
    if (known) return known.value;
    if (recent.unshift({ lists, value: decode() }) > RECENT_LISTS) recent.pop();
    return recent[0].value;
  }
}

/** Undefined where the curve holds still, as most do. */
function readExtrapolation(curveFields: readonly FbxRecord[], name: string): Extrapolation | undefined {
  const fields = readChildren(curveFields, name);
  const letter = named(fields, 'Type')?.values[0];
  const type = typeof letter === 'string' ? letter : String.fromCharCode(toNumber(letter));
  const count = toNumber(named(fields, 'Repetition')?.values[0]);
  const repeats = count >= 0 ? count : Infinity;
  return type === 'K' || (/^[RMA]$/.test(type) && repeats > 0) ? { type, repeats } : undefined;
}
