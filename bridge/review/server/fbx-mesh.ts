import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { listOf } from '../../formats/fbx/document/records.js';
import { eulerToRotation, type Model } from '../../formats/fbx/models.js';
import { findSources, type FbxObject } from '../../formats/fbx/objects.js';
import type { FbxDocument } from '../../formats/fbx/read.js';
import type { SkinnedSurface } from '../shared/messages.js';

/** As many as three.js skins a vertex with. */
const INFLUENCES = 4;
/** Unreal's names for collision shapes. */
const COLLISION = /^(UCX|UBX|UCP|USP)_/;
/** The order in which FBX applies a geometric rotation. */
const XYZ = [2, 1, 0];

/** The nodes whose meshes are drawn: not hidden ones, collision shapes or lower levels of detail. */
export function findMeshNodes({ models }: FbxDocument): number[] {
  return models.flatMap(({ object, parent, properties }, node) => {
    const isLowerDetail =
      models[parent]?.object.subtype === 'LodGroup' &&
      models.findIndex((model) => model.parent === parent) !== node;
    const isDrawn = properties.number('Visibility', 1) > 0 && !COLLISION.test(object.name) && !isLowerDetail;
    return isDrawn && findGeometry(object) ? node : [];
  });
}

/** Each mesh's shape and skin, in the axes of the scene that the reader gives. Materials are not read. */
export function readSurfaces(document: FbxDocument): SkinnedSurface[] {
  const { models, settings } = document;
  const boneOfObject = new Map(models.map(({ object }, bone) => [object, bone]));
  const signs = [...settings.axisSigns, 1];
  return findMeshNodes(document).map((node) => {
    const geometry = findGeometry(models[node].object)!;
    const fields = geometry.record!.children();
    const points = listOf(fields, 'Vertices')?.read() ?? [];
    const toNode = readGeometricTransform(models[node]);
    const positions = new Float32Array(points.length - (points.length % 3));
    for (let at = 0; at < positions.length; at += 3)
      positions.set(
        vec3.multiply(toNode([points[at], points[at + 1], points[at + 2]]), settings.axisSigns),
        at,
      );

    const count = positions.length / 3;
    const [joints, weights] = [new Uint16Array(INFLUENCES * count), new Float32Array(INFLUENCES * count)];
    // Joint 0 is the mesh's own node, which moves a vertex that no cluster has.
    const [bones, inverseBinds] = [[node], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]];
    for (const cluster of findClusters(geometry)) {
      const bone = boneOfObject.get(findSources(cluster, 'Model')[0]);
      // A cluster's Transform is stored from the mesh's node to the bone, so it is the inverse bind matrix.
      const [vertices, shares, meshToBone] = ['Indexes', 'Weights', 'Transform'].map((name) =>
        listOf(cluster.record!.children(), name)?.read(),
      );
      if (bone === undefined || !vertices || !shares || meshToBone?.length !== 16) continue;
      vertices.forEach((vertex, at) => addInfluence(joints, weights, vertex, bones.length, shares[at]));
      bones.push(bone);
      meshToBone.forEach((value, at) => inverseBinds.push(value * signs[at % 4] * signs[at >> 2]));
    }
    const triangles = triangulate(listOf(fields, 'PolygonVertexIndex')?.read() ?? [], count);
    return { positions, triangles, joints, weights, bones, inverseBinds: Float32Array.from(inverseBinds) };
  });
}

/** An animation-only export may keep a mesh that has no polygons. */
function findGeometry(model: FbxObject): FbxObject | undefined {
  return findSources(model, 'Geometry').find(
    ({ subtype, record }) => subtype === 'Mesh' && listOf(record!.children(), 'PolygonVertexIndex')?.length,
  );
}

function findClusters(geometry: FbxObject): FbxObject[] {
  const skin = findSources(geometry, 'Deformer').find(({ subtype }) => subtype === 'Skin');
  return skin ? findSources(skin, 'Deformer') : [];
}

/** It moves a node's own mesh, and not its children. */
function readGeometricTransform({ properties }: Model): (point: Vec3) => Vec3 {
  const translation = properties.vector('GeometricTranslation', vec3.ZERO);
  const rotation = eulerToRotation(XYZ, properties.vector('GeometricRotation', vec3.ZERO));
  const scale = properties.vector('GeometricScaling', vec3.ONE);
  return (point) => vec3.add(translation, quat.rotate(rotation, vec3.multiply(scale, point)));
}

/** Keeps the vertex's strongest influences. */
function addInfluence(
  joints: Uint16Array,
  weights: Float32Array,
  vertex: number,
  joint: number,
  weight: number,
): void {
  let weakest = INFLUENCES * vertex;
  for (let slot = weakest + 1; slot < INFLUENCES * (vertex + 1); slot++)
    if (weights[slot] < weights[weakest]) weakest = slot;
  if (weight > weights[weakest]) [joints[weakest], weights[weakest]] = [joint, weight];
}

/** FBX marks a polygon's last corner by its complement. Each polygon becomes a fan. */
function triangulate(corners: Iterable<number>, vertexCount: number): Uint32Array {
  const triangles: number[] = [];
  let polygon: number[] = [];
  for (const corner of corners) {
    const vertex = corner < 0 ? ~corner : corner;
    if (vertex < vertexCount) polygon.push(vertex);
    if (corner >= 0) continue;
    for (let at = 2; at < polygon.length; at++) triangles.push(polygon[0], polygon[at - 1], polygon[at]);
    polygon = [];
  }
  return Uint32Array.from(triangles);
}
