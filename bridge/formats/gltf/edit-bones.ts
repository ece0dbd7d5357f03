import type { GLTF } from '@gltf-transform/core';
import { lineage, type Bone } from '../../../core/animation/skeleton.js';
import type { AddBones } from '../../../core/animation/transaction.js';
import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import { IDENTITY } from '../../../core/math/transform.js';
import type { DriverMark } from '../../../schemas/generated/driver-mark.js';
import type { Editing } from './editing.js';
import { listOf } from './json.js';

/** New bones become joints of the skin that they name: importers take only joints for bones. */
export function addBones(editing: Editing, added: AddBones['bones']): void {
  const { draft, bones, nodeOfBone } = editing;
  const first = bones.length;
  for (const { adopts = [], ...bone } of added) {
    const children = adopts.map((child) => nodeOfBone[child]);
    const node = draft.put('nodes', nodeFor(bone, children));
    for (const child of adopts) {
      const { parent } = bones[child];
      if (parent >= 0)
        editChildren(editing, parent, (list) => list.filter((other) => other !== nodeOfBone[child]));
      bones[child] = { ...bones[child], parent: bones.length };
    }
    if (bone.parent >= 0) editChildren(editing, bone.parent, (list) => [...list, node]);
    placeInScenes(editing, bone.parent < 0 ? [node] : [], children);
    bones.push(bone);
    nodeOfBone.push(node);
  }
  draft.list('skins').forEach((_, skin) => {
    const joining = added.flatMap((bone, index) => (bone.skin === skin ? first + index : []));
    if (joining.length > 0) joinSkin(editing, skin, joining);
  });
}

function nodeFor({ name, rest, declaredDriver }: Bone, children: number[]): GLTF.INode {
  const unlessDefault = (field: keyof typeof rest): number[] | undefined =>
    rest[field].every((value, i) => value === IDENTITY[field][i]) ? undefined : [...rest[field]];
  return {
    name,
    children: children.length > 0 ? children : undefined,
    translation: unlessDefault('translation'),
    rotation: unlessDefault('rotation'),
    scale: unlessDefault('scale'),
    extras:
      declaredDriver === undefined
        ? undefined
        : { takeforge: { version: 1, follows: declaredDriver } satisfies DriverMark },
  };
}

function editChildren(
  { draft, nodeOfBone }: Editing,
  bone: number,
  edit: (children: number[]) => number[],
): void {
  const children = edit(draft.list('nodes')[nodeOfBone[bone]].children ?? []);
  draft.update('nodes', nodeOfBone[bone], { children: children.length > 0 ? children : undefined });
}

/** Puts new top-level nodes where the nodes that they adopted were, or else in the default scene. */
function placeInScenes({ draft }: Editing, tops: readonly number[], adopted: readonly number[]): void {
  const lists = draft.list('scenes').map((scene) => listOf(scene.nodes, 'nodes'));
  const holders = lists.flatMap((nodes, scene) =>
    nodes.some((node) => adopted.includes(node)) ? scene : [],
  );
  for (const scene of holders.length > 0 || tops.length === 0 ? holders : [draft.json.scene ?? 0]) {
    if (!lists[scene]) continue;
    draft.update('scenes', scene, {
      nodes: [...lists[scene].filter((node) => !adopted.includes(node)), ...tops],
    });
  }
}

function joinSkin(
  { draft, storage, accessors, bones, nodeOfBone }: Editing,
  index: number,
  joining: number[],
): void {
  const old = draft.list('skins')[index];
  const skin = { ...old, joints: [...old.joints, ...joining.map((bone) => nodeOfBone[bone])] };
  draft.put('skins', skin, index);
  const isUnderSkeleton = (bone: number): boolean =>
    lineage(bones, bone).some((above) => nodeOfBone[above] === old.skeleton);
  if (!joining.every(isUnderSkeleton)) skin.skeleton = undefined;
  if (old.inverseBindMatrices === undefined) return;

  const known = accessors.read(old.inverseBindMatrices, 'MAT4', () => `skin ${index}`);
  const atRest = (bone: number): Affine =>
    lineage(bones, bone).reduce(
      (below, above) => affine.multiply(affine.fromTransform(bones[above].rest), below),
      affine.IDENTITY,
    );
  // An existing joint shows how the mesh's space lies in the scene.
  const sceneFromMesh = affine.multiply(atRest(nodeOfBone.indexOf(old.joints[0])), affine.fromMatrix(known));
  const matrices = new Float32Array(16 * skin.joints.length);
  matrices.set(known.subarray(0, 16 * old.joints.length));
  joining.forEach((bone, joint) => {
    const { bind } = bones[bone];
    const inverse = affine.invert(bind ? affine.fromTransform(bind) : atRest(bone)) ?? affine.IDENTITY;
    matrices.set(
      affine.toMatrix(bind ? inverse : affine.multiply(inverse, sceneFromMesh)),
      16 * (old.joints.length + joint),
    );
  });
  skin.inverseBindMatrices = undefined;
  storage.store(
    matrices,
    'MAT4',
    old.inverseBindMatrices,
    (accessor) => (skin.inverseBindMatrices = accessor),
  );
}
