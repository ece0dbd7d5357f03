import type { GLTF } from '@gltf-transform/core';
import {
  CHANNELS,
  slotOf,
  widthOf,
  type Channel,
  type Clip,
  type Track,
} from '../../../core/animation/clip.js';
import { checkLimit } from '../../../core/limits.js';
import type { Accessors } from './accessors.js';
import { damaged, entryAt, isObject, objectsOf, type GltfJson } from './json.js';
import { describeNode, type Hierarchy } from './nodes.js';

export const INTERPOLATIONS = { linear: 'LINEAR', step: 'STEP', cubic: 'CUBICSPLINE' } as const;
const INTERPOLATION_NAMED = new Map<unknown, Track['interpolation']>([
  [undefined, 'linear'],
  ...Object.entries(INTERPOLATIONS).map(
    ([ours, theirs]) => [theirs, ours] as [string, Track['interpolation']],
  ),
]);

/** The node and channel that an animation channel drives. Undefined for morph weights and the like. */
export function targetOf({ target }: GLTF.IAnimationChannel): { node: number; channel: Channel } | undefined {
  if (!isObject(target)) throw damaged('an animation channel has no target');
  const { node, path, extensions } = target as GLTF.IAnimationChannelTarget;
  if (node !== undefined)
    return CHANNELS.includes(path as Channel) ? { node, channel: path as Channel } : undefined;
  const pointer = (extensions?.KHR_animation_pointer as { pointer?: unknown } | undefined)?.pointer;
  const match = typeof pointer === 'string' && /^\/nodes\/(\d+)\/(translation|rotation|scale)$/.exec(pointer);
  return match ? { node: Number(match[1]), channel: match[2] as Channel } : undefined;
}

export function readClips(json: GltfJson, accessors: Accessors, { boneOfNode }: Hierarchy): Clip[] {
  const [soundTimes, soundValues] = [new Set<Float32Array>(), new Set<Float32Array>()];
  return (json.animations ?? []).map((animation, index): Clip => {
    const name = typeof animation.name === 'string' && animation.name ? animation.name : `animation_${index}`;
    const clip = `clip "${name}"`;
    const samplers = objectsOf(animation.samplers, 'samplers');
    const tracks = new Map<number, Track>();

    for (const entry of objectsOf(animation.channels, 'channels')) {
      const target = targetOf(entry);
      const sampler = entryAt(samplers, entry.sampler, 'sampler', clip);
      if (!target) continue;
      const { channel } = target;
      const node = entryAt(json.nodes, target.node, 'node', clip);
      const subject = (): string => `in ${clip}, the ${channel} of ${describeNode(node, target.node)}`;

      const interpolation = INTERPOLATION_NAMED.get(sampler.interpolation);
      if (!interpolation) throw damaged(`${subject()} has an unknown interpolation`);
      const times = accessors.read(sampler.input, 'SCALAR', subject);
      const values = accessors.read(sampler.output, channel === 'rotation' ? 'VEC4' : 'VEC3', subject);
      const perKey = widthOf(channel) * (interpolation === 'cubic' ? 3 : 1);
      if (values.length !== times.length * perKey) {
        throw damaged(`${subject()} has ${times.length} times but ${values.length / perKey} values`);
      }
      if (times.length === 0) continue;
      if (!soundTimes.has(times)) soundTimes.add(checkTimes(times, subject));
      if (!soundValues.has(values)) soundValues.add(checkFinite(values, perKey, subject));
      const track = { bone: boneOfNode[target.node], channel, interpolation, times, values };
      tracks.set(slotOf(track), track);
    }
    return {
      name,
      tracks: [...tracks.values()],
      extras: isObject(animation.extras) ? animation.extras : undefined,
    };
  });
}

function checkTimes(times: Float32Array, subject: () => string): Float32Array {
  checkLimit('keys', times.length, subject());
  checkFinite(times, 1, () => `${subject()}, in its times,`);
  for (let key = 1; key < times.length; key++) {
    if (times[key] < times[key - 1]) throw damaged(`${subject()} has times that run backwards at key ${key}`);
  }
  return times;
}

function checkFinite(values: Float32Array, perKey: number, subject: () => string): Float32Array {
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at]))
      throw damaged(`${subject()} has ${values[at]} at key ${Math.floor(at / perKey)}`);
  }
  return values;
}
