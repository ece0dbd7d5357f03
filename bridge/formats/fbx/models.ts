import type { Bone } from '../../../core/animation/skeleton.js';
import { checkLimit } from '../../../core/limits.js';
import * as quat from '../../../core/math/quat.js';
import type { Quat } from '../../../core/math/quat.js';
import type { Transform } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { fromEuler, type AxisOrder } from '../euler-keys.js';
import type { FbxObject, Objects, Properties } from './objects.js';
import { damaged } from './document/records.js';

/**
 * How a parent's scale reaches a node: along the node's own axes (FBX's RrSs), as a matrix (RSrs), or only
 * as a longer offset (Rrs, which is Maya's segment scale compensation).
 */
export type Inheritance = 'per-axis' | 'matrix' | 'compensated';

/** A node of the scene, with all that FBX puts into its local transform. */
export interface Model {
  readonly object: FbxObject;
  readonly parent: number;
  readonly properties: Properties;
  readonly kind: Bone['kind'];
  readonly inheritance: Inheritance;
  /** The three properties that curves drive, as they stand without any. The rotation is in degrees. */
  readonly still: { readonly translation: Vec3; readonly rotation: Vec3; readonly scale: Vec3 };
  readonly order: AxisOrder;
  readonly preRotation: Quat;
  readonly inversePostRotation: Quat;
  readonly pivots: Pivots;
}

/** The pivots and their offsets, summed by where they act. */
interface Pivots {
  readonly beforeScaling: Vec3;
  readonly beforeRotating: Vec3;
  readonly afterRotating: Vec3;
}

/** By InheritType. */
export const INHERITANCES: readonly Inheritance[] = ['per-axis', 'matrix', 'compensated'];
const ORDERS: readonly AxisOrder[] = ['xyz', 'xzy', 'yzx', 'yxz', 'zxy', 'zyx'].map((name) =>
  [...name].reverse().map((axis) => 'xyz'.indexOf(axis)),
);
const XYZ = ORDERS[0];

/** Parents first, and otherwise in the file's order. */
export function readModels(objects: Objects): Model[] {
  const nodes = objects.ofType('Model');
  checkLimit('bones', nodes.length, 'the scene');
  const findParent = (node: FbxObject): FbxObject | undefined =>
    node.targets.find(({ target, property }) => target.type === 'Model' && property === undefined)?.target;
  const children = new Map<FbxObject | undefined, FbxObject[]>(
    [undefined, ...nodes].map((node) => [node, []]),
  );
  for (const node of nodes) children.get(findParent(node))?.push(node);

  const models: Model[] = [];
  const unreached = new Set(nodes);
  const addChildren = (of: FbxObject | undefined, parent: number, depth: number): void => {
    for (const object of children.get(of) ?? []) {
      checkLimit('depth', depth, 'the hierarchy');
      unreached.delete(object);
      models.push(readModel(object, parent, objects.readProperties(object)));
      addChildren(object, models.length - 1, depth + 1);
    }
  };
  addChildren(undefined, -1, 1);
  if (unreached.size === 0) return models;

  let [node] = unreached;
  while (unreached.delete(node)) node = findParent(node) ?? node;
  throw damaged(`the nodes form a cycle: ${JSON.stringify(node.name)} is its own ancestor`);
}

function classify({ subtype }: FbxObject): Bone['kind'] {
  if (/^(LimbNode|Limb|Root)$/.test(subtype)) return 'joint';
  if (subtype === 'Mesh') return 'mesh';
  // A control rig's effectors are named like the joints that they drive, and must not be taken for them.
  return /Camera|Light|Effector|Marker/.test(subtype) ? 'object' : undefined;
}

export function readModel(object: FbxObject, parent: number, properties: Properties): Model {
  const vector = (name: string): Vec3 => properties.vector(name, vec3.ZERO);
  const isActive =
    properties.number('RotationActive', 1) !== 0 && properties.number('RotationSpaceForLimitOnly', 0) === 0;
  const fixedRotation = (name: string): Quat =>
    isActive ? eulerToRotation(XYZ, vector(name)) : quat.IDENTITY;
  const [rotationPivot, scalingPivot] = [vector('RotationPivot'), vector('ScalingPivot')];
  return {
    object,
    parent,
    properties,
    kind: classify(object),
    inheritance: INHERITANCES[properties.number('InheritType', 1)] ?? 'matrix',
    still: {
      translation: vector('Lcl Translation'),
      rotation: vector('Lcl Rotation'),
      scale: properties.vector('Lcl Scaling', vec3.ONE),
    },
    order: (isActive && ORDERS[properties.number('RotationOrder', 0)]) || XYZ,
    preRotation: fixedRotation('PreRotation'),
    inversePostRotation: quat.invert(fixedRotation('PostRotation')),
    pivots: {
      beforeScaling: vec3.scale(scalingPivot, -1),
      beforeRotating: vec3.subtract(vec3.add(scalingPivot, vector('ScalingOffset')), rotationPivot),
      afterRotating: vec3.add(rotationPivot, vector('RotationOffset')),
    },
  };
}

/** @param degrees About X, Y and Z, whatever the order. */
export function eulerToRotation(order: AxisOrder, degrees: Vec3): Quat {
  return fromEuler(order, [degrees[order[0]], degrees[order[1]], degrees[order[2]]]);
}

/** The local rotation while `Lcl Rotation` is `rotation`. */
export function localRotation({ preRotation, inversePostRotation }: Model, rotation: Quat): Quat {
  return quat.multiply(quat.multiply(preRotation, rotation), inversePostRotation);
}

/** The local translation, given `Lcl Translation` and the local rotation and scale. */
export function localTranslation({ pivots }: Model, { translation, rotation, scale }: Transform): Vec3 {
  const scaled = vec3.add(vec3.multiply(pivots.beforeScaling, scale), pivots.beforeRotating);
  return vec3.add(vec3.add(quat.rotate(rotation, scaled), pivots.afterRotating), translation);
}

/** Whether rotating or scaling the node also moves its origin. */
export function isPivoted({ pivots }: Model): boolean {
  return vec3.length(pivots.beforeScaling) + vec3.length(pivots.beforeRotating) > 0;
}

/** The local transform without curves, before any unusual inheritance is folded in. */
export function stillTransform(model: Model): Transform {
  const own = {
    ...model.still,
    rotation: localRotation(model, eulerToRotation(model.order, model.still.rotation)),
  };
  return { ...own, translation: localTranslation(model, own) };
}
