import type { GLTF } from '@gltf-transform/core';
import { COMPRESSION_EXTENSIONS, elementBytes, findCompression, type ByteRange } from './accessors.js';
import type { Buffers } from './buffers.js';
import type { Draft } from './draft.js';
import { isCount } from './json.js';
import type { Unused } from './unused.js';

type Span = readonly [start: number, end: number];

/**
 * Cuts unused bytes out of the buffer that takes new data. Compressed and interleaved views cannot be cut into,
 * so they stay whole while any part of them is used.
 *
 * @param sweep Does so for every buffer with unused data, and moves what is left of it into that one.
 */
export function compact(draft: Draft, buffers: Buffers, unused: Unused, sweep: boolean): void {
  if (unused.accessors.size + unused.views.size === 0) return;
  const [accessors, views] = [[...draft.list('accessors')], [...draft.list('bufferViews')]];
  const divided = findDividedViews(accessors, views, unused);
  const ranges = { used: [] as ByteRange[], unused: [] as ByteRange[] };
  views.forEach((view, index) => {
    const isUsed = !unused.views.has(index) && !divided.has(index);
    ranges[isUsed ? 'used' : 'unused'].push(view, findCompression(view) ?? view);
    for (const accessor of divided.get(index) ?? []) ranges.used.push(findRange(accessors[accessor], view));
  });

  const touched = new Set(ranges.unused.map(({ buffer }) => buffer));
  for (const buffer of new Set([buffers.target, ...(sweep ? touched : [])])) {
    if (!touched.has(buffer) || !buffers.isPlain(buffer)) continue;
    const [used, free] = [ranges.used, ranges.unused].map((list) =>
      list.filter((range) => range.buffer === buffer).map(toSpan),
    );
    if (used.length === 0 && buffer !== buffers.target) continue;
    const bytes = buffers.read(buffer);
    const holes = findHoles(used, sweep ? [[0, bytes.length]] : free, bytes.length);
    const edges = [0, ...holes.flat(), bytes.length];
    const parts = edges.flatMap((edge, at) =>
      at % 2 === 0 && edges[at + 1] > edge ? [bytes.subarray(edge, edges[at + 1])] : [],
    );
    const move = createMover(holes, buffers.takeOver(buffer, parts));
    const moveRange = <Range extends ByteRange>(range: Range): Range => {
      const [start, end] = toSpan(range);
      if (range.buffer !== buffer || !isCount(start) || !isCount(end)) return range;
      if (buffer === buffers.target && move(end) === end) return range;
      return {
        ...range,
        buffer: buffers.target,
        byteOffset: move(start),
        byteLength: move(end) - move(start),
      };
    };

    draft.list('bufferViews').forEach((view, index) => {
      if (unused.views.has(index)) return;
      const next = moveView(view, moveRange);
      if (next === view) return;
      draft.put('bufferViews', next, index);
      for (const accessor of divided.get(index) ?? []) {
        const byteOffset = move(findRange(accessors[accessor], view).byteOffset) - (next.byteOffset ?? 0);
        if (byteOffset !== (accessors[accessor].byteOffset ?? 0))
          draft.update('accessors', accessor, { byteOffset });
      }
    });
  }
}

/** The views that hold both used and unused accessors and can be cut into, each with its used accessors. */
function findDividedViews(
  accessors: readonly GLTF.IAccessor[],
  views: readonly GLTF.IBufferView[],
  unused: Unused,
): Map<number, number[]> {
  const divided = new Map<number, number[]>();
  for (const accessor of unused.accessors) {
    const index = accessors[accessor].bufferView;
    if (!isCount(index) || !views[index] || unused.views.has(index) || unused.wholeViews.has(index)) continue;
    if (!views[index].extensions && !views[index].byteStride) divided.set(index, []);
  }
  accessors.forEach((accessor, index) => {
    const view = accessor.bufferView!;
    if (!divided.has(view) || unused.accessors.has(index)) return;
    if (toSpan(findRange(accessor, views[view])).every(isCount)) divided.get(view)!.push(index);
    else divided.delete(view);
  });
  return divided;
}

function findRange(
  accessor: GLTF.IAccessor,
  { buffer, byteOffset = 0 }: GLTF.IBufferView,
): Required<ByteRange> {
  return {
    buffer,
    byteOffset: byteOffset + (accessor.byteOffset ?? 0),
    byteLength: accessor.count * elementBytes(accessor),
  };
}

function toSpan({ byteOffset = 0, byteLength }: ByteRange): Span {
  return [byteOffset, byteOffset + byteLength];
}

/** The gaps between `used` spans that hold `free` bytes, each a multiple of four bytes so that alignment holds. */
function findHoles(used: readonly Span[], free: readonly Span[], length: number): Span[] {
  const sort = (spans: readonly Span[]): Span[] =>
    spans.filter((span) => span.every(isCount)).sort((a, b) => a[0] - b[0]);
  const candidates = sort(free);
  const holes: Span[] = [];
  let [start, next] = [0, 0];
  for (const [usedStart, usedEnd] of [...sort(used), [length, length]]) {
    const end = Math.min(usedStart, length);
    while (next < candidates.length && candidates[next][1] <= start) next++;
    const size = end - start - ((end - start) % 4);
    if (size > 0 && candidates[next]?.[0] < end) holes.push([end - size, end]);
    start = Math.max(start, usedEnd);
  }
  return holes;
}

/** Where a byte offset lands once the holes are closed and the rest is placed at `base`. */
function createMover(holes: readonly Span[], base: number): (offset: number) => number {
  const cutBefore = [0];
  for (const [start, end] of holes) cutBefore.push(cutBefore[cutBefore.length - 1] + end - start);
  return (offset) => {
    let [low, high] = [0, holes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holes[middle][1] <= offset) low = middle + 1;
      else high = middle;
    }
    return base + Math.min(offset, holes[low]?.[0] ?? offset) - cutBefore[low];
  };
}

/** A compressed view has two ranges: the compressed bytes, and their place in the fallback buffer. */
function moveView(
  view: GLTF.IBufferView,
  moveRange: <Range extends ByteRange>(range: Range) => Range,
): GLTF.IBufferView {
  const [next, compression] = [moveRange(view), findCompression(view)];
  const moved = compression && moveRange(compression);
  if (moved === compression) return next;
  const name = COMPRESSION_EXTENSIONS.find((each) => view.extensions?.[each] === compression)!;
  return { ...next, extensions: { ...view.extensions, [name]: moved } };
}
