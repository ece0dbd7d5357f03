import { Matrix4, Vector3 } from 'three';
import { canBeBone, splitName, type Skeleton } from '../../../../core/animation/skeleton.js';
import { median, sum, toDegrees } from '../../../../core/math/scalar.js';

/** How a clip's skeleton moves a mesh's. */
export interface Binding {
  /** For each of the mesh's bones, the clip's bone of that name, or -1. */
  readonly bones: readonly number[];
  /** From the axes and unit of a mesh's bone to those of the clip's. */
  readonly toClipBone: Matrix4;
  /** The two are one skeleton, bone for bone. */
  readonly isOwn: boolean;
}

const MIRROR_Y = new Matrix4().makeScale(1, -1, 1);
const SWAP_Y_Z = new Matrix4().set(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1);
/** A bone's axes as Unreal's exporters change them: Y is mirrored in FBX, and Y and Z are swapped in glTF. */
const AXIS_CHANGES = [
  new Matrix4(),
  MIRROR_Y,
  SWAP_Y_Z,
  MIRROR_Y.clone().multiply(SWAP_Y_Z),
  SWAP_Y_Z.clone().multiply(MIRROR_Y),
];
/** Two skeletons are the same if this share of the mesh's joints is matched, and this share of those lie alike. */
const LEAST_SHARE = { matched: 0.5, alike: 0.8 };
/**
 * Bones lie alike if their offsets from their parents point the same way. Their lengths may differ, as they do between
 * two characters on one skeleton.
 */
const TOLERANCE = { degrees: 15, lengthRatio: 1.5 };

/** Undefined where the clip is for another skeleton, whose motion would tear the mesh. */
export function bindSkeletons(mesh: Skeleton, clip: Skeleton): Binding | undefined {
  const isOwn =
    mesh.length === clip.length &&
    mesh.every(
      ({ name, parent, rest }, bone) =>
        name === clip[bone].name &&
        parent === clip[bone].parent &&
        String(rest.translation) === String(clip[bone].rest.translation),
    );
  if (isOwn) return { bones: mesh.map((_, bone) => bone), toClipBone: new Matrix4(), isOwn };

  const byName = new Map(clip.map(({ name }, bone) => [splitName(name).base, bone]));
  const bones = mesh.map(({ name, kind }) =>
    canBeBone({ kind }) ? (byName.get(splitName(name).base) ?? -1) : -1,
  );
  const joints = mesh.flatMap(({ kind }, bone) => (kind === 'joint' ? bone : []));
  if (joints.filter((bone) => bones[bone] >= 0).length < LEAST_SHARE.matched * joints.length)
    return undefined;

  const offsets = mesh
    .flatMap(({ parent, rest }, bone) =>
      bones[bone] >= 0 && clip[bones[bone]].parent === bones[parent]
        ? {
            inMesh: new Vector3(...rest.translation),
            inClip: new Vector3(...clip[bones[bone]].rest.translation),
          }
        : [],
    )
    .filter(({ inMesh, inClip }) => inMesh.length() > 1e-4 && inClip.length() > 1e-4);
  if (offsets.length === 0) return undefined;
  const scale = median(offsets.map(({ inMesh, inClip }) => inClip.length() / inMesh.length()));
  const fits = AXIS_CHANGES.map((axes) => {
    const toClipBone = axes.clone().scale(new Vector3().setScalar(scale));
    const errors = offsets.map(({ inMesh, inClip }) =>
      compareOffsets(inMesh.clone().applyMatrix4(toClipBone), inClip),
    );
    return { toClipBone, errors, total: sum(errors.map((error) => Math.min(error, 2))) };
  });
  const { toClipBone, errors } = fits.reduce((best, fit) => (fit.total < best.total ? fit : best));
  const alike = errors.filter((error) => error < 1).length;
  return alike >= LEAST_SHARE.alike * errors.length ? { bones, toClipBone, isOwn } : undefined;
}

/** How far apart they are, in tolerances. */
function compareOffsets(a: Vector3, b: Vector3): number {
  return Math.hypot(
    toDegrees(a.angleTo(b)) / TOLERANCE.degrees,
    Math.log(a.length() / b.length()) / Math.log(TOLERANCE.lengthRatio),
  );
}
