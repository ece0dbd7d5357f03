// What a file holds beyond its scene, and what reading it guessed or did not apply, in words for the user.
import type { Scene } from '../../../core/animation/take.js';
import { shortList } from '../../../core/words.js';
import { UNIT_NOTE } from '../format.js';
import { findPointer, findTarget } from './animations.js';
import { describeUnreadRecord } from './clip-record.js';
import { isObject, type GltfJson } from './json.js';
import { isVrmAnimation, isVrmAvatar } from './vrm.js';

export function listOtherContent(json: GltfJson): string[] {
  const properties = (json.animations ?? []).flatMap(({ channels = [] }) =>
    channels.filter((channel) => !findTarget(channel)),
  );
  const morphs = properties.filter((channel) => /^\/nodes\/\d+\/weights/.test(findPointer(channel) ?? ''));
  const lights = json.extensions?.KHR_lights_punctual;
  const lists: [list: unknown, one: string, many?: string][] = [
    [json.meshes, 'mesh', 'meshes'],
    [json.materials, 'material'],
    [json.images, 'texture'],
    [json.cameras, 'camera'],
    [isObject(lights) && lights.lights, 'light'],
    [morphs, 'morph weight track'],
    [
      properties.filter((channel) => !morphs.includes(channel)),
      'other animated property',
      'other animated properties',
    ],
  ];
  return [
    ...lists.flatMap(([list, one, many = `${one}s`]) =>
      Array.isArray(list) && list.length > 0 ? `${list.length} ${list.length === 1 ? one : many}` : [],
    ),
    ...(isVrmAvatar(json) || isVrmAnimation(json) ? ['its VRM data'] : []),
  ];
}

export function listReadingNotes({ space, skeleton, clips }: Scene): string[] {
  const constrained = skeleton.filter((bone) => bone.isConstrained).map(({ name }) => `"${name}"`);
  const named = shortList(constrained, 3);
  return [
    space.cmPerUnit === 1 && UNIT_NOTE,
    constrained.length > 0 &&
      `Constraints (VRMC_node_constraint) are not evaluated: a VRM player may move ${named} differently.`,
    ...clips
      .map(describeUnreadRecord)
      .map((cause) => cause && `The ${cause}. It was not read, and stays in the file as it is.`),
  ].filter((note) => typeof note === 'string');
}
