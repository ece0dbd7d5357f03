// Where a glTF's JSON holds the index of an accessor, a buffer view or a buffer.
import { COMPRESSION_EXTENSIONS } from './accessors.js';
import { isCount, isObject, type GltfJson } from './json.js';

/** `*` stands for every member of a list or an object. */
const PATHS = {
  accessors: [
    'animations/*/samplers/*/input',
    'animations/*/samplers/*/output',
    'meshes/*/primitives/*/attributes/*',
    'meshes/*/primitives/*/indices',
    'meshes/*/primitives/*/targets/*/*',
    'nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*',
    'skins/*/inverseBindMatrices',
  ],
  bufferViews: [
    'accessors/*/bufferView',
    'accessors/*/sparse/*/bufferView',
    'images/*/bufferView',
    'meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView',
  ],
  buffers: [
    'bufferViews/*/buffer',
    ...COMPRESSION_EXTENSIONS.map((name) => `bufferViews/*/extensions/${name}/buffer`),
  ],
};

/** Extensions whose specifications give them no index of data beyond those in `PATHS`. */
const KNOWN_EXTENSIONS =
  /^(KHR_(animation_pointer|draco_mesh_compression|lights_punctual|materials_\w+|mesh_quantization|meshopt_compression|node_\w+|texture_\w+|xmp\w*)|EXT_(mesh_gpu_instancing|meshopt_compression|texture_\w+)|MSFT_(lod|texture_dds)|VRM|VRMC_\w+)$/;

export type DataList = keyof typeof PATHS;

/** The entries of a list that glTF itself, or a known extension, refers to. */
export function findUsed(json: Partial<GltfJson>, list: DataList): Set<number> {
  const used = new Set<number>();
  const collect = (value: unknown, path: readonly string[], depth: number): void => {
    if (depth === path.length) {
      if (isCount(value)) used.add(value);
    } else if (typeof value === 'object' && value !== null) {
      if (path[depth] !== '*') collect((value as Record<string, unknown>)[path[depth]], path, depth + 1);
      else
        (Array.isArray(value) ? value : Object.values(value)).forEach((member) =>
          collect(member, path, depth + 1),
        );
    }
  };
  for (const path of PATHS[list]) collect(json, path.split('/'), 0);
  return used;
}

/** The JSON with every known reference to the list mapped. Whatever does not change is shared with the original. */
export function mapReferences<Json>(json: Json, list: DataList, map: (index: number) => number): Json {
  const mapAt = (value: unknown, path: readonly string[], depth: number): unknown => {
    if (depth === path.length) return isCount(value) ? map(value) : value;
    if (typeof value !== 'object' || value === null) return value;
    const members = value as Record<string | number, unknown>;
    let result = members;
    const keys =
      path[depth] !== '*' ? [path[depth]] : Array.isArray(value) ? value.keys() : Object.keys(value);
    for (const key of keys) {
      const next = mapAt(members[key], path, depth + 1);
      if (next === members[key]) continue;
      if (result === members)
        result = (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as typeof members;
      result[key] = next;
    }
    return result;
  };
  return PATHS[list].reduce((mapped, path) => mapAt(mapped, path.split('/'), 0) as Json, json);
}

/** What the extensions and extras within a part of the JSON may refer to, in ways that TakeForge cannot follow. */
export interface Foreign {
  /** The names of all extensions that appear, known or not. */
  readonly extensions: Set<string>;
  readonly unknownExtensions: Set<string>;
  /** Any of these may be the index of an accessor, a buffer view or a sampler, which must then stay as it is. */
  readonly indices: Set<number>;
  /** Whether something addresses a buffer's bytes without a buffer view, so that no byte may move. */
  readonly addressesBytes: boolean;
}

/** Whether a JSON text has no key at all that `findForeign` would act on. Searching it is far faster than the walk. */
export function hasNothingForeign(text: Buffer): boolean {
  // The words start at a rare letter, which is what the search skips ahead to.
  return ['xtensions"', 'xtras"', '\\u00'].every((word) => !text.includes(word));
}

/** Every whole number in an unknown extension counts, and in extras those under a key that names such data. */
export function findForeign(json: object): Foreign {
  const found = {
    extensions: new Set<string>(),
    unknownExtensions: new Set<string>(),
    indices: new Set<number>(),
    addressesBytes: false,
  };
  // Stacks rather than recursion, since JSON may nest deeper than calls can.
  const [standard, extras, unknown]: unknown[][] = [[json], [], []];
  const drain = (stack: unknown[], visit: (key: string, value: unknown, holder: object) => void): void => {
    while (stack.length > 0) {
      const holder = stack.pop() as Record<string, unknown> | null;
      if (holder && typeof holder === 'object') for (const key in holder) visit(key, holder[key], holder);
    }
  };
  drain(standard, (key, value) => {
    if (typeof value !== 'object') return;
    if (key !== 'extensions' || !isObject(value))
      return void (key === 'extras' ? extras : standard).push(value);
    for (const [name, extension] of Object.entries(value)) {
      found.extensions.add(name);
      const isKnown = KNOWN_EXTENSIONS.test(name);
      (isKnown ? standard : unknown).push([extension]);
      if (!isKnown) found.unknownExtensions.add(name);
    }
  });
  drain(extras, (key, value) =>
    /accessor|bufferview/i.test(key) ? unknown.push([value]) : extras.push(value),
  );
  drain(unknown, (key, value, holder) => {
    const pointer = typeof value === 'string' && /^#?\/(?:accessors|bufferViews)\/(\d+)/.exec(value);
    if (pointer) found.indices.add(Number(pointer[1]));
    else if (isCount(value)) found.indices.add(value);
    else unknown.push(value);
    found.addressesBytes ||=
      key === 'buffer' && isCount(value) && ('byteOffset' in holder || 'byteLength' in holder);
  });
  return found;
}
