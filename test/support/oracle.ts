// three.js as an independent evaluator, and the Khronos validator. Nothing here uses TakeForge's own code.
import validator from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Matrix3, Matrix4, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { readGltfFile } from './gltf-file.js';

/** Loads a glTF's nodes and clips. `clip(name or index).pose(time)(node name or index)` gives a world transform. */
export async function loadOracle(path) {
  const { json, buffers } = readGltfFile(path);
  const names = json.nodes.map((node) => node.name);
  const nodes = json.nodes.map((node, index) => ({
    ...node,
    name: `n${index}`,
    mesh: undefined,
    skin: undefined,
  }));
  const animations = (json.animations ?? []).map((clip) => ({
    ...clip,
    channels: clip.channels.filter(({ target }) => target.path !== 'weights'),
  }));
  const bare = {
    ...json,
    nodes,
    animations,
    meshes: [],
    skins: [],
    extensionsUsed: json.extensionsUsed?.filter((name) => /meshopt/.test(name)),
    extensionsRequired: [],
  };
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    parser.loadBuffer = async (index) => new Uint8Array(buffers[index]).buffer;
    return { name: 'buffers' };
  });
  const gltf = await loader.parseAsync(JSON.stringify(bare), '');
  const objects = await gltf.parser.getDependencies('node');
  const rest = objects.map((object) => [
    object.position.clone(),
    object.quaternion.clone(),
    object.scale.clone(),
  ]);
  const indexOf = (node) => (typeof node === 'number' ? node : names.indexOf(node));

  const poseWith = (players, time) => {
    objects.forEach((object, index) =>
      ['position', 'quaternion', 'scale'].forEach((field, i) => object[field].copy(rest[index][i])),
    );
    for (const { object, field, interpolant } of players) object[field].fromArray(interpolant.evaluate(time));
    for (const object of objects) object.quaternion.normalize();
    for (const scene of gltf.scenes) scene.updateMatrixWorld(true);
    const matrices = objects.map((object) => object.matrixWorld.clone());
    return (node) => {
      const matrix = matrices[indexOf(node)];
      if (!matrix) throw new Error(`${path} has no node ${node}`);
      const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
      matrix.decompose(position, rotation, scale);
      return { position, rotation: unsheared(matrix) ?? rotation.normalize(), scale, matrix };
    };
  };
  const clips = gltf.animations.map((clip) => {
    const players = clip.tracks.map((track: any) => {
      const [name, field] = track.name.split('.');
      return {
        object: objects[Number(name.slice(1))],
        field,
        interpolant: track.createInterpolant(new Float64Array(track.getValueSize())),
      };
    });
    const timesOf = (tracks) =>
      [...new Set<number>(tracks.flatMap((track) => [...track.times]))].sort((a, b) => a - b);
    return {
      name: clip.name,
      /** Every key time of the clip, or of one node. */
      times: (node?) =>
        timesOf(
          clip.tracks.filter((track) => node === undefined || track.name.startsWith(`n${indexOf(node)}.`)),
        ),
      pose: (time) => poseWith(players, time),
    };
  });
  return {
    names,
    clips,
    clip: (which) => (typeof which === 'number' ? clips[which] : clips.find((clip) => clip.name === which)),
    rest: poseWith([], 0),
  };
}

/** `decompose` assumes square axes. For a sheared matrix, this is the rotation of its polar decomposition. */
function unsheared(matrix) {
  const [x, y, z] = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column).normalize());
  const skew = Math.abs(x.dot(y)) + Math.abs(y.dot(z)) + Math.abs(z.dot(x));
  if (skew < 1e-5 || matrix.determinant() <= 0) return undefined;
  const polar = new Matrix3().setFromMatrix4(matrix);
  for (let round = 0; round < 30; round++) {
    const { elements } = polar.clone().invert().transpose();
    polar.fromArray(polar.elements.map((value, i) => (value + elements[i]) / 2));
  }
  return new Quaternion().setFromRotationMatrix(new Matrix4().setFromMatrix3(polar));
}

/** Precise for tiny angles, unlike three's `angleTo`. */
export function degreesBetween(a, b) {
  const { x, y, z, w } = a.clone().invert().multiply(b);
  return (360 / Math.PI) * Math.atan2(Math.hypot(x, y, z), Math.abs(w));
}

/** The Khronos validator's errors, as `CODE pointer`. */
export async function validatorErrors(path) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
  });
  return report.issues.messages
    .filter((issue) => issue.severity === 0)
    .map((issue) => `${issue.code} ${issue.pointer}`);
}
