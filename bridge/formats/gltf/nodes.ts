import type { GLTF } from '@gltf-transform/core';
import type { Bone, Skeleton } from '../../../core/animation/skeleton.js';
import { checkLimit } from '../../../core/limits.js';
import * as affine from '../../../core/math/affine.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import { IDENTITY, type Transform } from '../../../core/math/transform.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import type { DriverMark } from '../../../schemas/generated/driver-mark.js';
import type { NodeRecord } from '../../../schemas/generated/node-record.js';
import type { Accessors } from './accessors.js';
import { damaged, entryAt, isFiniteFloat, readList, type GltfJson } from './json.js';
import { isConstrained, readRoles } from './vrm.js';

/** glTF lists nodes in any order, so bones are numbered apart from them. */
export interface Hierarchy {
  readonly skeleton: Skeleton;
  readonly nodeOfBone: readonly number[];
  readonly boneOfNode: readonly number[];
}

export function readHierarchy(json: GltfJson, accessors: Accessors): Hierarchy {
  const nodes = json.nodes ?? [];
  checkLimit('bones', nodes.length, 'it');
  const parents = findParents(nodes);
  const nodeOfBone = sortParentsFirst(nodes, parents);
  const boneOfNode = new Array<number>(nodes.length);
  nodeOfBone.forEach((node, bone) => (boneOfNode[node] = bone));

  const [joints, roles] = [readJoints(json, accessors), readRoles(json)];
  const skeleton = nodeOfBone.map((index): Bone => {
    const [node, joint] = [nodes[index], joints.get(index)];
    return {
      name: typeof node.name === 'string' ? node.name : '',
      parent: parents[index] < 0 ? -1 : boneOfNode[parents[index]],
      rest: readRest(node, index),
      kind: joint ? 'joint' : readKind(node),
      skin: joint?.skin,
      bind: joint?.bind,
      declaredRole: roles.get(index),
      declaredDriver: readDeclaredDriver(node),
      isConstrained: isConstrained(node) || undefined,
    };
  });
  return { skeleton, nodeOfBone, boneOfNode };
}

export function describeNode(node: GLTF.INode, index: number): string {
  return typeof node.name === 'string' && node.name ? `node "${node.name}"` : `node ${index}`;
}

/** The extras that say of a node what glTF itself cannot. For a node that has no mesh, camera or light. */
export function toNodeExtras({
  kind,
  declaredDriver,
}: Pick<Bone, 'kind' | 'declaredDriver'>): Record<string, unknown> | undefined {
  const extras: { takeforge?: DriverMark; takeforgeNode?: NodeRecord } = {};
  if (declaredDriver !== undefined) extras.takeforge = { version: 1, follows: declaredDriver };
  if (kind === 'mesh' || kind === 'object') extras.takeforgeNode = { version: 1, kind };
  return Object.keys(extras).length > 0 ? extras : undefined;
}

function readKind({ mesh, camera, extensions, extras }: GLTF.INode): Bone['kind'] {
  if (mesh !== undefined) return 'mesh';
  if (camera !== undefined || extensions?.KHR_lights_punctual !== undefined) return 'object';
  const { version, kind } = (extras?.takeforgeNode ?? {}) as Partial<NodeRecord>;
  return version === 1 && (kind === 'mesh' || kind === 'object') ? kind : undefined;
}

function readDeclaredDriver({ extras }: GLTF.INode): string | undefined {
  const mark = extras?.takeforge as Partial<DriverMark> | null | undefined;
  return typeof mark?.follows === 'string' ? mark.follows : undefined;
}

function findParents(nodes: readonly GLTF.INode[]): Int32Array {
  const parents = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((node, index) => {
    for (const child of readList(node.children, 'children')) {
      if (!Number.isInteger(child) || !nodes[child])
        entryAt(nodes, child, 'child node', describeNode(node, index));
      if (parents[child] >= 0) {
        throw damaged(`${describeNode(nodes[child], child)} has two parents, or is part of a cycle`);
      }
      parents[child] = index;
    }
  });
  return parents;
}

function sortParentsFirst(nodes: readonly GLTF.INode[], parents: Int32Array): number[] {
  const order: number[] = [];
  const visit = (node: number, depth: number): void => {
    checkLimit('depth', depth, 'its hierarchy');
    order.push(node);
    for (const child of nodes[node].children ?? []) visit(child, depth + 1);
  };
  parents.forEach((parent, node) => parent < 0 && visit(node, 1));
  if (order.length === nodes.length) return order;

  const reached = new Set(order);
  let inCycle = nodes.findIndex((_, node) => !reached.has(node));
  for (let step = 0; step < nodes.length; step++) inCycle = parents[inCycle];
  throw damaged(`its nodes form a cycle: ${describeNode(nodes[inCycle], inCycle)} is its own ancestor`);
}

function readRest(node: GLTF.INode, index: number): Transform {
  const numbers = (field: keyof Transform | 'matrix', count: number): unknown => {
    const values: unknown = node[field];
    const isValid = Array.isArray(values) && values.length === count && values.every(isFiniteFloat);
    if (values === undefined || isValid) return values;
    throw damaged(`the ${field} of ${describeNode(node, index)} is not ${count} finite numbers`);
  };
  const matrix = numbers('matrix', 16) as number[] | undefined;
  // Some exporters write an identity matrix beside the real transform.
  if (matrix && !(node.translation ?? node.rotation ?? node.scale))
    return affine.toTransform(affine.fromMatrix(matrix));
  return {
    translation: (numbers('translation', 3) as Vec3 | undefined) ?? IDENTITY.translation,
    rotation: quat.normalize((numbers('rotation', 4) as Quat | undefined) ?? IDENTITY.rotation),
    scale: (numbers('scale', 3) as Vec3 | undefined) ?? IDENTITY.scale,
  };
}

function readJoints(json: GltfJson, accessors: Accessors): Map<number, Pick<Bone, 'skin' | 'bind'>> {
  const joints = new Map<number, Pick<Bone, 'skin' | 'bind'>>();
  json.skins?.forEach(({ joints: nodes, inverseBindMatrices }, skin) => {
    const user = `skin ${skin}`;
    const matrices =
      inverseBindMatrices === undefined ? [] : accessors.read(inverseBindMatrices, 'MAT4', () => user);
    readList(nodes, 'joints').forEach((node, joint) => {
      entryAt(json.nodes, node, 'node', user);
      if (joints.has(node)) return;
      const inverse = affine.fromMatrix(matrices, 16 * joint);
      const bind = inverse.every((column) => column.every(Number.isFinite))
        ? affine.invert(inverse)
        : undefined;
      joints.set(node, { skin, bind: bind && affine.toTransform(bind) });
    });
  });
  return joints;
}
