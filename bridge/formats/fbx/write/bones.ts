import { CHANNELS } from '../../../../core/animation/clip.js';
import { lineage, splitName, type Skeleton } from '../../../../core/animation/skeleton.js';
import type { AddBones } from '../../../../core/animation/transaction.js';
import * as affine from '../../../../core/math/affine.js';
import type { Affine } from '../../../../core/math/affine.js';
import type { Transform } from '../../../../core/math/transform.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { block, int, leaf, type NewRecord } from '../document/edits.js';
import { named } from '../document/records.js';
import { encodeDriverMark, MARK_ATTRIBUTE } from '../driver-mark.js';
import { areFinite, outOfRange } from '../finite.js';
import { Folding } from '../folding.js';
import { unfold } from '../inheritance.js';
import { INHERITANCES, readModel, type Inheritance } from '../models.js';
import { Properties, type FbxObject } from '../objects.js';
import { PROPERTY_NAMES } from '../takes.js';
import { toId } from './draft.js';
import { toEuler } from './euler.js';
import { enumProperty, intProperty, propertyBlock, textProperty, transformProperty } from './properties.js';
import { unwritable, type Writing } from './writing.js';

/**
 * Adds a node for each bone, and returns the writing with them.
 * @param added In the file's axes.
 * @param inheritance What the nodes state. Their transforms must already mean that.
 */
export function addBones(writing: Writing, added: AddBones['bones'], inheritance: Inheritance): Writing {
  const { draft, objects, allowance } = writing;
  const [models, inFile, plain] = [
    [...writing.models],
    [...writing.inFile.skeleton],
    [...writing.plain.skeleton],
  ];
  const { space } = writing.plain;
  const folding = new Folding(models, { space, skeleton: inFile, tracks: [] });
  for (const { adopts = [], ...bone } of added) {
    const { name, parent, kind } = bone;
    const index = models.length;
    const object = draft.add('Model', name, kind === 'joint' ? 'LimbNode' : 'Null', []);
    draft.connect(object, models[parent]?.object ?? objects.scene);
    const model = {
      ...readModel(object, parent, new Properties([], name)),
      kind,
      inheritance: space.scaling,
    };
    models.push(model);
    inFile.push(bone);
    plain.push(bone);
    if (folding.findRemedy(index) !== 'none') {
      const tracks = folding.convert(
        index,
        unfold,
        { name, tracks: [] },
        { space, skeleton: plain, tracks: [] },
        allowance,
      );
      const rest = Object.fromEntries(tracks.map(({ channel, values }) => [channel, [...values]]));
      inFile[index] = { ...bone, rest: { ...bone.rest, ...rest } as Transform };
    }
    const { rest } = inFile[index];
    if (!CHANNELS.every((channel) => areFinite(rest[channel]))) throw outOfRange(name);
    const still = { ...rest, rotation: toEuler(model.order, rest.rotation, vec3.ZERO) };
    models[index] = { ...model, still };
    // A node with no attribute is no bone to Unreal, and its own exports have such a node above the root.
    const isAboveSkeleton =
      kind !== 'joint' &&
      lineage(plain, index).every(
        (above) => plain[above].kind !== 'joint' && splitName(plain[above].name).base !== 'root',
      );
    const properties = [
      enumProperty('InheritType', INHERITANCES.indexOf(inheritance)),
      ...(isAboveSkeleton ? [] : [intProperty('DefaultAttributeIndex', 0)]),
      ...CHANNELS.map((channel) => transformProperty(PROPERTY_NAMES[channel], still[channel])),
      ...(bone.declaredDriver === undefined
        ? []
        : [textProperty(MARK_ATTRIBUTE, encodeDriverMark(bone.declaredDriver), 'U')]),
    ];
    draft.rewrite(object, [
      leaf('Version', int(232)),
      propertyBlock(properties),
      leaf('Culling', 'CullingOff'),
    ]);
    if (!isAboveSkeleton) {
      const flags = leaf('TypeFlags', kind === 'joint' ? 'Skeleton' : 'Null');
      draft.connect(draft.add('NodeAttribute', name, object.subtype, [flags]), object);
    }

    for (const child of adopts) {
      if (folding.findRemedy(child) !== 'none') {
        throw unwritable(
          `${JSON.stringify(plain[child].name)} does not inherit its parent's scale in the plain way, so a bone ` +
            'cannot be put between them. Export the rig with no scale above it, or write the result as glTF.',
        );
      }
      setParent(writing, models[child].object, object);
      models[child] = { ...models[child], parent: index };
      inFile[child] = { ...inFile[child], parent: index };
      plain[child] = { ...plain[child], parent: index };
    }
  }
  return { ...writing, models, inFile: { space, skeleton: inFile }, plain: { space, skeleton: plain } };
}

export function setParent({ draft, objects }: Writing, child: FbxObject, parent: FbxObject): void {
  for (const link of draft.targets(child))
    if (link.property === undefined && (link.target === objects.scene || link.target.type === 'Model'))
      draft.disconnect(link);
  draft.connect(child, parent);
}

/** Adds the new bones to the bind poses that list their skeleton. Unreal rejects a pose that lacks a bone's parent. */
export function extendBindPoses(writing: Writing): void {
  const { draft, objects, models, plain } = writing;
  const added = [...models.keys()].filter((bone) => !models[bone].object.record);
  const findTop = (bone: number): number | undefined => lineage(plain.skeleton, bone).at(-1);
  const bones = new Map(models.map(({ object }, bone) => [object.id, bone]));
  for (const { record } of added.length > 0 ? objects.ofType('Pose', 'BindPose') : []) {
    const entries = record!.children().filter(({ name }) => name === 'PoseNode');
    const posed = entries.flatMap((entry) => bones.get(named(entry.children(), 'Node')?.values[0]) ?? []);
    const tops = new Set(posed.map(findTop));
    const joining = added.filter((bone) => tops.has(findTop(bone)));
    if (joining.length === 0) continue;
    draft.edits.append(record!, listPoseNodes(writing, joining));
    draft.setField(record!, leaf('NbPoseNodes', int(entries.length + joining.length)));
  }
}

/** One bind pose for all the nodes that are left. */
export function addBindPose(writing: Writing): void {
  const entries = listPoseNodes(
    writing,
    [...writing.models.keys()].filter((bone) => !writing.omitted.has(bone)),
  );
  const head = [
    leaf('Type', 'BindPose'),
    leaf('Version', int(100)),
    leaf('NbPoseNodes', int(entries.length)),
  ];
  if (entries.length > 0) writing.draft.add('Pose', 'BindPose', 'BindPose', [...head, ...entries]);
}

function listPoseNodes({ models, plain }: Writing, bones: readonly number[]): NewRecord[] {
  return bones.map((bone) =>
    block('PoseNode', [
      leaf('Node', toId(models[bone].object)),
      leaf('Matrix', { type: 'd', value: affine.toMatrix(findBindMatrix(plain.skeleton, bone)) }),
    ]),
  );
}

/** A bone that no skin lists hangs from its parent as it does at rest. */
function findBindMatrix(skeleton: Skeleton, bone: number): Affine {
  if (bone < 0) return affine.IDENTITY;
  const { bind, rest, parent } = skeleton[bone];
  return bind
    ? affine.fromTransform(bind)
    : affine.multiply(findBindMatrix(skeleton, parent), affine.fromTransform(rest));
}
