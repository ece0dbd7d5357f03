import type { GLTF } from '@gltf-transform/core';
import { FLOAT, WIDTHS, type Accessors, type AccessorType, type ByteRange } from './accessors.js';
import type { Buffers } from './buffers.js';
import { compact } from './compact.js';
import type { Draft, Entry } from './draft.js';
import { mapReferences, type Foreign } from './references.js';
import { findUnused, type Unused } from './unused.js';

export type StoredArray = Float32Array | Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array;

/** By glTF's `componentType`. */
export const INTEGER_ARRAYS = new Map<GLTF.AccessorComponentType, IntegerArray>([
  [5120, Int8Array],
  [5121, Uint8Array],
  [5122, Int16Array],
  [5123, Uint16Array],
  [5125, Uint32Array],
]);

export type IntegerArray = new (values: ArrayLike<number>) => StoredArray;

/** Data to store, and where to write the index of its accessor once that is known. */
interface Request {
  readonly values: StoredArray;
  readonly type: AccessorType;
  readonly isTimes: boolean;
  readonly replaces?: number;
  readonly assign: (accessor: number) => void;
}

/**
 * Stores new arrays in a draft, and removes the data that the draft no longer uses. New data takes over the
 * indices of what it replaces, so that an edit leaves all other indices as they were.
 */
export class Storage {
  private readonly requests: Request[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly accessors: Accessors,
  ) {}

  /** The caller's reference must no longer name `replaces`. It is given the new index by `flush`. */
  store(
    values: StoredArray,
    type: AccessorType,
    replaces: number | undefined,
    assign: Request['assign'],
  ): void {
    this.requests.push({ values, type, isTimes: false, replaces, assign });
  }

  storeTimes(times: Float32Array, replaces: number | undefined, assign: Request['assign']): void {
    this.requests.push({ values: times, type: 'SCALAR', isTimes: true, replaces, assign });
  }

  /** @param sweep Also removes what was unused before the edit, and copies the rest out of any buffer that held it. */
  flush(buffers: Buffers, foreign: Foreign, sweep: boolean): void {
    const unused = findUnused(this.draft, foreign.indices, sweep);
    if (!foreign.addressesBytes) compact(this.draft, buffers, unused, sweep);
    this.append(buffers, unused);
    this.remove('accessors', unused.accessors, foreign.indices, () => PLACEHOLDER);
    this.remove('bufferViews', unused.views, foreign.indices, () => buffers.append(new Uint8Array(4)));
  }

  /** Takes the indices that it fills out of `unused`. */
  private append(buffers: Buffers, unused: Unused): void {
    const { draft } = this;
    const wasUnused = new Set(unused.accessors);
    const stored = new Map<StoredArray, { accessor: number; view: number; range: ByteRange }>();
    const findExistingTimes = (times: StoredArray): number | undefined => {
      const index = this.accessors.indexOf(times);
      const isUsable = index !== undefined && !wasUnused.has(index) && draft.list('accessors')[index].max;
      return isUsable ? index : undefined;
    };
    for (const request of this.requests) {
      const { values, isTimes, replaces, assign } = request;
      const earlier = stored.get(values);
      // A freed index is filled even where an equal accessor exists, since removing it would renumber another.
      const slot = replaces !== undefined && unused.accessors.delete(replaces) ? replaces : undefined;
      const existing = earlier?.accessor ?? (isTimes ? findExistingTimes(values) : undefined);
      if (slot === undefined && existing !== undefined) {
        assign(existing);
        continue;
      }
      const oldView = slot === undefined ? undefined : draft.list('accessors')[slot].bufferView;
      const viewSlot = oldView !== undefined && unused.views.delete(oldView) ? oldView : undefined;
      const range =
        earlier?.range ?? buffers.append(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
      const view =
        earlier && viewSlot === undefined ? earlier.view : draft.put('bufferViews', range, viewSlot);
      const accessor = draft.put('accessors', toAccessor(request, view), slot);
      stored.set(values, { accessor, view, range });
      assign(accessor);
    }
  }

  /**
   * Removes entries by moving the list's last ones into their places. An entry that an unknown extension may refer to
   * cannot move, so a gap before it gets a placeholder instead.
   */
  private remove<List extends 'accessors' | 'bufferViews'>(
    list: List,
    gaps: Set<number>,
    fixed: ReadonlySet<number>,
    createPlaceholder: () => Entry<List>,
  ): void {
    if (gaps.size === 0) return;
    const entries = [...this.draft.list(list)];
    const moves = new Map<number, number>();
    for (const gap of [...gaps].sort((a, b) => a - b)) {
      while (gaps.has(entries.length - 1)) entries.pop();
      if (gap >= entries.length) break;
      gaps.delete(gap);
      const last = entries.length - 1;
      if (!fixed.has(last)) moves.set(last, gap);
      entries[gap] = fixed.has(last) ? createPlaceholder() : entries.pop()!;
    }
    this.draft.set(list, entries);
    Object.assign(
      this.draft.json,
      mapReferences(this.draft.json, list, (index) => moves.get(index) ?? index),
    );
  }
}

/** An accessor with no buffer view takes no bytes. */
const PLACEHOLDER: GLTF.IAccessor = { componentType: FLOAT, count: 1, type: 'SCALAR' };

function toAccessor({ values, type, isTimes }: Request, bufferView: number): GLTF.IAccessor {
  const componentType =
    values instanceof Float32Array
      ? FLOAT
      : [...INTEGER_ARRAYS].find(([, array]) => values instanceof array)![0];
  const accessor = { bufferView, componentType, count: values.length / WIDTHS[type], type } as const;
  return isTimes ? { ...accessor, min: [values[0]], max: [values[values.length - 1]] } : accessor;
}
