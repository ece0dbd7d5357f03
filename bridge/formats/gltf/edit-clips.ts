import type { GLTF } from '@gltf-transform/core';
import type { Clip, Track } from '../../../core/animation/clip.js';
import { TakeForgeError } from '../../../core/errors.js';
import { INTERPOLATIONS, targetOf } from './animations.js';
import type { Editing } from './editing.js';

/** Stands in for an accessor until its index is known. */
const PENDING = -1;

export function addClip(editing: Editing, { name, tracks, extras }: Clip): void {
  if (tracks.length === 0)
    throw new TakeForgeError('empty-clip', `clip "${name}" has no keys to write. Choose another clip.`);
  const clip = editing.draft.put('animations', { name, channels: [], samplers: [], extras });
  replaceTracks(editing, clip, tracks);
}

export function replaceTracks(editing: Editing, clip: number, tracks: readonly Track[]): void {
  const { draft, storage, nodeOfBone } = editing;
  const animation = draft.list('animations')[clip];
  const [channels, samplers] = [[...(animation.channels ?? [])], [...(animation.samplers ?? [])]];
  const users = new Int32Array(samplers.length);
  const channelAt = new Map<string, number>();
  const written = new Set(tracks.map((track) => nodeOfBone[track.bone]));
  channels.forEach((channel, index) => {
    users[channel.sampler]++;
    const target = targetOf(channel);
    if (target && written.has(target.node)) channelAt.set(`${target.node} ${target.channel}`, index);
  });

  for (const { bone, channel: path, interpolation, times, values } of tracks) {
    if (!values.every(Number.isFinite)) {
      throw new TakeForgeError(
        'damaged-file',
        'its transforms are too large to compute with. Export the file again.',
      );
    }
    const node = nodeOfBone[bone];
    const at = channelAt.get(`${node} ${path}`) ?? channels.length;
    const old: GLTF.IAnimationChannel | undefined = channels[at];
    // A sampler that other channels share is left to them.
    const index = old && --users[old.sampler] === 0 ? old.sampler : samplers.length;
    const replaced: GLTF.IAnimationSampler | undefined = samplers[index];
    const sampler = {
      ...replaced,
      input: PENDING,
      output: PENDING,
      interpolation: INTERPOLATIONS[interpolation],
    };
    storage.store(times, 'SCALAR', replaced?.input, (accessor) => (sampler.input = accessor));
    storage.store(
      values,
      path === 'rotation' ? 'VEC4' : 'VEC3',
      replaced?.output,
      (accessor) => (sampler.output = accessor),
    );
    samplers[index] = sampler;
    if (old?.sampler !== index)
      channels[at] = old ? { ...old, sampler: index } : { sampler: index, target: { node, path } };
    splitMatrix(editing, bone);
  }
  draft.update('animations', clip, { channels, samplers });
}

/** glTF forbids `matrix` on an animated node. */
function splitMatrix({ draft, bones, nodeOfBone }: Editing, bone: number): void {
  if (!draft.list('nodes')[nodeOfBone[bone]].matrix) return;
  const { translation, rotation, scale } = bones[bone].rest;
  draft.update('nodes', nodeOfBone[bone], {
    matrix: undefined,
    translation: [...translation],
    rotation: [...rotation],
    scale: [...scale],
  });
}
