import { restPose } from '../../../../core/animation/playback.js';
import { findBones, isWithin, type Skeleton } from '../../../../core/animation/skeleton.js';
import type { Scene, Space } from '../../../../core/animation/take.js';
import type { Change } from '../../../../core/animation/transaction.js';
import * as quat from '../../../../core/math/quat.js';
import { compose, relative } from '../../../../core/math/transform.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import type { Encoded } from '../../format.js';
import { AxisChange } from '../axis-change.js';
import { block, int, leaf, long } from '../document/edits.js';
import { createBinary } from '../document/write-binary.js';
import { readFbx } from '../read.js';
import { toTimeMode } from '../settings.js';
import { patchFbx } from './patch.js';
import { flattenTopGroups } from './top-groups.js';
import { doubleProperty, enumProperty, intProperty, propertyBlock } from './properties.js';

const VERSION = 7400;
/** The FBX SDK checks these three against each other. Open exporters all use this set, and it never varies. */
const IDENTITY_CHECK = {
  creationTime: '1970-01-01 10:00:00:000',
  fileId: Buffer.from('28b32aebb624ccc2bfc8b02aa92bfcf1', 'hex'),
  footerId: Buffer.from('fabcab09d0c8d466b176fb831cf7267e', 'hex'),
};
/** The right-handed axes for each up axis, as index and sign. Z up is as Unreal exports, and Y up as Maya does. */
const AXES: Record<Space['up'], Record<'Up' | 'Front' | 'Coord', readonly [axis: number, sign: number]>> = {
  x: { Up: [0, 1], Front: [1, 1], Coord: [2, 1] },
  y: { Up: [1, 1], Front: [2, 1], Coord: [0, 1] },
  z: { Up: [2, 1], Front: [1, -1], Coord: [0, 1] },
};

/**
 * A binary FBX of the scene's skeleton, clips and curves, in centimetres and with the scene's own up axis.
 * A left-handed scene has its front axis reversed, which is what Unreal's exporter does with Y.
 */
export function createFbx(scene: Scene): Encoded {
  const { up, handedness, cmPerUnit, scaling } = scene.space;
  const [front] = AXES[up].Front;
  const sign = (axis: number): number => (handedness === 'left' && axis === front ? -1 : 1);
  const signs: Vec3 = [sign(0), sign(1), sign(2)];
  const axes = new AxisChange(signs, cmPerUnit);
  const { skeleton, clips } = flattenTopGroups({ ...scene, skeleton: prepareSkeleton(scene) });
  const changes: Change[] = [
    { kind: 'add-bones', bones: skeleton.map((bone) => axes.convertBone(bone)) },
    ...clips.map((clip): Change => ({ kind: 'add-clip', clip: axes.convertClip(clip) })),
  ];
  return patchFbx(readFbx(createEmptyFile(up)), changes, { mesh: false, inheritance: scaling });
}

/** Where a file marks no joints, `root` and the plain nodes below it are taken for bones, or with no `root` all are. */
function prepareSkeleton(scene: Scene): Skeleton {
  const { skeleton } = scene;
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const roots = findBones(skeleton, 'root');
  const isBone = (bone: number): boolean =>
    !hasJoints && (roots.length === 0 || roots.some((root) => isWithin(skeleton, bone, root)));
  const keepsBind = !isBoundAtRest(scene);
  return skeleton.map((bone, index) => ({
    ...bone,
    kind: bone.kind ?? (isBone(index) ? 'joint' : undefined),
    bind: keepsBind ? bone.bind : undefined,
  }));
}

/** A bind pose may be in a mesh's own space. If it is the rest pose in that space, the rest pose stands for it. */
function isBoundAtRest(scene: Scene): boolean {
  const rest = restPose(scene);
  const bound = scene.skeleton.flatMap(({ bind }, bone) => (bind ? { bind, rest: rest[bone] } : []));
  return bound.every((bone) => {
    const inScene = compose(bound[0].rest, relative(bound[0].bind, bone.bind));
    const cm = vec3.distance(inScene.translation, bone.rest.translation) * scene.space.cmPerUnit;
    return cm < 0.01 && quat.angle(inScene.rotation, bone.rest.rotation) < 1e-3;
  });
}

function createEmptyFile(up: Space['up']): Buffer {
  const creator = leaf('Creator', 'TakeForge');
  const stamp = {
    Version: 1000,
    Year: 1970,
    Month: 1,
    Day: 1,
    Hour: 10,
    Minute: 0,
    Second: 0,
    Millisecond: 0,
  };
  const settings = [
    ...Object.entries(AXES[up]).flatMap(([name, [axis, sign]]) => [
      intProperty(`${name}Axis`, axis),
      intProperty(`${name}AxisSign`, sign),
    ]),
    intProperty('OriginalUpAxis', AXES[up].Up[0]),
    intProperty('OriginalUpAxisSign', 1),
    doubleProperty('UnitScaleFactor', 1),
    doubleProperty('OriginalUnitScaleFactor', 1),
    enumProperty('TimeMode', toTimeMode(30)),
  ];
  const one = leaf('Count', int(1));
  const records = [
    block('FBXHeaderExtension', [
      leaf('FBXHeaderVersion', int(1003)),
      leaf('FBXVersion', int(VERSION)),
      leaf('EncryptionType', int(0)),
      block(
        'CreationTimeStamp',
        Object.entries(stamp).map(([name, value]) => leaf(name, int(value))),
      ),
      creator,
    ]),
    leaf('FileId', { type: 'R', value: IDENTITY_CHECK.fileId }),
    leaf('CreationTime', IDENTITY_CHECK.creationTime),
    creator,
    block('GlobalSettings', [leaf('Version', int(1000)), propertyBlock(settings)]),
    block('Documents', [
      one,
      block('Document', [propertyBlock([]), leaf('RootNode', long(0))], long(1), 'Scene', 'Scene'),
    ]),
    block('References', []),
    block('Definitions', [leaf('Version', int(100)), one, block('ObjectType', [one], 'GlobalSettings')]),
    block('Objects', []),
    block('Connections', []),
    block('Takes', [leaf('Current', '')]),
  ];
  return createBinary(VERSION, records, IDENTITY_CHECK.footerId);
}
