import type { GLTF } from '@gltf-transform/core';
import { isCount, isObject, type GltfJson } from './json.js';

/** VRM 0 names the thumb's bones one joint further out than VRM 1 does. */
const THUMB_OF_VRM_0: Record<string, string> = { Proximal: 'Metacarpal', Intermediate: 'Proximal' };

/** The humanoid role of each node, in VRM 1 words, where the file is a VRM avatar or animation. */
export function readRoles({ extensions }: GltfJson): Map<number, string> {
  const roles = new Map<number, string>();
  const vrm = extensions?.VRMC_vrm ?? extensions?.VRMC_vrm_animation ?? extensions?.VRM;
  const bones = isObject(vrm) && isObject(vrm.humanoid) ? vrm.humanoid.humanBones : undefined;
  for (const [key, entry] of Object.entries(bones ?? {})) {
    if (!isObject(entry) || !isCount(entry.node)) continue;
    const role =
      typeof entry.bone === 'string'
        ? entry.bone.replace(/(?<=Thumb)(Proximal|Intermediate)$/, (joint) => THUMB_OF_VRM_0[joint])
        : key;
    roles.set(entry.node, role);
  }
  return roles;
}

export function isConstrained({ extensions }: GLTF.INode): boolean {
  return isObject(extensions?.VRMC_node_constraint);
}

export function isVrmAvatar({ extensions }: GltfJson): boolean {
  return isObject(extensions?.VRMC_vrm ?? extensions?.VRM);
}

export function isVrmAnimation({ extensions }: GltfJson): boolean {
  return isObject(extensions?.VRMC_vrm_animation);
}
