// glTF files for these tests: built by hand, and read and written through FORMAT alone.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { FORMAT } from '../../../../bridge/formats/gltf/format.js';
import { scratchFolder } from '../../../support/cli.js';
import { packGlb, readGltfFile } from '../../../support/gltf-file.js';
import { validatorErrors } from '../../../support/oracle.js';

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const COMPONENT_TYPES = { Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 };

export const open = (path) =>
  FORMAT.read(readFileSync(path), {
    name: parse(path).name,
    readSideFile: (uri) => readFileSync(join(dirname(path), decodeURIComponent(uri))),
  });

function save(path, { parts, notes }) {
  writeFileSync(path, Buffer.concat(parts));
  return { path, notes, ...readGltfFile(path) };
}

/** Patches a file into `out`, and expects no validator error that the original does not have. */
export async function patch(path, changes, { out = path, ...options }: any = {}) {
  const codes = async (file) => (await validatorErrors(file)).map((error) => error.split(' ')[0]);
  const before = await codes(path);
  const result = save(
    out,
    await FORMAT.patch(await open(path), changes, { extension: extname(out), ...options }),
  );
  expect((await codes(out)).filter((code) => !before.includes(code))).toEqual([]);
  return result;
}

export async function create(scene, name = 'new.glb') {
  const result = save(join(scratchFolder(), name), await FORMAT.create(scene, { extension: extname(name) }));
  expect(await validatorErrors(result.path)).toEqual([]);
  return result;
}

/** `describe(add)` gives the JSON. `add(type, numbers)` stores an accessor in a view of its own, and gives its index. */
export function build(describe, name = 'take.glb') {
  const [accessors, bufferViews, parts] = [[], [], []];
  let length = 0;
  const add = (type, numbers, more = {}) => {
    const array = Array.isArray(numbers) ? Float32Array.from(numbers.flat()) : numbers;
    const bufferView = bufferViews.push({ buffer: 0, byteOffset: length, byteLength: array.byteLength }) - 1;
    parts.push(Buffer.from(array.buffer), Buffer.alloc(-array.byteLength & 3));
    length += array.byteLength + (-array.byteLength & 3);
    const width = WIDTHS[type];
    const bound = (pick) =>
      Array.from({ length: width }, (_, i) => pick(...array.filter((_, at) => at % width === i)));
    const componentType = COMPONENT_TYPES[array.constructor.name];
    return (
      accessors.push({
        bufferView,
        type,
        componentType,
        count: array.length / width,
        min: bound(Math.min),
        max: bound(Math.max),
        ...more,
      }) - 1
    );
  };
  const json = {
    asset: { version: '2.0' },
    ...describe(add),
    accessors,
    bufferViews,
    buffers: [{ byteLength: length }],
  };
  const path = join(scratchFolder(), name);
  if (!name.endsWith('.gltf')) writeFileSync(path, packGlb(json, Buffer.concat(parts)));
  else {
    writeFileSync(join(dirname(path), 'data.bin'), Buffer.concat(parts));
    writeFileSync(path, JSON.stringify({ ...json, buffers: [{ byteLength: length, uri: 'data.bin' }] }));
  }
  return path;
}

/** An animation of `[target, input, output, interpolation]` channels, each with its own sampler. */
export const animation = (name, channels, more = {}) => ({
  name,
  channels: channels.map(([target], sampler) => ({ sampler, target })),
  samplers: channels.map(([, input, output, interpolation]) => ({ input, output, interpolation })),
  ...more,
});

export const pointer = (to) => ({ path: 'pointer', extensions: { KHR_animation_pointer: { pointer: to } } });

/** The numbers of a plain accessor, read without TakeForge. */
export function numbersAt({ json, buffers }, index) {
  const { bufferView, byteOffset = 0, count, type, componentType } = json.accessors[index];
  const view = json.bufferViews[bufferView];
  const array =
    globalThis[Object.keys(COMPONENT_TYPES).find((name) => COMPONENT_TYPES[name] === componentType)];
  const bytes = new Uint8Array(buffers[view.buffer].subarray((view.byteOffset ?? 0) + byteOffset));
  return [...new array(bytes.buffer, 0, count * WIDTHS[type])];
}

/** A skinned triangle with two morph targets and a material. The bone moves for 1 s, the other channels for 2 s. */
export function buildFace(name = 'face.glb', edit: any = () => {}) {
  return build((add) => {
    const triangle = () => add('VEC3', [0, 0, 0, 1, 0, 0, 0, 1, 0]);
    const attributes = {
      POSITION: triangle(),
      JOINTS_0: add('VEC4', new Uint8Array(12)),
      WEIGHTS_0: add('VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]),
    };
    const targets = [{ POSITION: triangle() }, { POSITION: triangle() }];
    const bound = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
    const inverseBindMatrices = add('MAT4', [bound(0), bound(1.5)]);
    const seconds = add('SCALAR', [0, 1, 2]);
    const json = {
      scenes: [{ nodes: [0, 2] }],
      nodes: [
        { name: 'root', children: [1] },
        { name: 'head', translation: [0, 1, 0] },
        { name: 'face', mesh: 0, skin: 0 },
      ],
      meshes: [{ primitives: [{ attributes, targets, material: 0 }] }],
      materials: [
        { pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 1] }, extensions: { KHR_materials_unlit: {} } },
      ],
      skins: [{ joints: [0, 1], inverseBindMatrices }],
      extensionsUsed: ['KHR_animation_pointer', 'KHR_materials_unlit'],
      animations: [
        animation('Talk', [
          [{ node: 0, path: 'translation' }, add('SCALAR', [0, 1]), add('VEC3', [0, 0, 0, 0, 0, 4])],
          [{ node: 2, path: 'weights' }, seconds, add('SCALAR', [0, 1, 1, 0, 0, 0.5])],
          [
            pointer('/materials/0/pbrMetallicRoughness/baseColorFactor'),
            seconds,
            add('VEC4', [0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 1]),
          ],
        ]),
      ],
    };
    edit(json, add);
    return json;
  }, name);
}
