import {
  Color,
  Group,
  InstancedMesh,
  LatheGeometry,
  Matrix4,
  MeshStandardMaterial,
  SphereGeometry,
  Vector2,
  type BufferGeometry,
  type Vector3,
} from 'three';
import { rotationAt } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import * as quat from '../../../../core/math/quat.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { findLeg } from '../analysis/rig-info.js';
import type { DrawnTake } from '../app/state.js';
import { themeColour } from './colours.js';
import type { Placement } from './placement.js';
import type { Strokes } from './strokes.js';

const SPIKE = new LatheGeometry([new Vector2(0, 0), new Vector2(1, 0.16), new Vector2(0.22, 1)], 4);
const BALL = new SphereGeometry(1, 18, 12);
/** In leg lengths. Most rigs end at the base of the skull, and would look beheaded. */
const HEAD_RADIUS = 0.105;
const IVORY = new Color('#c9ced8');
const MATERIALS = {
  spike: new MeshStandardMaterial({ roughness: 0.55, flatShading: true }),
  ball: new MeshStandardMaterial({ roughness: 0.45 }),
};

/** A skeleton, drawn as a spike from each joint to its children. The legs have their sides' colours. */
export class Bones {
  readonly group = new Group();
  private readonly links: readonly number[];
  private readonly spikes: InstancedMesh;
  private readonly balls: InstancedMesh;

  constructor(
    private readonly drawn: DrawnTake,
    private readonly placement: Placement,
  ) {
    const bones = drawn.rig.drawnBones;
    const { skeleton } = drawn.take;
    const isDrawn = new Set(bones);
    this.links = bones.filter((bone) => isDrawn.has(skeleton[bone].parent));
    this.spikes = this.instances(
      SPIKE,
      MATERIALS.spike,
      this.links.map((bone) => skeleton[bone].parent),
    );
    this.balls = this.instances(BALL, MATERIALS.ball, bones);
  }

  pose(pose: Playback): void {
    const { placement, drawn } = this;
    const { size } = placement;
    const matrix = new Matrix4();
    const radii = new Map<number, number>();
    this.links.forEach((bone, instance) => {
      const { parent } = drawn.take.skeleton[bone];
      const from = placement.jointIn(pose, parent);
      const along = placement.jointIn(pose, bone).sub(from);
      const width = Math.min(0.17 * along.length(), 0.052 * size);
      const [x, z] = this.across(pose, parent, along);
      this.spikes.setMatrixAt(
        instance,
        matrix.makeBasis(x.setLength(width), along, z.setLength(width)).setPosition(from),
      );
      for (const end of [parent, bone]) radii.set(end, Math.max(radii.get(end) ?? 0, 0.5 * width));
    });
    drawn.rig.drawnBones.forEach((bone, instance) => {
      const isHead = bone === drawn.rig.body?.head;
      const radius = isHead ? HEAD_RADIUS * size : (radii.get(bone) ?? 0.02 * size);
      const centre = placement.jointIn(pose, bone);
      if (isHead) centre.addScaledVector(this.upAxis(pose, bone), 0.8 * radius);
      this.balls.setMatrixAt(instance, matrix.makeScale(radius, radius, radius).setPosition(centre));
    });
    this.spikes.instanceMatrix.needsUpdate = this.balls.instanceMatrix.needsUpdate = true;
  }

  /** As lines, to be seen through a mesh. */
  trace(strokes: Strokes, pose: Playback): void {
    for (const bone of this.links) {
      const { parent } = this.drawn.take.skeleton[bone];
      strokes.line(
        this.placement.jointIn(pose, parent),
        this.placement.jointIn(pose, bone),
        themeColour('accent'),
      );
    }
  }

  dispose(): void {
    this.spikes.dispose();
    this.balls.dispose();
  }

  /** The direction that was up in the reference pose, rotated with the bone. */
  private upAxis(pose: Playback, bone: number): Vector3 {
    const { referencePose, up } = this.drawn.rig.body!;
    const rotation = quat.multiply(
      rotationAt(pose.component(bone), 0),
      quat.invert(referencePose[bone].rotation),
    );
    return this.placement.direction(quat.rotate(rotation, up)).normalize();
  }

  /** Two directions across a spike. They rotate with the bone, so that its twist shows. */
  private across(pose: Playback, bone: number, along: Vector3): [Vector3, Vector3] {
    const rotation = rotationAt(pose.component(bone), 0);
    const [first, second] = [vec3.X, vec3.Z].map((axis) =>
      this.placement.direction(quat.rotate(rotation, axis)).cross(along),
    );
    const z = first.lengthSq() > 0.3 * second.lengthSq() ? first : second;
    return [along.clone().cross(z), z];
  }

  private instances(
    geometry: BufferGeometry,
    material: MeshStandardMaterial,
    bones: readonly number[],
  ): InstancedMesh {
    const { take, rig } = this.drawn;
    const mesh = new InstancedMesh(geometry, material, bones.length);
    bones.forEach((bone, instance) => {
      const side = findLeg(take.skeleton, rig.body, bone);
      mesh.setColorAt(instance, side ? themeColour(side).clone().lerp(IVORY, 0.25) : IVORY);
    });
    mesh.castShadow = true;
    mesh.frustumCulled = false;
    this.group.add(mesh);
    return mesh;
  }
}
