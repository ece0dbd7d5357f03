import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runOnFile } from '../../../../bench/run-tool.js';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { writeCopy } from '../../../../bridge/workspace/write-asset.js';
import { IDENTITY } from '../../../../core/math/transform.js';
import { scratchCopy, scratchFolder } from '../../../support/cli.js';
import { editGlb, packGlb, readGltfFile } from '../../../support/gltf-file.js';
import { loadOracle, validatorErrors } from '../../../support/oracle.js';
import {
  expectOnDrivers,
  keys,
  SMALL_RIG,
  SWAY,
  takeOf,
  writeRunner,
  writeTake,
} from '../../../support/rigs.js';
import { describeWithData, sharedData } from '../../../support/shared.js';

const sync = (path, options = {}) => runOnFile('sync-ik', path, options);
function followRule(driver) {
  const path = join(scratchFolder(), 'rules.json');
  writeFileSync(path, JSON.stringify({ version: 1, rules: [{ bone: 'ik_foot_l', driver }] }));
  return path;
}
const small = (tracks = SWAY, name = 'take.glb') =>
  writeTake(takeOf(SMALL_RIG, tracks), join(scratchFolder(), name));

/** Every track outside the `ik_` bones, and the bytes of every mesh accessor's and image's view. */
async function untouchedPart(path) {
  const { skeleton, clips } = await readAsset(path);
  const { json, buffers } = readGltfFile(path);
  const animated = new Set(
    json.animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output])),
  );
  const users = [
    ...json.accessors.filter((_, index) => !animated.has(index)),
    ...(json.images ?? []),
    ...(json.meshes ?? []).flatMap(({ primitives }) =>
      primitives.map((each) => each.extensions?.KHR_draco_mesh_compression ?? {}),
    ),
  ];
  const bytesOf = (view) => {
    const { buffer, byteOffset = 0, byteLength } = view.extensions?.EXT_meshopt_compression ?? view;
    return buffers[buffer].toString('base64', byteOffset, byteOffset + byteLength);
  };
  const base64 = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('base64');
  return {
    json: {
      ...json,
      animations: undefined,
      accessors: undefined,
      bufferViews: undefined,
      buffers: undefined,
    },
    data: users
      .filter(({ bufferView }) => bufferView !== undefined)
      .map(({ bufferView }) => bytesOf(json.bufferViews[bufferView])),
    tracks: clips.map(({ tracks }) =>
      tracks
        .filter(({ bone }) => !/^ik_(foot|hand)_(l|r|gun)$/.test(skeleton[bone].name))
        .map(
          (track) =>
            `${track.bone} ${track.channel} ${track.interpolation} ${base64(track.times)} ${base64(track.values)}`,
        ),
    ),
  };
}

async function expectCleanRepair(path, options = {}) {
  const [before, errors] = [await untouchedPart(path), await validatorErrors(path)];
  expect(await sync(path, options)).toHaveProperty('output', path);
  expect(await untouchedPart(path)).toEqual(before);
  expect(errors).toEqual(expect.arrayContaining(await validatorErrors(path)));
  const once = readFileSync(path);
  expect(((await sync(path, options)) as any).output).toBeUndefined();
  expect(readFileSync(path).equals(once)).toBe(true);
}

describeWithData('real files', () => {
  test.each([
    ['library', 100],
    ['gestures', 100],
    ['jog', 100],
    ['mocap-walk', 1],
    ['mocap-run', 1],
  ])('parked/%s.glb is repaired', async (name, cmPerUnit) => {
    const path = scratchCopy(sharedData(`parked/${name}.glb`));
    await expectCleanRepair(path);
    await expectOnDrivers(path, undefined, cmPerUnit);
  });

  test.each([
    ['library', 'Walk_Loop', 150.4, 0],
    ['library', 'Roll_RM', 581.4, 499.1],
    ['gestures', 'Backflip', 770.8, 0],
    ['mocap-walk', undefined, 290.1, 334.6],
  ])('%s %s travels as its credits state', async (name, clip, foot, parked) => {
    const { travelCm } = (await sync(scratchCopy(sharedData(`parked/${name}.glb`)), { clip, dryRun: true }))
      .clips[0].bones[0];
    expect(travelCm).toEqual({
      before: expect.closeTo(parked, 0),
      after: expect.closeTo(foot, 0),
      driver: expect.closeTo(foot, 0),
    });
  });

  test.each(['meshopt', 'draco'])('a %s file is repaired', async (compression) => {
    const path = editGlb(scratchCopy(sharedData(`rigs/mannequiny-${compression}.glb`)), (json) => {
      // One bone that has compressed tracks, and one that has none.
      json.nodes.find(({ name }) => name === 'hand.l').name = 'ik_foot_l';
      json.nodes
        .find(({ name }) => name === 'root')
        .children.push(json.nodes.push({ name: 'ik_foot_r' }) - 1);
      for (const node of json.nodes) node.name = node.name?.replace(/^foot\./, 'foot_');
    });
    await expectCleanRepair(path);
    await expectOnDrivers(path, [
      ['ik_foot_l', 'foot_l'],
      ['ik_foot_r', 'foot_r'],
    ]);
  });
});

