import {
  Box3,
  Color,
  Group,
  Mesh,
  MeshStandardMaterial,
  SkinnedMesh,
  Texture,
  DoubleSide,
  type Material,
  type Object3D,
} from 'three';
import { OFFSET } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import type { Model } from '../../shared/messages.js';
import { loadNodes } from './load-nodes.js';

const CLAY = new Color('#b9bec7');

/** A file's meshes, posed by the core's own playback so that they show just what the tools measure. */
export class Figure {
  readonly group = new Group();
  private readonly meshes = new Map<Mesh, { own: Material; clay: Material }>();

  private constructor(private readonly bones: readonly Object3D[]) {
    for (const bone of bones) if (!bone.parent) this.group.add(bone);
    this.group.traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const flatShading = !object.geometry.hasAttribute('normal');
      const clay = new MeshStandardMaterial({ color: CLAY, roughness: 0.62, side: DoubleSide, flatShading });
      this.meshes.set(object, { own: object.material as Material, clay });
      object.castShadow = true;
      // A skinned mesh's bounds are those of its bind pose.
      object.frustumCulled = false;
    });
  }

  static async load(gltf: NonNullable<Model['gltf']>): Promise<Figure> {
    return new Figure(await loadNodes(gltf));
  }

  pose(pose: Playback): void {
    this.bones.forEach(({ position, quaternion, scale }, bone) => {
      const local = pose.local(bone);
      position.fromArray(local, OFFSET.translation);
      quaternion.fromArray(local, OFFSET.rotation);
      scale.fromArray(local, OFFSET.scale);
    });
  }

  shade(asClay: boolean): void {
    for (const [mesh, { own, clay }] of this.meshes) mesh.material = asClay ? clay : own;
  }

  /** Of the pose that it is in, in component space. Call it before the group is put in a scene. */
  bounds(): Box3 {
    this.group.updateMatrixWorld(true);
    return new Box3().setFromObject(this.group, true);
  }

  dispose(): void {
    for (const [mesh, { own, clay }] of this.meshes) {
      const textures = Object.values(own).filter((value): value is Texture => value instanceof Texture);
      for (const held of [mesh.geometry, own, clay, ...textures]) held.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
    }
  }
}
