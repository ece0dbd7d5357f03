import type { ListedFault, ListedSource, ListedTake } from '../../../../schemas/generated/review-listing.js';
import { baseName } from '../ui/words.js';

export type Status = 'error' | 'warning' | 'checking' | 'clean';
export type Filter = 'all' | 'error' | 'warning';

/** One line of the list: a take, or a source that cannot be read. */
export interface Row {
  readonly key: string;
  readonly source: ListedSource;
  readonly index: number;
  readonly name: string;

  readonly status: Status;
  readonly faults: readonly ListedFault[];
  /** Compared in turn. Higher is worse. */
  readonly rank: readonly number[];
  /** What a search looks in. */
  readonly text: string;
}

const BEST_FIRST: readonly Status[] = ['clean', 'checking', 'warning', 'error'];
const byName = new Intl.Collator('en', { numeric: true }).compare;

export function rowsOf(source: ListedSource): Row[] {
  const unreadable: ListedTake = { name: '', faults: [{ code: 'unreadable', severity: 'error' }] };
  return (source.failure ? [unreadable] : source.takes).map((take, index) => {
    const { faults = [], isRestPose = false } = take;
    const name = isRestPose || source.failure ? baseName(source.id) : take.name;
    const status = take.faults ? (faults[0]?.severity ?? 'clean') : 'checking';
    const worst = faults.filter(({ severity }) => severity === status);
    const cm = Math.max(0, ...worst.map(({ cm = 0 }) => cm));
    return {
      key: `${source.id}#${index}`,
      source,
      index,
      name,
      status,
      faults,
      rank: [Number(Boolean(source.failure)), BEST_FIRST.indexOf(status), worst.length, cm],
      text: folded([name, source.id, ...faults.map(({ code }) => code)].join('\n')),
    };
  });
}

export function worstFirst(a: Row, b: Row): number {
  const differs = a.rank.findIndex((value, place) => value !== b.rank[place]);
  return differs >= 0
    ? b.rank[differs] - a.rank[differs]
    : byName(a.source.id, b.source.id) || a.index - b.index;
}

/** The rows that pass the filter and hold every word of the search. */
export function matching({
  rows,
  search,
  filter,
}: {
  rows: readonly Row[];
  search: string;
  filter: Filter;
}): Row[] {
  const words = folded(search).split(/\s+/);
  return rows.filter(
    ({ status, text }) =>
      (filter === 'all' || status === filter) && words.every((word) => text.includes(word)),
  );
}

/** Without letter case or accents. */
function folded(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}