test('a skinned file keeps its mesh, extras, unknown extensions and chunks, to the letter', async () => {
  const path = await writeRunner();
  const { text, buffers } = readGltfFile(path);
  const extras =
    '"extras":{"id":12345678901234567890,"weight":1.0},"extensions":{"STUDIO_tag":{"accessor":1}},';
  const chunk = Buffer.from('\x04\0\0\0NOTEabcd', 'latin1');
  const glb = Buffer.concat([
    packGlb(
      text
        .replace('"name":"Run",', `"name":"Run",${extras}`)
        .replace('{', '{"extensionsUsed":["STUDIO_tag"],'),
      buffers[0],
    ),
    chunk,
  ]);
  glb.writeUInt32LE(glb.length, 8);
  writeFileSync(path, glb);
  await expectCleanRepair(path);
  expect(readGltfFile(path).text).toContain(extras);
  expect(readFileSync(path).subarray(-12).equals(chunk)).toBe(true);
});

test('a node given as a matrix is split, since it is now animated', async () => {
  const path = editGlb(await small(), (json) => {
    json.nodes[7] = { name: 'ik_foot_l', matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1, 0.1, 0, 1] };
    json.nodes[6].matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
  });
  await sync(path);
  await expectOnDrivers(path);
  expect(await validatorErrors(path)).toEqual([]);
  expect(readGltfFile(path).json.nodes[7]).toMatchObject({ translation: [0.1, 0.1, 0] });
});

test('sparse and quantised keys are decoded', async () => {
  const path = await small([
    ...SWAY,
    keys(
      'foot_l',
      'translation',
      [0, 1],
      [
        [0, 0, 0],
        [0, 0, 0],
      ],
    ),
  ]);
  const { json, buffers } = readGltfFile(path);
  const added = Buffer.concat(
    [
      Int16Array.of(0, 0, 0, 32767, 0, 0, 23170, 23170, 0, 0, -23170, 23170),
      Uint32Array.of(1),
      Float32Array.of(0, 0, 2),
    ].map(({ buffer }) => Buffer.from(buffer)),
  );
  const view = (offset, byteLength) =>
    json.bufferViews.push({ buffer: 0, byteOffset: buffers[0].length + offset, byteLength }) - 1;
  const [rotation, translation] = json.animations[0].samplers.map(({ output }) => output);
  json.accessors[rotation] = {
    type: 'VEC4',
    count: 3,
    componentType: 5122,
    normalized: true,
    bufferView: view(0, 24),
  };
  json.accessors[translation] = {
    type: 'VEC3',
    count: 2,
    componentType: 5126,
    sparse: {
      count: 1,
      indices: { bufferView: view(24, 4), componentType: 5125 },
      values: { bufferView: view(28, 12) },
    },
  };
  json.buffers[0].byteLength += added.length;
  writeFileSync(path, packGlb(json, Buffer.concat([buffers[0], added])));
  await expectCleanRepair(path);
  await expectOnDrivers(path);
  expect((await loadOracle(path)).clip(0).pose(1)('ik_foot_l').position.z).toBeCloseTo(2);
});

test('a sampler that an IK bone shares with another bone is left to that bone', async () => {
  const path = editGlb(await small(), (json) =>
    json.animations[0].channels.push({ sampler: 0, target: { node: 7, path: 'rotation' } }),
  );
  await expectCleanRepair(path);
  await expectOnDrivers(path);
});

test('a buffer that is longer than it declares loses nothing', async () => {
  const path = editGlb(await small(), (json) => (json.buffers[0].byteLength = 8));
  await sync(path);
  await expectOnDrivers(path);
  expect(await validatorErrors(path)).toEqual([]);
});

test.each([
  ['is not padded', ' '],
  ['is padded with zeros', '\0\0\0\0'],
])('a .glb whose JSON %s is repaired', async (_, padding) => {
  const path = await small();
  const glb = readFileSync(path);
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const odd = Buffer.concat([glb.subarray(0, jsonEnd), Buffer.from(padding), glb.subarray(jsonEnd)]);
  for (const at of [8, 12]) odd.writeUInt32LE(glb.readUInt32LE(at) + padding.length, at);
  writeFileSync(path, odd);
  await sync(path);
  await expectOnDrivers(path);
  expect(await validatorErrors(path)).toEqual([]);
});

