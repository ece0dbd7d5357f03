import { CHANNELS } from '../../../core/animation/clip.js';
import { findSources } from './objects.js';
import type { FbxTake, Reading } from './takes.js';

/** What the file holds besides its nodes, clips and float curves. */
export function listOtherContent({ objects, models }: Reading, takes: readonly FbxTake[]): string[] {
  const read = new Set(
    takes.flatMap(({ transforms, attributes }) =>
      [
        ...[...transforms.values()].flatMap((drivers) => CHANNELS.flatMap((channel) => drivers[channel])),
        ...[...attributes.values()].flatMap(({ drivers }) => drivers),
      ].map(({ node }) => node),
    ),
  );
  const unread = objects
    .ofType('AnimationCurveNode')
    .filter((node) => !read.has(node) && findSources(node, 'AnimationCurve').length > 0)
    .flatMap(({ targets }) => targets.find(({ property }) => property !== undefined)?.target.type ?? [])
    // A layer's weight has been applied.
    .filter((type) => type !== 'AnimationLayer');
  const countModels = (subtype: string): number =>
    models.filter(({ object }) => object.subtype === subtype).length;
  const counts: [count: number, one: string, many: string][] = [
    [countModels('Mesh'), 'mesh', 'meshes'],
    [objects.ofType('Material').length, 'material', 'materials'],
    [objects.ofType('Texture').length, 'texture', 'textures'],
    [objects.ofType('Deformer', 'BlendShapeChannel').length, 'blend shape', 'blend shapes'],
    [countModels('Camera'), 'camera', 'cameras'],
    [countModels('Light'), 'light', 'lights'],
    [objects.ofType('Constraint').length, 'constraint', 'constraints'],
    [unread.filter((type) => type === 'Deformer').length, 'blend shape curve', 'blend shape curves'],
    [
      unread.filter((type) => type !== 'Deformer').length,
      'other animated property',
      'other animated properties',
    ],
  ];
  return counts.flatMap(([count, one, many]) => (count > 0 ? `${count} ${count === 1 ? one : many}` : []));
}
