import type { Draft } from './draft.js';
import { findUsed } from './references.js';

/** The data that an edit may remove. */
export interface Unused {
  readonly accessors: Set<number>;
  readonly views: Set<number>;
  /** Buffer views that something other than a plain accessor uses, so that no part of them may be cut out. */
  readonly wholeViews: ReadonlySet<number>;
}

/**
 * What the draft no longer refers to.
 *
 * @param foreign Indices that an unknown extension may hold. They count as used.
 * @param sweep Includes what the original did not refer to either.
 */
export function findUnused(draft: Draft, foreign: ReadonlySet<number>, sweep: boolean): Unused {
  const select = (list: 'accessors' | 'bufferViews', used: ReadonlySet<number>): Set<number> => {
    const unused = [...draft.list(list).keys()].filter((index) => !used.has(index) && !foreign.has(index));
    const wasUsed = sweep || unused.length === 0 ? undefined : findUsed(draft.original, list);
    return new Set(unused.filter((index) => wasUsed?.has(index) ?? true));
  };
  const accessors = select('accessors', findUsed(draft.json, 'accessors'));
  const kept = draft.list('accessors').filter((_, index) => !accessors.has(index));
  const sparse = kept
    .filter(({ sparse }) => sparse)
    .map((accessor) => ({ ...accessor, bufferView: undefined }));
  const wholeViews = new Set([...foreign, ...findUsed({ ...draft.json, accessors: sparse }, 'bufferViews')]);
  const usedViews = findUsed({ accessors: kept }, 'bufferViews');
  for (const view of wholeViews) usedViews.add(view);
  const views = select('bufferViews', usedViews);
  return { accessors, views, wholeViews };
}
