import { groupBy } from '../group-by.js';
import type { Transform } from '../math/transform.js';
import type { TranslationRetargeting } from './settings.js';

/** Any node of a scene's hierarchy: files without a skin do not say which nodes are bones. */
export interface Bone {
  /** As the file has it, namespace included. It may be empty, and need not be unique. */
  readonly name: string;
  /** The index of an earlier bone, or -1. */
  readonly parent: number;
  /** Relative to the parent. It holds wherever a clip has no track, and need not be a standing pose. */
  readonly rest: Transform;
  /** What the file says the node is. An `object` is a camera or a light. */
  readonly kind?: 'joint' | 'mesh' | 'object';
  /** The first skin that lists this bone. */
  readonly skin?: number;
  /** Where the bone stood when that skin was bound, in the mesh's own space (which may be turned or scaled). */
  readonly bind?: Transform;
  /** The humanoid role that the file declares, in VRM 1 words such as `leftUpperLeg`. */
  readonly declaredRole?: string;
  /** For an IK bone on a rig without the mannequin's names: the name of the bone that the file says it follows. */
  readonly declaredDriver?: string;
  /** Whether a constraint in the file moves it at run time. Constraints are not evaluated. */
  readonly isConstrained?: boolean;
  readonly translationRetargeting?: TranslationRetargeting;
}

/** Parents come before their children. */
export type Skeleton = readonly Bone[];

/** A node that is no joint may still be a bone: some rigs are made of plain nodes. */
export function canBeBone({ kind }: Pick<Bone, 'kind'>): boolean {
  return kind !== 'mesh' && kind !== 'object';
}

/** The bone, its parent, and so on to the top. Empty for -1. */
export function lineage(skeleton: Skeleton, bone: number): number[] {
  const bones = [];
  for (let at = bone; at >= 0; at = skeleton[at].parent) bones.push(at);
  return bones;
}

/** Whether `bone` is `ancestor` or lies below it. */
export function isWithin(skeleton: Skeleton, bone: number, ancestor: number): boolean {
  let at = bone;
  while (at > ancestor) at = skeleton[at].parent;
  return at === ancestor;
}

/** The deepest bone that both are within, or -1. */
export function commonAncestor(skeleton: Skeleton, first: number, second: number): number {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a > b) a = skeleton[a].parent;
    else b = skeleton[b].parent;
  }
  return a;
}

/** `Hero:Foot_L` and `root|Hero:Foot_L` are both `foot_l` in the namespace `hero`. */
export function splitName(name: string): { namespace: string; base: string } {
  const leaf = name
    .slice(name.lastIndexOf('|') + 1)
    .trim()
    .toLowerCase();
  const colon = leaf.lastIndexOf(':');
  return { namespace: leaf.slice(0, Math.max(colon, 0)), base: leaf.slice(colon + 1) };
}

const bonesByBaseName = new WeakMap<Skeleton, Map<string, number[]>>();

/** The bones that a user's `name` means: in any letter case, and in any namespace unless it gives one. */
export function findBones(skeleton: Skeleton, name: string): number[] {
  let index = bonesByBaseName.get(skeleton);
  if (!index) bonesByBaseName.set(skeleton, (index = indexByBaseName(skeleton)));
  const { namespace, base } = splitName(name);
  const found = (index.get(base) ?? []).filter(
    (bone) => !namespace || splitName(skeleton[bone].name).namespace === namespace,
  );
  // A rigid part is often named after the joint that carries it.
  const joints = found.filter((bone) => skeleton[bone].kind !== 'mesh');
  return joints.length > 0 ? joints : found;
}

function indexByBaseName(skeleton: Skeleton): Map<string, number[]> {
  return groupBy(skeleton.keys(), (bone) => splitName(skeleton[bone].name).base);
}

/** The bones in their order, but each after its parent. `findParent` gives them other parents than their own. */
export function parentsFirst(
  skeleton: Skeleton,
  findParent = (bone: number): number => skeleton[bone].parent,
): number[] {
  const order = new Set<number>();
  const visit = (bone: number): void => {
    if (bone < 0 || order.has(bone)) return;
    visit(findParent(bone));
    order.add(bone);
  };
  skeleton.forEach((_, bone) => visit(bone));
  return [...order];
}
