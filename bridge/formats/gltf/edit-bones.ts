import type { GLTF } from '@gltf-transform/core';
import { lineage, type Bone, type Skeleton } from '../../../core/animation/skeleton.js';
import type { AddBones } from '../../../core/animation/transaction.js';
import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import { IDENTITY } from '../../../core/math/transform.js';
import type { Editing } from './editing.js';
import { readList, unlessEmpty } from './json.js';
import { toNodeExtras } from './nodes.js';

/** New bones become joints of the skin that they name: importers take only joints for bones. */
export function addBones(editing: Editing, added: AddBones['bones']): void {
  const { draft, bones, nodeOfBone } = editing;
  const first = bones.length;
  for (const { adopts = [], ...bone } of added) {
    const children = adopts.map((child) => nodeOfBone[child]);
    const node = draft.put('nodes', toNode(bone, children));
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

function toNode(bone: Bone, children: number[]): GLTF.INode {
  const { name, rest } = bone;
  const unlessDefault = (field: keyof typeof rest): number[] | undefined =>
    rest[field].every((value, i) => value === IDENTITY[field][i]) ? undefined : [...rest[field]];
  return {
    name,
    children: unlessEmpty(children),
    translation: unlessDefault('translation'),
    rotation: unlessDefault('rotation'),
    scale: unlessDefault('scale'),
    extras: toNodeExtras(bone),
  };
}

function editChildren(
  { draft, nodeOfBone }: Editing,
  bone: number,
  edit: (children: number[]) => number[],
): void {
  const children = edit(draft.list('nodes')[nodeOfBone[bone]].children ?? []);
  draft.update('nodes', nodeOfBone[bone], { children: unlessEmpty(children) });
}

/** Puts new top-level nodes where the nodes that they adopted were, or else in the default scene. */
function placeInScenes({ draft }: Editing, tops: readonly number[], adopted: readonly number[]): void {
  const lists = draft.list('scenes').map((scene) => readList(scene.nodes, 'nodes'));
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
  const stored = draft.list('skins')[index];
  const old = { ...stored, joints: readList(stored.joints, 'joints') };
  const skin = { ...old, joints: [...old.joints, ...joining.map((bone) => nodeOfBone[bone])] };
  draft.put('skins', skin, index);
  const isUnderSkeleton = (bone: number): boolean =>
    lineage(bones, bone).some((above) => nodeOfBone[above] === old.skeleton);
  if (!joining.every(isUnderSkeleton)) skin.skeleton = undefined;
  if (old.inverseBindMatrices === undefined) return;

  const known = accessors.read(old.inverseBindMatrices, 'MAT4', () => `skin ${index}`);
  const matrices = new Float32Array(16 * skin.joints.length);
  matrices.set(known.subarray(0, 16 * old.joints.length));
  const boneOfNode = new Map(nodeOfBone.map((node, bone) => [node, bone]));
  const joints = old.joints.map((node) => boneOfNode.get(node)!);
  for (const bone of joining) {
    const inverseBind = findInverseBind(bones, bone, joints, (joint) =>
      affine.fromMatrix(matrices, 16 * joint),
    );
    matrices.set(affine.toMatrix(inverseBind), 16 * joints.length);
    joints.push(bone);
  }
  skin.inverseBindMatrices = undefined;
  storage.store(
    matrices,
    'MAT4',
    old.inverseBindMatrices,
    (accessor) => (skin.inverseBindMatrices = accessor),
  );
}

/**
 * A skin's matrices start from the mesh's own space, which quantisation offsets and scales, unevenly at times. A
 * `bind` cannot hold the shear of that, so a new joint's matrix is taken from an existing one wherever it can be.
 *
 * @param joints The skin's bones so far.
 */
function findInverseBind(
  bones: Skeleton,
  bone: number,
  joints: readonly number[],
  inverseBindAt: (joint: number) => Affine,
): Affine {
  const { bind } = bones[bone];
  const twin = bind ? joints.findIndex((joint) => bones[joint].bind === bind) : -1;
  if (twin >= 0) return inverseBindAt(twin);
  if (bind) return affine.invert(affine.fromTransform(bind)) ?? affine.IDENTITY;

  const atRest = (of: number): Affine =>
    lineage(bones, of).reduce(
      (below, above) => affine.multiply(affine.fromTransform(bones[above].rest), below),
      affine.IDENTITY,
    );
  const inverseRest = affine.invert(atRest(bone)) ?? affine.IDENTITY;
  if (joints.length === 0) return inverseRest;
  // With no bind of its own, the bone is bound as it rests on the nearest joint above it, or else on the first.
  const anchor = lineage(bones, bone).find((above) => joints.includes(above)) ?? joints[0];
  return affine.multiply(inverseRest, affine.multiply(atRest(anchor), inverseBindAt(joints.indexOf(anchor))));
}
