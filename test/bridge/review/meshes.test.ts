import { readFileSync } from 'node:fs';
import { Matrix4, SkinnedMesh, Vector3 } from 'three';
import { FIGURE } from '../../../bridge/demo/figure.js';
import { readFbx } from '../../../bridge/formats/fbx/read.js';
import { bindSkeletons } from '../../../bridge/review/page/mesh/binding.js';
import { CharacterMesh } from '../../../bridge/review/page/mesh/character-mesh.js';
import { readSurfaces } from '../../../bridge/review/server/fbx-mesh.js';
import { Playback } from '../../../core/animation/playback.js';
import * as vec3 from '../../../core/math/vec3.js';
import { describeWithData, sharedData } from '../../support/shared.js';
import { FbxBuilder, list } from '../formats/fbx/builder.js';

const HALF = Math.SQRT1_2;

/** A quad on a two-bone arm along X: two corners on the upper bone, one on the lower, and one on both. */
function armFile() {
  const fbx = new FbxBuilder();
  const shoulder = fbx.model('shoulder', 0n, { 'Lcl Translation': [0, 100, 0] });
  const elbow = fbx.model('elbow', shoulder, { 'Lcl Translation': [20, 10, 0] });
  const addMesh = (name, parent = 0n, values = {}) =>
    fbx.connect(
      fbx.object('Geometry', '', 'Mesh', {}, [
        ['Vertices', [list('d', [0, 0, 0, 0, 0, 5, 30, 10, 5, 30, 10, 0])]],
        ['PolygonVertexIndex', [list('i', [0, 1, 2, ~3])]],
      ]),
      fbx.model(name, parent, values, 'Mesh'),
    );
  const skin = fbx.connect(
    fbx.object('Deformer', '', 'Skin'),
    addMesh('sleeve', 0n, { GeometricTranslation: [0, 100, 0] }),
  );
  for (const [joint, [x, y], vertices, weights] of [
    [shoulder, [0, 100], [0, 1, 3], [1, 1, 0.25]],
    [elbow, [20, 110], [2, 3], [1, 0.25]],
  ] as any) {
    const cluster = fbx.object('Deformer', '', 'Cluster', {}, [
      ['Indexes', [list('i', vertices)]],
      ['Weights', [list('d', weights)]],
      ['Transform', [list('d', new Matrix4().makeTranslation(-x, -y, 0).elements)]],
    ]);
    fbx.connect(joint, fbx.connect(cluster, skin));
  }
  addMesh('badge', elbow);
  addMesh('UCX_sleeve');
  addMesh('proxy', 0n, { Visibility: 0 });
  fbx.connect(fbx.object('Geometry', '', 'Mesh'), fbx.model('stripped', 0n, {}, 'Mesh'));
  return readFbx(fbx.binary());
}

const load = ({ space, skeleton, document }) =>
  CharacterMesh.load({ format: 'plain', rig: { space, skeleton }, surfaces: readSurfaces(document) });

/** By mesh, where three.js skins each vertex to. */
function skin(mesh, pose) {
  mesh.pose(pose);
  mesh.group.updateMatrixWorld(true);
  const meshes = [];
  mesh.group.traverse((object) => object instanceof SkinnedMesh && meshes.push(object));
  return meshes.map((each) =>
    Array.from({ length: each.geometry.attributes.position.count }, (_, vertex) =>
      each.getVertexPosition(vertex, new Vector3()).applyMatrix4(each.matrixWorld),
    ),
  );
}

function bent(rig, rotation) {
  const bone = rig.skeleton.findIndex(({ name }) => name.endsWith('elbow'));
  const track: any = { bone, channel: 'rotation', interpolation: 'linear', times: [0], values: rotation };
  return Playback.of({ ...rig, clip: { tracks: [track] } }, Float64Array.of(0));
}

const rounded = (meshes, scale = new Vector3(1, 1, 1)) =>
  meshes.map((points) =>
    points.map((point) =>
      point
        .multiply(scale)
        .toArray()
        .map((value) => Math.round(100 * value) / 100 + 0),
    ),
  );

/** With the elbow bent a quarter turn about Z. */
const BENT_ARM = [
  [
    [0, 100, 0],
    [0, 100, 5],
    [20, 120, 5],
    [25, 115, 0],
  ],
  [
    [20, 110, 0],
    [20, 110, 5],
    [10, 140, 5],
    [10, 140, 0],
  ],
];

test("an FBX's skinned and rigid meshes follow its bones, and hidden, empty and collision meshes are left out", async () => {
  const arm = armFile();
  expect(rounded(skin(await load(arm), bent(arm, [0, 0, HALF, HALF])))).toEqual(
    expect.arrayContaining(BENT_ARM),
  );
  expect(readSurfaces(arm.document).map(({ triangles }) => [...triangles])).toEqual(
    Array(2).fill([0, 1, 2, 0, 2, 3]),
  );
});

test('a clip on the same skeleton moves a borrowed mesh, though it is mirrored, in metres and has a namespace', async () => {
  const arm = armFile();
  const joints = (place) =>
    arm.skeleton
      .filter(({ kind }) => kind === 'joint')
      .map(({ name, parent, rest }) => ({
        name: `rig:${name}`,
        parent,
        rest: { ...rest, translation: place(rest.translation) },
      }));
  const mirrored = { space: arm.space, skeleton: joints(([x, y, z]) => [x / 100, -y / 100, z / 100]) };
  const mesh = await load(arm);
  const points = skin(mesh, bent(mirrored, [0, 0, -HALF, HALF]));
  expect(rounded(points, new Vector3(100, -100, 100))).toEqual(expect.arrayContaining(BENT_ARM));
  expect(mesh.fits(joints(([x, y, z]) => [-x, z, y]))).toBe(false);
});

test('a mesh fits a clip that was made for another build on its skeleton', () => {
  const stretched = FIGURE.map((bone, at) => ({
    ...bone,
    rest: { ...bone.rest, translation: vec3.scale(bone.rest.translation, at % 2 ? 1.2 : 0.85) },
  }));
  expect(bindSkeletons(FIGURE, stretched).bones).toEqual(FIGURE.map((_, bone) => bone));
});

describeWithData('on real files', () => {
  test("a Maya character's skin is where three.js's own FBX loader has it", async () => {
    const bytes = readFileSync(sharedData('mocap/fbx/maya_game_sausage_7500_binary_combined.fbx'));
    const { FBXLoader } = await import('three/addons/loaders/FBXLoader.js');
    Object.assign(globalThis, { window: {} });
    const scene = new FBXLoader().parse(new Uint8Array(bytes).buffer, '');
    const theirs = skin({ pose() {}, group: scene }, undefined).flat();
    const file = readFbx(bytes);
    const ours = skin(await load(file), Playback.atRest(file)).flat();
    expect(ours.length).toBeGreaterThan(20);
    for (const point of ours)
      expect(Math.min(...theirs.map((other) => other.distanceTo(point)))).toBeLessThan(0.01);
  });
});
