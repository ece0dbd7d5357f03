import {
  slotOf,
  widthOf,
  type Channel,
  type Clip,
  type Keys,
  type TimeRange,
  type Track,
} from '../../../../core/animation/clip.js';
import * as quat from '../../../../core/math/quat.js';
import type { BakedTake } from '../bake.js';
import { SAME_TIME } from '../key-times.js';
import type { Model } from '../models.js';
import type { FbxObject } from '../objects.js';
import { AXIS_NAMES, PROPERTY_NAMES } from '../takes.js';
import type { Clock } from './clock.js';
import { setCurves } from './curve-nodes.js';
import { encodeCurve } from './curves.js';
import { toEuler } from './euler.js';
import { readOutside } from './outside.js';
import { readRotation, toPropertyKeys } from './property-keys.js';
import { unwritable, type Writing } from './writing.js';

const NODE_NAMES = { translation: 'T', rotation: 'R', scale: 'S' };
const LIMIT_NAMES = { translation: 'Translation', rotation: 'Rotation', scale: 'Scaling' };

/** A take that is being written. */
export interface TakeDraft {
  /** As it is to be, in the file's axes. */
  readonly clip: Clip;
  readonly clock: Clock;
  /** Those that play, lowest first. */
  readonly layers: readonly FbxObject[];
  /** The take as it was read, if its other curves stay as they are. */
  readonly unchanged?: BakedTake;
}

/** Writes these channels of the clip. One that the clip lacks loses its curves. */
export function writeTracks(
  writing: Writing,
  { clip, clock, layers, unchanged }: TakeDraft,
  changed: readonly Pick<Track, 'bone' | 'channel'>[],
): void {
  const section = { clip, inFileTracks: unchanged?.clip.tracks ?? [] };
  const written = toPropertyKeys(
    writing,
    section,
    changed.filter(({ bone }) => !writing.omitted.has(bone)),
  );
  const bones = new Set(written.map(({ bone }) => bone));
  const surroundings = unchanged && bones.size > 0 ? readOutside(writing, unchanged, clip, bones) : undefined;
  const [before, after] = [surroundings?.before, surroundings?.after].map(
    (side) =>
      side &&
      new Map(
        toPropertyKeys(writing, side, written.filter(side.moves)).map((each) => [slotOf(each), each.keys]),
      ),
  );
  for (const { bone, channel, keys: inside } of written) {
    const model = writing.models[bone];
    const slot = slotOf({ bone, channel });
    const width = widthOf(channel);
    const joined = inside && join(before?.get(slot), inside, after?.get(slot), width);
    const keys = joined && surroundings ? dropHeldEnds(joined, width, surroundings.keyed) : joined;
    const axes = keys ? splitAxes(model, channel, keys) : [];
    checkLimits(model, channel, axes);
    const curves = axes.map((values, axis) => encodeCurve(AXIS_NAMES[axis], { ...keys!, values }, clock));
    const property = {
      object: model.object,
      property: PROPERTY_NAMES[channel],
      nodeName: NODE_NAMES[channel],
    };
    setCurves(writing, layers, property, curves);
  }
}

/** `inside`, with those of the other keys that lie before and after it. */
function join(before: Keys | undefined, inside: Keys, after: Keys | undefined, width: number): Keys {
  if (!before && !after) return inside;
  const [first, last] = [inside.times[0] - SAME_TIME, inside.times[inside.times.length - 1] + SAME_TIME];
  const leading = before?.times.filter((time) => time < first).length ?? 0;
  const skipped = after?.times.filter((time) => time <= last).length ?? 0;
  const concatenate = (field: 'times' | 'values', stride: number): Float64Array => {
    const [head, tail] = [
      before?.[field].subarray(0, leading * stride) ?? [],
      after?.[field].subarray(skipped * stride) ?? [],
    ];
    const all = new Float64Array(head.length + inside[field].length + tail.length);
    all.set(head);
    all.set(inside[field], head.length);
    all.set(tail, all.length - tail.length);
    return all;
  };
  return {
    interpolation: inside.interpolation,
    times: concatenate('times', 1),
    values: concatenate('values', width),
  };
}

/** A take's span may be longer than its keys. An importer can go by either, so the keyed range must not grow. */
function dropHeldEnds({ interpolation, times, values }: Keys, width: number, keyed: TimeRange): Keys {
  const areEqual = (key: number, next: number): boolean =>
    values
      .subarray(key * width, next * width)
      .every((value, at) => Math.abs(value - values[next * width + at]) < 1e-9);
  let [first, last] = [0, times.length - 1];
  while (first < last && times[first] < keyed.start - SAME_TIME && areEqual(first, first + 1)) first++;
  while (last > first && times[last] > keyed.end + SAME_TIME && areEqual(last - 1, last)) last--;
  if (last - first + 1 === times.length) return { interpolation, times, values };
  return {
    interpolation,
    times: times.subarray(first, last + 1),
    values: values.subarray(first * width, (last + 1) * width),
  };
}

/** X, Y and Z. A rotation becomes continuous Euler angles, which start near the bone's own. */
function splitAxes({ order, still }: Model, channel: Channel, { times, values }: Keys): Float32Array[] {
  const axes = AXIS_NAMES.map(() => new Float32Array(times.length));
  let angles = still.rotation;
  for (let key = 0, at = 0; key < times.length; key++, at += widthOf(channel)) {
    if (channel === 'rotation') angles = toEuler(order, quat.normalize(readRotation(values, at)), angles);
    for (let axis = 0; axis < 3; axis++)
      axes[axis][key] = channel === 'rotation' ? angles[axis] : values[at + axis];
  }
  return axes;
}

/** The FBX SDK clamps a property to its limits as it plays. */
function checkLimits({ properties, object }: Model, channel: Channel, axes: readonly Float32Array[]): void {
  const prefix = LIMIT_NAMES[channel];
  if (!properties.number(`${prefix}Active`, 0)) return;
  axes.forEach((values, axis) => {
    for (const [bound, sign] of [
      ['Min', -1],
      ['Max', 1],
    ] as const) {
      if (!properties.number(`${prefix}${bound}${AXIS_NAMES[axis]}`, 0)) continue;
      const limit = properties.number(`${prefix}${bound}`, 0, axis);
      if (values.every((value) => sign * (value - limit) <= 1e-3)) continue;
      throw unwritable(
        `${JSON.stringify(object.name)} has a limit of ${limit} on its ${AXIS_NAMES[axis]} ${channel}, which the new ` +
          'motion goes past. Turn the limit off and export the file again, or write the result as glTF.',
      );
    }
  });
}