describe('replaced data does not pile up', () => {
  test('within a buffer view that other tracks share', async () => {
    const times = Array.from({ length: 31 }, (_, frame) => frame / 30);
    const still = (channel, value) =>
      keys(
        'ik_foot_l',
        channel,
        times,
        times.map(() => value),
      );
    const path = await small([
      still('translation', [0, 0, 0]),
      ...SWAY,
      still('rotation', [0, 0, 0, 1]),
      still('scale', [1, 1, 1]),
    ]);
    const before = readGltfFile(path).buffers[0].length;
    await expectCleanRepair(path, { rules: followRule('foot_l') });
    expect(readGltfFile(path).buffers[0].length).toBe(before - 2 * 4 * times.length);
  });

  test.each(['take.glb', 'take.gltf'])('over many runs on %s', async (name) => {
    const path = await small(SWAY, name);
    const sizes = [];
    for (let run = 0; run < 7; run++) {
      await sync(path, { rules: followRule(run % 2 ? 'foot_l' : 'hand_r') });
      sizes.push(statSync(path).size);
    }
    expect(new Set(sizes.slice(1)).size).toBe(1);
    expect(await validatorErrors(path)).toEqual([]);
    await expectOnDrivers(path, [['ik_foot_l', 'hand_r']]);
  });
});

describe('a .gltf with a .bin', () => {
  test('is repaired without touching the .bin, which another file shares', async () => {
    const path = await small(SWAY, 'my take.gltf');
    const [folder, twin] = [dirname(path), join(dirname(path), 'twin.gltf')];
    copyFileSync(path, twin);
    const bin = readFileSync(join(folder, 'my take.bin'));
    await expectCleanRepair(path);
    await expectOnDrivers(path);
    expect(readFileSync(join(folder, 'my take.bin')).equals(bin)).toBe(true);
    expect(readdirSync(folder).sort()).toEqual(['my take.bin', 'my take.gltf', 'twin.gltf']);
  });

  test.each([
    ['a byte-order mark', 'utf8'],
    ['UTF-16', 'utf16le'],
  ])('is repaired when saved with %s', async (_, encoding: any) => {
    const path = await small(SWAY, 'take.gltf');
    writeFileSync(path, Buffer.from(`\ufeff${readFileSync(path, 'utf8')}`, encoding));
    await sync(path);
    await expectOnDrivers(path);
  });

  test.each(['copy.gltf', 'copy.glb'])('still finds its side files as %s in another folder', async (name) => {
    const top = scratchFolder();
    mkdirSync(join(top, 'source'));
    const path = await writeTake(takeOf(SMALL_RIG, SWAY), join(top, 'source', 'take.gltf'));
    for (const image of ['source/near.png', 'far.png']) writeFileSync(join(top, image), image);
    const images = ['near.png', '../far.png', 'missing.png'].map((uri) => ({ uri }));
    writeFileSync(path, JSON.stringify({ ...readGltfFile(path).json, images }));
    const out = join(top, 'a', 'b', name);
    await sync(path, { out });
    await expectOnDrivers(out);
    expect(readGltfFile(out).json.images.map(({ uri }) => uri)).toEqual([
      'near.png',
      expect.stringMatching(/^far.*\.png$/),
      'missing.png',
    ]);
    expect(readFileSync(join(top, 'a', 'b', 'near.png'), 'utf8')).toBe('source/near.png');
    expect(readFileSync(join(dirname(out), readGltfFile(out).json.images[1].uri), 'utf8')).toBe('far.png');
  });
});

test('a .glb can be written as a .gltf', async () => {
  const out = join(scratchFolder(), 'runner.gltf');
  await sync(await writeRunner(), { out });
  await expectOnDrivers(out);
  expect(await validatorErrors(out)).toEqual([]);
});

test('added bones join the skin, and the bones that they adopt stay where they were', async () => {
  const [path, out] = [await writeRunner(), join(scratchFolder(), 'added.glb')];
  const asset = await readAsset(path);
  const bones = [
    { name: 'top', parent: -1, rest: IDENTITY, skin: 0, adopts: [0] },
    { name: 'socket', parent: 1, rest: { ...IDENTITY, translation: [0, 0, 2] as const }, skin: 0 },
  ];
  await writeCopy(asset, [{ kind: 'add-bones', bones }], out, { run: false });
  expect(await validatorErrors(out)).toEqual([]);
  const { skeleton } = await readAsset(out);
  const named = (name) => skeleton.find((bone) => bone.name === name);
  expect(skeleton[named('root').parent].name).toBe('top');
  expect(named('socket').bind.translation).toEqual([0, 0.97, 2].map((value) => expect.closeTo(value, 5)));
  expect(named('foot_l').bind.translation).toEqual([0.1, 0.08, 0].map((value) => expect.closeTo(value, 5)));
});
