import type { GLTF } from '@gltf-transform/core';
import {
  COMPRESSION_EXTENSIONS,
  compressionOf,
  FLOAT,
  WIDTHS,
  type AccessorType,
  type ByteRange,
} from './accessors.js';
import type { Draft } from './draft.js';
import { isCount } from './json.js';

type Span = readonly [start: number, end: number];

/**
 * Cuts the bytes that only the `free` accessors use out of one buffer, and moves up what lies behind them.
 * Returns the parts that are left, and the buffer views that nothing uses any more. Compressed and
 * interleaved data cannot be cut into, so it stays.
 */
export function compact(
  draft: Draft,
  free: ReadonlySet<number>,
  buffer: number,
  bytes: Uint8Array,
): { parts: Uint8Array[]; freeViews: Set<number> } {
  const [accessors, views] = [draft.list('accessors'), draft.list('bufferViews')];
  const dead = [...free].flatMap((index) => accessors[index] ?? []);
  const touched = new Set(dead.flatMap(({ bufferView }) => bufferView ?? []));
  for (const index of touched) if (!views[index] || views[index].extensions) touched.delete(index);
  if (touched.size === 0) return { parts: [bytes], freeViews: touched };

  // A view that an image or sparse data also uses stays whole.
  for (const image of draft.list('images')) touched.delete(image.bufferView!);
  for (const { sparse } of accessors) {
    if (sparse)
      [sparse.indices?.bufferView, sparse.values?.bufferView].forEach((view) => touched.delete(view));
  }
  const neighbours = accessors.flatMap((accessor, index) =>
    touched.has(accessor.bufferView!) && !free.has(index) ? [index] : [],
  );
  const freeViews = new Set(touched);
  for (const index of neighbours) freeViews.delete(accessors[index].bufferView!);

  const spanOfAccessor = (accessor: GLTF.IAccessor): Span[] => {
    const view = views[accessor.bufferView!];
    if (!touched.has(accessor.bufferView!) || view.buffer !== buffer) return [];
    const start = (view.byteOffset ?? 0) + (accessor.byteOffset ?? 0);
    const size = accessor.count * WIDTHS[accessor.type as AccessorType] * 4;
    const isPlain = !view.byteStride && accessor.componentType === FLOAT && isCount(size) && isCount(start);
    return [isPlain && !freeViews.has(accessor.bufferView!) ? [start, start + size] : spanOf(view)];
  };
  const live = [
    ...views
      .flatMap((view, index) => (touched.has(index) ? [] : [view, compressionOf(view) ?? view]))
      .filter((range) => range.buffer === buffer)
      .map(spanOf),
    ...neighbours.flatMap((index) => spanOfAccessor(accessors[index])),
  ];
  const holes = subtract(dead.flatMap(spanOfAccessor), live, bytes.length);
  const moved = mover(holes);

  views.forEach((view, index) => {
    if (freeViews.has(index)) return;
    const compression = compressionOf(view);
    const next = view.buffer === buffer ? moveRange(view, moved) : view;
    const name = COMPRESSION_EXTENSIONS.find(
      (each) => compression && view.extensions?.[each] === compression,
    );
    if (name && compression?.buffer === buffer) {
      draft.put(
        'bufferViews',
        { ...next, extensions: { ...view.extensions, [name]: moveRange(compression, moved) } },
        index,
      );
    } else if (next !== view) draft.put('bufferViews', next, index);
  });
  for (const index of neighbours) {
    const { bufferView, byteOffset = 0 } = accessors[index];
    const view = draft.original.bufferViews![bufferView!];
    const start = view.byteOffset ?? 0;
    const next = view.buffer === buffer ? moved(start + byteOffset) - moved(start) : byteOffset;
    if (next !== byteOffset) draft.update('accessors', index, { byteOffset: next });
  }

  const edges = [0, ...holes.flat(), bytes.length];
  const parts = edges.flatMap((edge, at) =>
    at % 2 === 0 && edges[at + 1] > edge ? [bytes.subarray(edge, edges[at + 1])] : [],
  );
  return { parts, freeViews };
}

function spanOf({ byteOffset = 0, byteLength }: ByteRange): Span {
  return [byteOffset, byteOffset + byteLength];
}

/** The rising spans that are `dead` and not `live`, each a multiple of four bytes so that alignment holds. */
function subtract(dead: Span[], live: Span[], limit: number): Span[] {
  const byStart = (a: Span, b: Span): number => a[0] - b[0];
  const blockers = live.filter(([start, end]) => isCount(start) && isCount(end)).sort(byStart);
  const holes: Span[] = [];
  let [next, reached] = [0, 0];
  for (const [start, end] of dead.filter((span) => span.every(isCount) && span[1] <= limit).sort(byStart)) {
    while (next < blockers.length && blockers[next][0] < end)
      reached = Math.max(reached, blockers[next++][1]);
    if (reached > start) continue;
    reached = end - ((end - start) % 4);
    holes.push([start, reached]);
  }
  return holes;
}

/** Where a byte offset lands once the holes are closed. */
function mover(holes: readonly Span[]): (offset: number) => number {
  const cutBefore = [0];
  for (const [start, end] of holes) cutBefore.push(cutBefore[cutBefore.length - 1] + end - start);
  return (offset) => {
    let [low, high] = [0, holes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holes[middle][1] <= offset) low = middle + 1;
      else high = middle;
    }
    return offset - cutBefore[low];
  };
}

function moveRange<Range extends ByteRange>(range: Range, moved: (offset: number) => number): Range {
  const [start, end] = spanOf(range);
  if (!isCount(start) || !isCount(end) || moved(end) === end) return range;
  return { ...range, byteOffset: moved(start), byteLength: moved(end) - moved(start) };
}
