import type { Clip } from '../../../../core/animation/clip.js';
import { lineage } from '../../../../core/animation/skeleton.js';
import { IDENTITY } from '../../../../core/math/transform.js';
import { setParent } from './bones.js';
import { removeAnimated } from './curve-nodes.js';
import { areAlike, staysAtRest } from './top-groups.js';
import type { Writing } from './writing.js';

const MESH_TYPES =
  /^(Geometry|Deformer|Pose|Material|Texture|LayeredTexture|Video|Implementation|BindingTable)$/;

/**
 * Leaves only the skeleton: removes meshes, cameras and lights, the groups that held only those, still locators outside it, and a bare node
 * above the root that changes nothing. Returns the writing with those nodes omitted.
 * @param clips All that the result will have.
 */
export function stripMeshes(writing: Writing, clips: readonly Clip[]): Writing {
  const { draft, objects, models } = writing;
  const { skeleton } = writing.plain;
  const parents = new Set(skeleton.map(({ parent }) => parent));
  const hasAttribute = (bone: number): boolean =>
    draft.sources(models[bone].object, 'NodeAttribute').length > 0;
  const scene = { ...writing.plain, clips };
  const aroundJoints = new Set(
    skeleton.flatMap(({ kind }, bone) => (kind === 'joint' ? lineage(skeleton, bone) : [])),
  );
  // To Unreal a node above the joints is a bone too, if it has an attribute.
  const isBone = (bone: number): boolean =>
    aroundJoints.has(bone) && (skeleton[bone].kind === 'joint' || hasAttribute(bone));
  const isStray = (bone: number): boolean =>
    aroundJoints.size > 0 && !lineage(skeleton, bone).some(isBone) && staysAtRest(scene, bone);
  const kept = new Set(
    skeleton.flatMap(({ kind }, bone) =>
      kind === 'joint' || (!kind && !parents.has(bone) && !isStray(bone)) ? lineage(skeleton, bone) : [],
    ),
  );
  const isBareGroup = (bone: number): boolean =>
    !skeleton[bone].kind &&
    parents.has(bone) &&
    !hasAttribute(bone) &&
    draft
      .sources(models[bone].object, 'AnimationCurveNode')
      .every(({ property }) => property?.startsWith('Lcl ')) &&
    areAlike(skeleton[bone].rest, IDENTITY) &&
    staysAtRest(scene, bone);
  const groups = new Set([...kept].filter((bone) => lineage(skeleton, bone).every(isBareGroup)));
  const omitted = new Set([...models.keys()].filter((bone) => !kept.has(bone) || groups.has(bone)));

  models.forEach(({ object, parent, kind }, bone) => {
    if (omitted.has(bone)) {
      const attributes = draft.sources(object, 'NodeAttribute').map(({ source }) => source);
      removeAnimated(draft, object);
      for (const attribute of attributes)
        if (draft.targets(attribute, 'Model').length === 0) removeAnimated(draft, attribute);
      return;
    }
    if (groups.has(parent)) setParent(writing, object, objects.scene);
    // Bones hang from it, so its transform is still needed.
    if (kind === 'mesh' && object.record) draft.rewrite(object, object.record.children(), 'Null');
  });
  for (const object of objects.byId.values()) if (MESH_TYPES.test(object.type)) removeAnimated(draft, object);
  return { ...writing, omitted };
}
