import {
  Box3,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  SkinnedMesh,
  Texture,
  Vector3,
  type Material,
  type Matrix4,
  type Object3D,
} from 'three';
import { transformAt } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import type { Skeleton } from '../../../../core/animation/skeleton.js';
import type { Rig } from '../../../../core/animation/take.js';
import type { Transform } from '../../../../core/math/transform.js';
import type { Model } from '../../shared/messages.js';
import { bindSkeletons, type Binding } from './binding.js';
import { loadGltf } from './load-gltf.js';
import { loadSurfaces } from './load-surfaces.js';

const CLAY = new Color('#b9bec7');

/** A file's meshes. The core's own playback poses them, so that they show exactly what the tools measure. */
export class CharacterMesh {
  readonly group = new Group();
  private readonly materials = new Map<Mesh, { own: Material | Material[]; clay: Material }>();
  private readonly bindings = new WeakMap<Skeleton, Binding | undefined>();

  /** @param objects The three.js object of each of the rig's bones. */
  private constructor(
    private readonly rig: Rig,
    private readonly objects: readonly Object3D[],
  ) {
    // Each object is given its matrix in component space, so the hierarchy is flattened.
    for (const object of objects) object.matrixAutoUpdate = false;
    this.group.add(...objects);
    this.group.traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const flatShading = !object.geometry.hasAttribute('normal');
      const clay = new MeshStandardMaterial({ color: CLAY, roughness: 0.62, side: DoubleSide, flatShading });
      this.materials.set(object, { own: object.material as Material, clay });
      object.castShadow = true;
      // A skinned mesh's bounds are those of its bind pose.
      object.frustumCulled = false;
    });
  }

  static async load(mesh: NonNullable<Model['mesh']>): Promise<CharacterMesh> {
    const { rig } = mesh;
    return new CharacterMesh(
      rig,
      mesh.format === 'gltf' ? await loadGltf(mesh) : loadSurfaces(mesh.surfaces, rig.skeleton.length),
    );
  }

  /** Whether a clip on this skeleton can move the mesh. */
  fits(skeleton: Skeleton): boolean {
    return this.bind(skeleton) !== undefined;
  }

  pose(pose: Playback): void {
    const { bones, toClipBone, isOwn } = this.bind(pose.rig.skeleton)!;
    this.rig.skeleton.forEach(({ parent, rest }, bone) => {
      const { matrix } = this.objects[bone];
      // Local transforms are chained wherever possible, since that keeps any shear.
      if (!isOwn && bones[bone] >= 0)
        compose(matrix, transformAt(pose.component(bones[bone]), 0)).multiply(toClipBone);
      else
        compose(matrix, isOwn ? transformAt(pose.local(bone), 0) : rest).premultiply(
          this.objects[parent]?.matrix ?? toClipBone,
        );
      this.objects[bone].matrixWorldNeedsUpdate = true;
    });
  }

  shade(asClay: boolean): void {
    for (const [mesh, { own, clay }] of this.materials) mesh.material = asClay ? clay : own;
  }

  /** In component space. It takes the mesh out of any scene that it is in. */
  measureBounds(pose: Playback): Box3 {
    this.pose(pose);
    this.group.removeFromParent().updateMatrixWorld(true);
    return new Box3().setFromObject(this.group, true);
  }

  dispose(): void {
    for (const [mesh, { own, clay }] of this.materials) {
      const materials = [own, clay].flat();
      const textures = materials.flatMap(Object.values).filter((value) => value instanceof Texture);
      for (const held of [mesh.geometry, ...materials, ...textures]) held.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    }
  }

  private bind(skeleton: Skeleton): Binding | undefined {
    if (!this.bindings.has(skeleton)) this.bindings.set(skeleton, bindSkeletons(this.rig.skeleton, skeleton));
    return this.bindings.get(skeleton);
  }
}

function compose(matrix: Matrix4, { translation, rotation, scale }: Transform): Matrix4 {
  return matrix.compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));
}
