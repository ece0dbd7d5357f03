import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Matrix4 } from 'three';
import { addIkBones } from '../../../../core/tools/add-ik-bones/add-ik-bones.js';
import { scratchFolder } from '../../../support/cli.js';
import { track } from '../../../support/clips.js';
import { editGlb, readGltfFile } from '../../../support/gltf-file.js';
import { near } from '../../../support/matchers.js';
import { loadOracle } from '../../../support/oracle.js';
import { writeRunner } from '../../../support/rigs.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { buildFace, numbersAt, open, patch } from './files.js';

const NEW_CLIP = {
  kind: 'add-clip',
  clip: { name: 'New', tracks: [track(0, 'translation', [0, 1], [0, 0, 0, 3, 0, 0])] },
};
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const bindPose = async (path) =>
  (await open(path)).skeleton.map(({ name, parent, kind, skin, bind }) => ({
    name,
    parent,
    kind,
    skin,
    bind,
  }));

describe('leaving things out', () => {
  const textured = (name) => {
    const path = buildFace(name, (json) =>
      Object.assign(json, { images: [{ uri: 'skin.png' }], textures: [{ source: 0 }] }),
    );
    writeFileSync(join(dirname(path), 'skin.png'), PNG);
    return path;
  };
  const [MESH, SKIN, BONE_KEYS, OTHER_KEYS, NEW_KEYS] = [168, 128, 32, 84, 32];

  describe.each(['face.glb', 'face.gltf'])('of %s', (name) => {
    test.each([
      [{ mesh: false }, SKIN + BONE_KEYS + NEW_KEYS, ['Talk', 'New'], []],
      [{ ownClips: false }, MESH + SKIN + NEW_KEYS, ['New'], ['skin.png']],
      [{ mesh: false, ownClips: false }, SKIN + NEW_KEYS, ['New'], []],
      [
        {},
        MESH + SKIN + BONE_KEYS + OTHER_KEYS + NEW_KEYS,
        ['Talk', 'New'],
        name.endsWith('f') ? ['data.bin', 'skin.png'] : ['skin.png'],
      ],
    ])('%j leaves %d bytes', async (options, bytes, clips, sideFiles) => {
      const path = textured(name);
      const [skeleton, relinked] = [await bindPose(path), []];
      const { json } = await patch(path, [NEW_CLIP], {
        ...options,
        relink: (uri) => (relinked.push(uri), uri),
      });
      expect(json.buffers.reduce((sum, { byteLength }) => sum + byteLength, 0)).toBe(bytes);
      expect(json.animations.map((clip) => clip.name)).toEqual(clips);
      expect(relinked).toEqual(sideFiles);
      expect(await bindPose(path)).toEqual(skeleton);
      expect((await loadOracle(path)).clip('New').pose(1)('head').position.toArray()).toEqual([3, 1, 0]);
    });
  });

  test('the mesh takes its tracks and extensions along, and says so', async () => {
    const { json, notes } = await patch(textured('face.glb'), [], { mesh: false });
    expect(Object.keys(json).sort()).toEqual([
      'accessors',
      'animations',
      'asset',
      'bufferViews',
      'buffers',
      'nodes',
      'scenes',
      'skins',
    ]);
    expect(notes).toEqual(['Morph weight and material tracks were left out with the mesh.']);
  });

  test('a mesh that stays keeps its numbers', async () => {
    const numbers = (file) =>
      Object.values(file.json.meshes[0].primitives[0].attributes).map((index) => numbersAt(file, index));
    const path = await writeRunner();
    const before = numbers(readGltfFile(path));
    expect(numbers(await patch(path, [NEW_CLIP], { ownClips: false }))).toEqual(before);
  });

  test('a bare skeleton has no buffer left', async () => {
    const path = buildFace('face.gltf', (json) => delete json.skins[0].inverseBindMatrices);
    const { json } = await patch(path, [], {
      mesh: false,
      ownClips: false,
      out: join(scratchFolder(), 'bare.glb'),
    });
    expect(Object.keys(json).sort()).toEqual(['asset', 'nodes', 'scenes', 'skins']);
  });

  describeWithData('real files', () => {
    test.each([
      'mannequiny-meshopt.glb',
      'mannequiny-draco.glb',
      'quaternius-ual/AnimationLibrary_Godot_Standard.gltf',
    ])('%s shrinks to its skeleton', async (name) => {
      const [path, out] = [sharedData(`rigs/${name}`), join(scratchFolder(), 'bare.glb')];
      await patch(path, [NEW_CLIP], { mesh: false, ownClips: false, out });
      expect(statSync(out).size).toBeLessThan(40_000);
      expect(await bindPose(out)).toEqual(await bindPose(path));
    });
  });
});

