import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Matrix4,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
  type Object3D,
} from 'three';
import type { SkinnedSurface } from '../../shared/messages.js';

/** Surfaces have no colours of their own. Without clay, these tell them apart. */
const TINTS = ['#b9bec7', '#8fa9c4', '#c4ab8f', '#9dbb9f'];

/** The three.js object of each bone, with the meshes that hang from it. */
export function loadSurfaces(surfaces: readonly SkinnedSurface[], boneCount: number): Object3D[] {
  const objects = Array.from({ length: boneCount }, () => new Bone());
  surfaces.forEach(({ positions, triangles, joints, weights, bones, inverseBinds }, at) => {
    const geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(triangles, 1))
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('skinIndex', new BufferAttribute(joints, 4))
      .setAttribute('skinWeight', new BufferAttribute(weights, 4));
    geometry.computeVertexNormals();
    const mesh = new SkinnedMesh(
      geometry,
      new MeshStandardMaterial({ color: TINTS[at % TINTS.length], roughness: 0.7, side: DoubleSide }),
    );
    // This also gives a vertex with no weight to joint 0.
    mesh.normalizeSkinWeights();
    const inverses = bones.map((_, joint) => new Matrix4().fromArray(inverseBinds, 16 * joint));
    mesh.bind(
      new Skeleton(
        bones.map((bone) => objects[bone]),
        inverses,
      ),
      new Matrix4(),
    );
    objects[bones[0]].add(mesh);
  });
  return objects;
}
