import { Document, NodeIO } from '@gltf-transform/core';
import * as affine from '../../core/math/affine.js';
import * as quat from '../../core/math/quat.js';
import { IDENTITY } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import { addAccessor, addClip, addSkeleton } from './document.js';
import { boneNamed, FIGURE, LIMBS, standingPosition } from './figure.js';
import { runCycle, type RunOptions } from './run-cycle.js';

const [RINGS, SEGMENTS] = [10, 14];

/** A .glb of a skinned figure that runs with its IK bones parked: the fault that Sync IK Bones repairs. */
export function runnerGlb(options?: RunOptions): Promise<Uint8Array> {
  const document = new Document();
  const scene = document.createScene();
  const nodes = addSkeleton(document, scene, FIGURE);
  const inverseBinds = FIGURE.flatMap(({ name }) =>
    affine.toMatrix(
      affine.fromTransform({ ...IDENTITY, translation: vec3.scale(standingPosition(name), -1) }),
    ),
  );
  const skin = document
    .createSkin()
    .setInverseBindMatrices(addAccessor(document, 'MAT4', Float32Array.from(inverseBinds)));
  for (const node of nodes) skin.addJoint(node);

  const { positions, normals, joints, weights, indices } = flesh();
  const surface = document
    .createPrimitive()
    .setAttribute('POSITION', addAccessor(document, 'VEC3', Float32Array.from(positions)))
    .setAttribute('NORMAL', addAccessor(document, 'VEC3', Float32Array.from(normals)))
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', Uint8Array.from(joints)))
    .setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', Float32Array.from(weights)))
    .setIndices(addAccessor(document, 'SCALAR', Uint16Array.from(indices)))
    .setMaterial(
      document
        .createMaterial('Clay')
        .setBaseColorFactor([0.6, 0.62, 0.66, 1])
        .setMetallicFactor(0)
        .setRoughnessFactor(0.6),
    );
  const body = document
    .createNode('Runner')
    .setMesh(document.createMesh().addPrimitive(surface))
    .setSkin(skin);
  document.getRoot().setDefaultScene(scene.addChild(body));

  addClip(document, nodes, runCycle(options));
  return new NodeIO().writeBinary(document);
}

/** Each limb is a sphere whose two halves have been pulled apart to its ends. */
function flesh(): Record<'positions' | 'normals' | 'joints' | 'weights' | 'indices', number[]> {
  const mesh: ReturnType<typeof flesh> = { positions: [], normals: [], joints: [], weights: [], indices: [] };
  for (const [bone, from, fromRadius, to, toRadius] of LIMBS) {
    const along = quat.swing(vec3.Y, vec3.subtract(to, from));
    const first = mesh.positions.length / 3;
    const vertex = (ring: number, segment: number): number => first + ring * SEGMENTS + (segment % SEGMENTS);
    for (let ring = 0; ring < RINGS; ring++) {
      const isFarHalf = ring >= RINGS / 2;
      const polar = (Math.PI * (isFarHalf ? ring - 1 : ring)) / (RINGS - 2);
      for (let segment = 0; segment < SEGMENTS; segment++) {
        const around = (2 * Math.PI * segment) / SEGMENTS;
        const normal = quat.rotate(along, [
          Math.sin(polar) * Math.cos(around),
          -Math.cos(polar),
          Math.sin(polar) * Math.sin(around),
        ]);
        mesh.positions.push(
          ...vec3.addScaled(isFarHalf ? to : from, normal, isFarHalf ? toRadius : fromRadius),
        );
        mesh.normals.push(...normal);
        mesh.joints.push(boneNamed(bone), 0, 0, 0);
        mesh.weights.push(1, 0, 0, 0);
        if (ring === 0) continue;
        const [a, b, c, d] = [
          vertex(ring - 1, segment),
          vertex(ring, segment),
          vertex(ring, segment + 1),
          vertex(ring - 1, segment + 1),
        ];
        mesh.indices.push(a, b, c, a, c, d);
      }
    }
  }
  return mesh;
}
