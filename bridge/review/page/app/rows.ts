import type { ListedFault, ListedSource, ListedTake } from '../../../../schemas/generated/review-listing.js';
import { baseName } from '../ui/words.js';

export type Status = 'error' | 'warning' | 'checking' | 'clean';
export type Filter = 'all' | 'error' | 'warning';

/** One line of the list: a take, or a source that cannot be read. */
export interface Row {
  /** It stays the same when the source gains or loses other clips. */
  readonly key: string;
  readonly source: ListedSource;
  /** The take's id within its source. */
  readonly take: string;
  readonly name: string;
  /** Where the user would look for the source: its /Game path, or else its path within the folder. */
  readonly path: string;
  readonly status: Status;
  /** Errors and warnings. */
  readonly faults: readonly ListedFault[];
  /** Compared item by item. Higher is worse. */
  readonly rank: readonly number[];
  /** The name and the path, as a search compares them. */
  readonly text: string;
  /** Of every finding, notes and accepted ones included. */
  readonly codes: readonly string[];
}

/** The rows, and what narrows them. */
export interface ListView {
  /** Worst first. */
  readonly rows: readonly Row[];
  readonly search: string;
  readonly filter: Filter;
  /** The start of the paths that are listed: empty, or a folder with its closing slash. */
  readonly folder: string;
}

export const LIST_VIEW = ['rows', 'search', 'filter', 'folder'] as const;

const BEST_FIRST: readonly Status[] = ['clean', 'checking', 'warning', 'error'];

export const compareNames = new Intl.Collator('en', { numeric: true }).compare;

export function toRows(source: ListedSource): Row[] {
  const unreadable: ListedTake = { id: '', name: '', faults: [{ code: 'unreadable', severity: 'error' }] };
  const path = source.assetPath ?? source.id;
  return (source.failure ? [unreadable] : source.takes).map((take) => {
    const faults = take.faults?.filter(({ severity }) => severity !== 'note') ?? [];
    const name = take.isRestPose || source.failure ? baseName(source.id) : take.name;
    const status = take.faults ? ((faults[0]?.severity as Status | undefined) ?? 'clean') : 'checking';
    const worst = faults.filter(({ severity }) => severity === status);
    const cm = Math.max(0, ...worst.map(({ cm = 0 }) => cm));
    return {
      key: `${source.id}\n${take.id}`,
      source,
      take: take.id,
      name,
      path,
      status,
      faults,
      rank: [Number(Boolean(source.failure)), BEST_FIRST.indexOf(status), worst.length, cm],
      text: fold([name, path].join('\n')),
      codes: take.faults?.map(({ code }) => code) ?? [],
    };
  });
}

/** Takes of one source that rank alike keep the source's order, since sorting is stable. */
export function worstFirst(a: Row, b: Row): number {
  const differs = a.rank.findIndex((value, place) => value !== b.rank[place]);
  return differs >= 0 ? b.rank[differs] - a.rank[differs] : compareNames(a.path, b.path);
}

/** The rows in the folder that pass the filter and match every word of the search. */
export function listedRows({ rows, search, filter, folder }: ListView): Row[] {
  const words = fold(search).split(/\s+/);
  return rows.filter(
    (row) =>
      row.path.startsWith(folder) &&
      (filter === 'all' || row.faults.some(({ severity }) => severity === filter)) &&
      words.every((word) => matchesWord(row, word)),
  );
}

/** Whether the search, the filter or the folder leaves this row out of the list. */
export function isHidden(view: ListView, key: string | undefined): boolean {
  const rows = view.rows.filter((row) => row.key === key);
  return rows.length > 0 && listedRows({ ...view, rows }).length === 0;
}

/** A code matches only whole, or from its start past the hyphen, so that `loop` finds loops and not `loop-seam`. */
function matchesWord({ text, codes }: Row, word: string): boolean {
  return (
    text.includes(word) ||
    codes.some((code) => code === word || (word.includes('-') && code.startsWith(word)))
  );
}

/** Without letter case or accents. */
function fold(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}