describe('a meshopt file', () => {
  /** One compressed track, and its fallback buffer embedded too, before or after the buffer that is compressed. */
  async function compressed(fallback, hasFallbackData) {
    await MeshoptEncoder.ready;
    const arrays = [Float32Array.of(0, 1), Float32Array.of(0, 0, 0, 0, 5, 0)].map(
      ({ buffer }) => new Uint8Array(buffer),
    );
    const packed = arrays.map((bytes) =>
      Buffer.from(MeshoptEncoder.encodeGltfBuffer(bytes, 2, bytes.length / 2, 'ATTRIBUTES', 0)),
    );
    const embed = (bytes) => ({
      byteLength: bytes.length,
      uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`,
    });
    const second = packed[0].length + (-packed[0].length & 3);
    const buffers = [
      embed(Buffer.concat([packed[0], Buffer.alloc(second - packed[0].length), packed[1]])),
    ] as any[];
    const data = hasFallbackData ? embed(Buffer.concat(arrays)) : { byteLength: 32 };
    buffers.splice(fallback, 0, { ...data, extensions: { EXT_meshopt_compression: { fallback: true } } });
    const json = {
      asset: { version: '2.0' },
      extensionsUsed: ['EXT_meshopt_compression'],
      extensionsRequired: ['EXT_meshopt_compression'],
      scenes: [{ nodes: [0] }],
      nodes: [{ name: 'bone' }],
      animations: [
        {
          channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
          samplers: [{ input: 0, output: 1 }],
        },
      ],
      accessors: [
        { bufferView: 0, componentType: 5126, count: 2, type: 'SCALAR', min: [0], max: [1] },
        { bufferView: 1, componentType: 5126, count: 2, type: 'VEC3' },
      ],
      bufferViews: arrays.map(({ length }, view) => ({
        buffer: fallback,
        byteOffset: 8 * view,
        byteLength: length,
        extensions: {
          EXT_meshopt_compression: {
            buffer: 1 - fallback,
            byteOffset: second * view,
            byteLength: packed[view].length,
            byteStride: length / 2,
            count: 2,
            mode: 'ATTRIBUTES',
          },
        },
      })),
      buffers,
    };
    const path = join(scratchFolder(), 'packed.gltf');
    writeFileSync(path, JSON.stringify(json));
    return path;
  }

  test.each(
    [0, 1].flatMap((fallback) =>
      [true, false].flatMap((hasData) => ['.gltf', '.glb'].map((to) => [fallback, hasData, to] as const)),
    ),
  )(
    'gets no plain keys in its fallback buffer %d (with data: %s), as a %s',
    async (fallback, hasData, extension) => {
      const out = join(scratchFolder(), `out${extension}`);
      const { json } = await patch(await compressed(fallback, hasData), [NEW_CLIP], { out });
      const plainViews = json.bufferViews.filter((view) => !view.extensions);
      expect(plainViews.map(({ buffer }) => json.buffers[buffer].extensions)).toEqual([undefined, undefined]);
      const { clips } = await loadOracle(out);
      expect(clips.map((clip) => clip.pose(1)('bone').position.toArray())).toEqual([
        [0, 5, 0],
        [3, 0, 0],
      ]);
    },
  );
});

test.each([
  ['an even', [0.9, 0.9, 0.9]],
  ['an uneven', [0.4, 0.9, 0.2]],
])('added IK bones share the offset and %s scale of a quantised skin', async (_, [x, y, z]) => {
  const dequantise = new Matrix4().makeTranslation(0.02, 0.9, 0.04).scale({ x, y, z } as any);
  const path = await writeRunner();
  const file = readGltfFile(path);
  editGlb(path, (json, binary) => {
    for (const node of json.nodes) node.name = node.name.replace('ik_', 'spare_');
    const { bufferView, byteOffset = 0 } = json.accessors[json.skins[0].inverseBindMatrices];
    const old = numbersAt(file, json.skins[0].inverseBindMatrices);
    const matrices = json.skins[0].joints.flatMap(
      (_, joint) => new Matrix4().fromArray(old, 16 * joint).multiply(dequantise).elements,
    );
    binary.set(
      new Uint8Array(Float32Array.from(matrices).buffer),
      json.bufferViews[bufferView].byteOffset + byteOffset,
    );
  });
  const result = await patch(path, addIkBones(await open(path)).edits);
  const { joints, inverseBindMatrices } = result.json.skins[0];
  const [{ rest }, inverses] = [await loadOracle(path), numbersAt(result, inverseBindMatrices)];
  expect(joints.length).toBe(file.json.skins[0].joints.length + 7);
  joints.forEach((node, joint) => {
    const skinning = rest(node)
      .matrix.clone()
      .multiply(new Matrix4().fromArray(inverses, 16 * joint));
    expect(skinning.elements).toEqual(near(dequantise.elements, 5));
  });
});
