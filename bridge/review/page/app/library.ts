import type { ReviewListing } from '../../../../schemas/generated/review-listing.js';
import { clamp } from '../../../../core/math/scalar.js';
import { messageOf } from '../ui/words.js';
import { followListing, requestRefresh } from './bridge.js';
import { matching, rowsOf, worstFirst, type Row } from './rows.js';
import { store } from './state.js';

/** A large folder opens on the worst take found within this time. */
const FIRST_CHOICE_MS = 1200;

const rowsBySource = new Map<string, readonly Row[]>();
/** The take to select as soon as it is listed. */
let awaited = sessionStorage.getItem('selected') ?? undefined;

/** Keeps the state's rows in step with the bridge. */
export function followLibrary(): void {
  followListing(update).catch((error) => store.set({ lost: messageOf(error), isPlaying: false }));
  setTimeout(chooseFirst, FIRST_CHOICE_MS);
  // People export from another program and come back. A bridge that has gone is reported by the listing.
  addEventListener('focus', () => store.state.lost ?? requestRefresh().catch(() => {}));
}

export function select(key: string): void {
  awaited = undefined;
  sessionStorage.setItem('selected', key);
  store.set({ selected: key });
}

export function selectOnceListed(key: string): void {
  awaited = key;
  chooseFirst();
}

/** Moves the selection up or down the list as it is filtered. */
export function selectBy(steps: number): void {
  const rows = matching(store.state);
  const at = rows.findIndex(({ key }) => key === store.state.selected);
  if (rows.length > 0) select(rows[at < 0 ? 0 : clamp(at + steps, 0, rows.length - 1)].key);
}

function update({ sources, removed, ...listing }: ReviewListing): void {
  for (const source of sources) rowsBySource.set(source.id, rowsOf(source));
  for (const id of removed) rowsBySource.delete(id);
  // A take that has just been repaired keeps its place while it is selected, so that the next one is still below.
  const held = store.state.rows.find(({ key }) => key === store.state.selected);
  const rows = [...rowsBySource.values()]
    .flat()
    .map((row) => (row.key === held?.key && worstFirst(held, row) < 0 ? { ...row, rank: held.rank } : row));
  store.set({ listing, rows: rows.sort(worstFirst) });
  chooseFirst();
}

function chooseFirst(): void {
  const { rows, selected, listing } = store.state;
  if (rows.some(({ key }) => key === awaited)) return select(awaited!);
  if (rows.some(({ key }) => key === selected)) return;
  if (listing?.pending && performance.now() < FIRST_CHOICE_MS) return;
  const first = rows.find(({ source }) => !source.failure) ?? rows.at(0);
  store.set({ selected: first?.key });
}
