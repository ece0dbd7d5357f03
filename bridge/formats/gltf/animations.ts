import type { GLTF } from '@gltf-transform/core';
import {
  CHANNELS,
  slotOf,
  widthOf,
  type Channel,
  type Clip,
  type Keys,
  type Numbers,
  type TimeRange,
  type Track,
} from '../../../core/animation/clip.js';
import { timeRange } from '../../../core/animation/timeline.js';
import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import type { Accessors, AccessorType } from './accessors.js';
import { readRecord } from './clip-record.js';
import { damaged, entryAt, isObject, readObjects, type GltfJson } from './json.js';
import { describeNode, type Hierarchy } from './nodes.js';

export const INTERPOLATIONS = { linear: 'LINEAR', step: 'STEP', cubic: 'CUBICSPLINE' } as const;
const INTERPOLATION_NAMED = new Map<unknown, Track['interpolation']>([
  [undefined, 'linear'],
  ...Object.entries(INTERPOLATIONS).map(
    ([ours, theirs]) => [theirs, ours] as [string, Track['interpolation']],
  ),
]);

/** Many channels may share one accessor, which is checked once. */
const [checkedTimes, checkedValues] = [new WeakSet<Float32Array>(), new WeakSet<Float32Array>()];
/** Fewer numbers than this are checked again sooner than they are looked up. */
const WORTH_REMEMBERING = 256;

/** The node transform that an animation channel drives. Undefined for a property channel, such as morph weights. */
export function findTarget(entry: GLTF.IAnimationChannel): { node: number; channel: Channel } | undefined {
  if (!isObject(entry.target)) throw damaged('an animation channel has no target');
  const { node, path } = entry.target as GLTF.IAnimationChannelTarget;
  if (node !== undefined)
    return CHANNELS.includes(path as Channel) ? { node, channel: path as Channel } : undefined;
  const match = /^\/nodes\/(\d+)\/(translation|rotation|scale)$/.exec(findPointer(entry) ?? '');
  return match ? { node: Number(match[1]), channel: match[2] as Channel } : undefined;
}

/** What a property channel drives, as a JSON pointer. Undefined where an unknown extension defines it. */
export function findPointer({
  target: { node, path, extensions },
}: GLTF.IAnimationChannel): string | undefined {
  if (path === 'weights' && node !== undefined) return `/nodes/${JSON.stringify(node)}/weights`;
  const pointer = (extensions?.KHR_animation_pointer as { pointer?: unknown } | undefined)?.pointer;
  return typeof pointer === 'string' ? pointer : undefined;
}

export function readClips(json: GltfJson, accessors: Accessors, { boneOfNode }: Hierarchy): Clip[] {
  return (json.animations ?? []).map((animation, index): Clip => {
    const name = typeof animation.name === 'string' && animation.name ? animation.name : `animation_${index}`;
    const label = `clip "${name}"`;
    const samplers = readObjects(animation.samplers, 'samplers');
    const tracks = new Map<number, Track>();
    const propertyTimes: Numbers[] = [];

    for (const entry of readObjects(animation.channels, 'channels')) {
      const target = findTarget(entry);
      const sampler = entryAt(samplers, entry.sampler, 'sampler', label);
      if (!target) {
        propertyTimes.push(...readPropertyTimes(accessors, sampler));
        continue;
      }
      const { channel } = target;
      const node = entryAt(json.nodes, target.node, 'node', label);
      const subject = (): string => `in ${label}, the ${channel} of ${describeNode(node, target.node)}`;
      const { interpolation, times, values } = readKeys(
        accessors,
        sampler,
        channel === 'rotation' ? 'VEC4' : 'VEC3',
        widthOf(channel),
        subject,
      );
      if (times.length === 0) continue;
      const track = { bone: boneOfNode[target.node], channel, interpolation, times, values };
      tracks.set(slotOf(track), track);
    }
    const clip = { name, tracks: [...tracks.values()], ...readRecord(animation.extras) };
    if (clip.range || propertyTimes.length === 0) return clip;
    const [range, own] = [findKeyRange(clip, propertyTimes), timeRange(clip)];
    return range.start === own.start && range.end === own.end ? clip : { ...clip, range };
  });
}

/** From the first key to the last, over the clip's tracks and the times of its property channels. */
export function findKeyRange({ tracks, curves }: Clip, propertyTimes: readonly Numbers[]): TimeRange {
  const range = timeRange({ tracks, curves });
  if (propertyTimes.length === 0) return range;
  return propertyTimes.reduce(
    ({ start, end }, times) => ({
      start: Math.min(start, times[0]),
      end: Math.max(end, times[times.length - 1]),
    }),
    tracks.length > 0 ? range : { start: Infinity, end: -Infinity },
  );
}

/** @param width Numbers in one value. @param subject Names the channel, for error messages. */
export function readKeys(
  accessors: Accessors,
  sampler: GLTF.IAnimationSampler,
  type: AccessorType,
  width: number,
  subject: () => string,
): Keys {
  const interpolation = INTERPOLATION_NAMED.get(sampler.interpolation);
  if (!interpolation) throw damaged(`${subject()} has an unknown interpolation`);
  const times = readTimes(accessors, sampler, subject);
  const values = accessors.read(sampler.output, type, subject);
  const perKey = width * (interpolation === 'cubic' ? 3 : 1);
  if (values.length !== times.length * perKey)
    throw damaged(`${subject()} has ${times.length} times but ${values.length / perKey} values`);
  if (!checkedValues.has(values)) checkFinite(values, perKey, subject);
  if (values.length > WORTH_REMEMBERING) checkedValues.add(values);
  return { interpolation, times, values };
}

/** A property channel's times, if it has sound ones. A broken channel is reported only by an edit that needs it. */
export function readPropertyTimes(accessors: Accessors, sampler: GLTF.IAnimationSampler): Numbers[] {
  try {
    return [readTimes(accessors, sampler, () => 'a channel')].filter((times) => times.length > 0);
  } catch (error) {
    if (error instanceof TakeForgeError) return [];
    throw error;
  }
}

function readTimes(
  accessors: Accessors,
  { input }: GLTF.IAnimationSampler,
  subject: () => string,
): Float32Array {
  const times = accessors.read(input, 'SCALAR', subject);
  if (checkedTimes.has(times)) return times;
  checkLimit('keys', times.length, subject());
  checkFinite(times, 1, () => `${subject()}, in its times,`);
  for (let key = 1; key < times.length; key++) {
    if (times[key] < times[key - 1]) throw damaged(`${subject()} has times that run backwards at key ${key}`);
  }
  checkedTimes.add(times);
  return times;
}

function checkFinite(values: Float32Array, perKey: number, subject: () => string): void {
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at]))
      throw damaged(`${subject()} has ${values[at]} at key ${Math.floor(at / perKey)}`);
  }
}
