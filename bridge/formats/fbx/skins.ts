import type { Bone } from '../../../core/animation/skeleton.js';
import * as affine from '../../../core/math/affine.js';
import type { Transform } from '../../../core/math/transform.js';
import { LARGEST_NUMBER } from './finite.js';
import type { Model } from './models.js';
import { findSources, type FbxObject, type Objects } from './objects.js';
import { listOf, named, type FbxRecord } from './document/records.js';

type Binding = Pick<Bone, 'kind' | 'skin' | 'bind'>;

/**
 * What the skins say of each model that they are bound to. FBX gives each mesh a skin with only the joints
 * that move it, but binds them all in the scene's space. So the skins on one skeleton count as one, and the
 * bind pose completes it with the joints that move nothing.
 */
export function readBindings(objects: Objects, models: readonly Model[]): (Binding | undefined)[] {
  const skinned = new Map<FbxObject | undefined, Transform | undefined>();
  for (const cluster of objects.ofType('Deformer', 'Cluster')) {
    const [joint] = findSources(cluster, 'Model');
    if (!skinned.get(joint))
      skinned.set(joint, readMatrix(cluster.record?.children() ?? [], 'TransformLink'));
  }
  const posed = new Map<FbxObject | undefined, Transform | undefined>();
  for (const entry of objects.ofType('Pose', 'BindPose').flatMap(({ record }) => record?.children() ?? [])) {
    const fields = entry.children();
    const joint = objects.byId.get(named(fields, 'Node')?.values[0]);
    if (!posed.get(joint)) posed.set(joint, readMatrix(fields, 'Matrix'));
  }

  const tops: number[] = [];
  const skinOfTop = new Map<number, number>();
  return models.map(({ object, parent, kind }, bone) => {
    tops.push(parent < 0 ? bone : tops[parent]);
    const bind = skinned.get(object) ?? posed.get(object);
    if (!skinned.has(object) && !(bind && kind === 'joint')) return undefined;
    const skin = skinOfTop.get(tops[bone]) ?? skinOfTop.size;
    skinOfTop.set(tops[bone], skin);
    return { kind: kind === 'mesh' ? kind : 'joint', skin, ...(bind && { bind }) };
  });
}

/** Undefined for a matrix that is missing or unsound: a clip can be read without it. */
function readMatrix(fields: readonly FbxRecord[], name: string): Transform | undefined {
  const list = listOf(fields, name);
  if (list?.length !== 16) return undefined;
  const numbers = list.read();
  if (!numbers.every((number) => Math.abs(number) < LARGEST_NUMBER)) return undefined;
  return affine.toTransform(affine.fromMatrix(numbers));
}
