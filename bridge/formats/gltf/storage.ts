import type { GLTF } from '@gltf-transform/core';
import type { Numbers } from '../../../core/animation/clip.js';
import { FLOAT, WIDTHS, type Accessors, type AccessorType, type ByteRange } from './accessors.js';
import { compact } from './compact.js';
import { align, totalBytes } from './container.js';
import type { Draft } from './draft.js';
import type { GltfJson } from './json.js';

/** Data to store, and where to write the index of its accessor once that is known. */
interface Request {
  readonly values: Numbers;
  readonly type: AccessorType;
  readonly replaces?: number;
  readonly assign: (accessor: number) => void;
}

/**
 * Stores new arrays in one buffer of a draft. An accessor that nothing uses any more hands its index, its
 * buffer view's index and its bytes back, so that replaced data does not pile up.
 */
export class Storage {
  private readonly requests: Request[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly accessors: Accessors,
  ) {}

  get isEmpty(): boolean {
    return this.requests.length === 0;
  }

  /** The caller's reference must no longer name `replaces`. It is given the new index by `flush`. */
  store(values: Numbers, type: AccessorType, replaces: number | undefined, assign: Request['assign']): void {
    this.requests.push({ values, type, replaces, assign });
  }

  /** Writes everything into buffer number `buffer`, which holds `bytes`, and returns that buffer's new parts. */
  flush(buffer: number, bytes: Uint8Array): Uint8Array[] {
    const { draft } = this;
    const inUse = accessorsInUse(draft.json);
    const freeAccessors = new Set(
      this.requests.flatMap(({ replaces }) => replaces ?? []).filter((index) => !inUse.has(index)),
    );
    const { parts, freeViews } = compact(draft, freeAccessors, buffer, bytes);
    let length = totalBytes(parts);

    const append = (values: Numbers): ByteRange => {
      const floats = values instanceof Float32Array ? values : Float32Array.from(values);
      const range = { buffer, byteOffset: align(length), byteLength: floats.byteLength };
      if (range.byteOffset > length) parts.push(new Uint8Array(range.byteOffset - length));
      parts.push(new Uint8Array(floats.buffer, floats.byteOffset, floats.byteLength));
      length = range.byteOffset + range.byteLength;
      return range;
    };
    const [ranges, stored] = [new Map<Numbers, ByteRange>(), new Map<Numbers, number>()];
    const existingTimes = (times: Numbers): number | undefined => {
      const index = this.accessors.indexOf(times);
      const isUsable = index !== undefined && inUse.has(index) && draft.list('accessors')[index].max;
      return isUsable ? index : undefined;
    };

    for (const { values, type, replaces, assign } of this.requests) {
      // Every free index is filled again, if need be with a twin, because none can be removed.
      const slot = replaces !== undefined && freeAccessors.delete(replaces) ? replaces : undefined;
      let index =
        slot === undefined
          ? (stored.get(values) ?? (type === 'SCALAR' ? existingTimes(values) : undefined))
          : undefined;
      if (index === undefined) {
        const oldView = slot === undefined ? undefined : draft.list('accessors')[slot].bufferView;
        if (!ranges.has(values)) ranges.set(values, append(values));
        const viewSlot = oldView !== undefined && freeViews.delete(oldView) ? oldView : undefined;
        index = draft.put(
          'accessors',
          describe(values, type, draft.put('bufferViews', ranges.get(values)!, viewSlot)),
          slot,
        );
      }
      stored.set(values, index);
      assign(index);
    }
    return parts;
  }
}

function describe(values: Numbers, type: AccessorType, bufferView: number): GLTF.IAccessor {
  const accessor = { bufferView, componentType: FLOAT, count: values.length / WIDTHS[type], type } as const;
  if (type !== 'SCALAR') return accessor;
  return { ...accessor, min: [Math.fround(values[0])], max: [Math.fround(values[values.length - 1])] };
}

function accessorsInUse(json: GltfJson): Set<unknown> {
  const used = new Set<unknown>();
  const addWithin = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null) used.add(value);
    else if (depth > 0) for (const inner of Object.values(value)) addWithin(inner, depth - 1);
  };
  for (const { samplers = [] } of json.animations ?? [])
    for (const { input, output } of samplers) used.add(input).add(output);
  for (const skin of json.skins ?? []) used.add(skin.inverseBindMatrices);
  for (const node of json.nodes ?? []) addWithin(node.extensions?.EXT_mesh_gpu_instancing, 2);
  for (const { primitives } of json.meshes ?? []) {
    for (const { attributes, indices, targets } of Array.isArray(primitives)
      ? primitives.filter(Boolean)
      : []) {
      addWithin([attributes, indices, targets], 3);
    }
  }
  return used;
}
