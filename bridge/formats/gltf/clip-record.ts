// The record in an animation's extras that holds what glTF has no place for: schemas/stored/clip-record.schema.json.
import type { Clip, FloatCurve, Numbers, TimeRange } from '../../../core/animation/clip.js';
import { findFrameRate } from '../../../core/animation/timeline.js';
import { TakeForgeError } from '../../../core/errors.js';
import type { ClipRecord } from '../../../schemas/generated/clip-record.js';
import { isFiniteFloat, isObject, unlessEmpty } from './json.js';

/** Not `takeforge`, which holds a retargeted clip's provenance. */
const KEY = 'takeforgeClip';
const VERSION = 1;

type Recorded = Pick<Clip, 'frameRate' | 'range' | 'settings' | 'curves' | 'markers' | 'extras'>;

/** The clip's fields that an animation's extras hold. A record that cannot be read stays in `extras`, untouched. */
export function readRecord(extras: unknown): Recorded {
  if (!isObject(extras)) return {};
  const { [KEY]: record, ...others } = extras;
  if (!isClipRecord(record)) return { extras };
  return {
    frameRate: record.frameRate,
    range: record.range,
    settings: record.settings,
    curves: record.curves?.map((curve) => ({
      ...curve,
      times: Float32Array.from(curve.times),
      values: Float32Array.from(curve.values),
    })),
    markers: record.markers?.toSorted((a, b) => a.seconds - b.seconds),
    extras: Object.keys(others).length > 0 ? others : undefined,
  };
}

/** Why the clip's record could not be read, as the start of a sentence. Undefined if it could, or if there is none. */
export function describeUnreadRecord({ name, extras }: Clip): string | undefined {
  const record = extras?.[KEY];
  if (record === undefined) return undefined;
  const isNewer = isObject(record) && typeof record.version === 'number' && record.version > VERSION;
  const cause = isNewer
    ? `was written by a newer TakeForge (version ${String(record.version)})`
    : 'is damaged';
  return `record of curves and markers in clip "${name}" (extras.${KEY}) ${cause}`;
}

export function refuseUnreadRecord(clip: Clip): void {
  const cause = describeUnreadRecord(clip);
  if (!cause) return;
  throw new TakeForgeError(
    'not-writable',
    `the ${cause}, and this edit would have to rewrite it. Update TakeForge, or restore or remove the record.`,
  );
}

/**
 * The animation's extras with the clip's record in them, or without one if the keys say it all.
 *
 * @param keyRange The range that a reader finds without a record.
 */
export function writeRecord(
  clip: Clip,
  keyRange: TimeRange,
  extras: unknown,
): Record<string, unknown> | undefined {
  const record = toRecord(clip, keyRange);
  if (!record) {
    if (!isObject(extras) || !isClipRecord(extras[KEY])) return extras as undefined;
    const others = Object.entries(extras).filter(([key]) => key !== KEY);
    return others.length > 0 ? Object.fromEntries(others) : undefined;
  }
  refuseUnreadRecord(clip);
  if (extras !== undefined && extras !== null && !isObject(extras)) {
    throw new TakeForgeError(
      'not-writable',
      `the extras of clip "${clip.name}" are not a JSON object, so its curves, markers and frame rate cannot be ` +
        'stored beside them. Make them an object, or remove them.',
    );
  }
  if (!isClipRecord(record)) {
    throw new TakeForgeError(
      'not-writable',
      `clip "${clip.name}" has a curve or marker that is not sound: a number is not finite, keys are missing or ` +
        'out of order, or two curves share a name. Export it again.',
    );
  }
  return { ...extras, [KEY]: record };
}

function toRecord(
  { name, tracks, frameRate, range, settings, curves = [], markers = [] }: Clip,
  keyRange: TimeRange,
): object | undefined {
  const isKeyRange = range && isSameTime(range.start, keyRange.start) && isSameTime(range.end, keyRange.end);
  const isKeyRate = frameRate && Math.abs(findFrameRate({ name, tracks, range }) / frameRate - 1) < 1e-6;
  const fields = {
    frameRate: isKeyRate ? undefined : frameRate,
    range: isKeyRange ? undefined : range && { start: range.start, end: range.end },
    settings: Object.values(settings ?? {}).some((value) => value !== undefined) ? settings : undefined,
    curves: unlessEmpty(curves.map(toCurveRecord)),
    markers: unlessEmpty(markers.map((marker) => ({ name: marker.name, seconds: marker.seconds }))),
  };
  return Object.values(fields).some((field) => field !== undefined)
    ? { version: VERSION, ...fields }
    : undefined;
}

function isSameTime(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-6 + Math.abs(a) * 2 ** -23;
}

function toCurveRecord({ name, interpolation, times, values }: FloatCurve): object {
  return { name, interpolation, times: toDecimals(times), values: toDecimals(values) };
}

/** The shortest decimals that read back as the same single-precision numbers. */
function toDecimals(numbers: Numbers): number[] {
  return Array.from(numbers, (number) => {
    const single = Math.fround(number);
    const digits = [6, 7, 8].find((count) => Math.fround(Number(single.toPrecision(count))) === single) ?? 9;
    return Number(single.toPrecision(digits));
  });
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every((entry) => check(entry));
const objectOf =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isObject(value) &&
    Object.keys(value).every((key) => Object.hasOwn(fields, key)) &&
    Object.entries(fields).every(([key, check]) => check(value[key]));

/** The schema, by hand: loading a validator would take longer than reading most files. */
const matchesSchema = objectOf({
  version: (version) => version === VERSION,
  frameRate: optional((rate) => isFiniteFloat(rate) && rate > 0),
  range: optional(objectOf({ start: isFiniteFloat, end: isFiniteFloat })),
  settings: optional(
    (settings) =>
      isObject(settings) &&
      ['loops', 'rootMotion', 'additive', 'poseSource'].every((key) =>
        ['boolean', 'undefined'].includes(typeof settings[key]),
      ),
  ),
  curves: optional(
    listOf(
      objectOf({
        name: isText,
        interpolation: (name) => name === 'linear' || name === 'step' || name === 'cubic',
        times: listOf(isFiniteFloat),
        values: listOf(isFiniteFloat),
      }),
    ),
  ),
  markers: optional(listOf(objectOf({ name: isText, seconds: isFiniteFloat }))),
});

function isClipRecord(value: unknown): value is ClipRecord {
  if (!matchesSchema(value)) return false;
  const { range, curves = [] } = value as ClipRecord;
  return (
    (!range || range.start <= range.end) &&
    new Set(curves.map(({ name }) => name)).size === curves.length &&
    curves.every(
      ({ interpolation, times, values }) =>
        times.length > 0 &&
        values.length === times.length * (interpolation === 'cubic' ? 3 : 1) &&
        times.every((time, key) => key === 0 || time >= times[key - 1]),
    )
  );
}
