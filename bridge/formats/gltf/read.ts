import type { Clip } from '../../../core/animation/clip.js';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import type { Scene, Space } from '../../../core/animation/take.js';
import { quantile } from '../../../core/math/scalar.js';
import * as vec3 from '../../../core/math/vec3.js';
import { Accessors } from './accessors.js';
import { readClips } from './animations.js';
import { openContainer, type Container } from './container.js';
import { readHierarchy, type Hierarchy } from './nodes.js';

/** A file as it was read: all that an edit of it needs. */
export interface Gltf extends Hierarchy {
  readonly container: Container;
  readonly accessors: Accessors;
  readonly clips: readonly Clip[];
}

export const GLTF_SPACE: Space = { up: 'y', handedness: 'right', cmPerUnit: 100, scaling: 'matrix' };

export async function readGltf(
  bytes: Buffer,
  readSideFile: (uri: string) => Uint8Array,
): Promise<Scene & { gltf: Gltf }> {
  const container = openContainer(bytes);
  const accessors = await Accessors.open(container, readSideFile);
  const hierarchy = readHierarchy(container.json, accessors);
  const clips = readClips(container.json, accessors, hierarchy);
  return {
    space: { ...GLTF_SPACE, cmPerUnit: isInCentimetres(hierarchy.skeleton) ? 1 : 100 },
    skeleton: hierarchy.skeleton,
    clips,
    gltf: { ...hierarchy, container, accessors, clips },
  };
}

/** glTF is in metres by rule, yet converters write centimetres. No character's longer bones exceed 4 m. */
function isInCentimetres(skeleton: Skeleton): boolean {
  const hasSkin = skeleton.some(({ kind }) => kind === 'joint');
  const scales: number[] = [];
  const lengths: number[] = [];
  for (const { kind, parent, rest } of skeleton) {
    scales.push(((scales[parent] ?? 1) * vec3.length(rest.scale)) / Math.sqrt(3));
    const length = parent < 0 ? 0 : vec3.length(rest.translation) * scales[parent];
    if (length > 0 && (hasSkin ? kind === 'joint' : kind !== 'object')) lengths.push(length);
  }
  return quantile(lengths, 0.85) > 4;
}
