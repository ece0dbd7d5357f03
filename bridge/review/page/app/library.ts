import { clamp } from '../../../../core/math/scalar.js';
import type { ReviewListing } from '../../../../schemas/generated/review-listing.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';
import { listedRows, toRows, worstFirst, type Row } from './rows.js';
import { followListing, requestRefresh } from './server.js';
import { store } from './state.js';

/** While a folder is being checked, the page waits this long before it opens the worst take found so far. */
const FIRST_CHOICE_MS = 1200;

const rowsBySource = new Map<string, readonly Row[]>();
/** The take to select as soon as its source is listed. */
let awaited = JSON.parse(sessionStorage.getItem('selected') ?? 'null') as {
  source: string;
  take?: string;
} | null;
/** Until the user acts, the selection follows the worst take. */
let followsWorst = awaited === null;

/** Keeps the state's rows in step with the server. */
export function followLibrary(): void {
  // A server that has gone is reported by the listing.
  const refresh = (): Promise<unknown> => requestRefresh().catch(() => {});
  void refresh()
    .then(() => followListing(update))
    .catch((error) => store.set({ lost: errorMessage(error), isPlaying: false }));
  setTimeout(chooseTake, FIRST_CHOICE_MS);
  // People export from another program, or undo in the editor, and come back.
  addEventListener('focus', () => store.state.lost ?? refresh());
  for (const event of ['pointerdown', 'keydown', 'input'])
    addEventListener(event, () => (followsWorst = false), { capture: true, once: true });
  addEventListener('pagehide', () => {
    const row = selectedRow();
    if (row && !followsWorst)
      sessionStorage.setItem('selected', JSON.stringify({ source: row.source.id, take: row.take }));
  });
}

export function selectedRow(): Row | undefined {
  return store.state.rows.find(({ key }) => key === store.state.selected);
}

export function select(key: string): void {
  awaited = null;
  store.set({ selected: key });
}

/** Selects that take of the source or, where it has none such, its last: a new clip is added at the end. */
export function selectOnceListed(source: string, take?: string): void {
  awaited = { source, take };
  chooseTake();
}

/** Moves the selection up or down the list as it is filtered. */
export function selectBy(steps: number): void {
  const rows = listedRows(store.state);
  const at = rows.findIndex(({ key }) => key === store.state.selected);
  if (rows.length > 0) select(rows[at < 0 ? 0 : clamp(at + steps, 0, rows.length - 1)].key);
}

function update({ sources, removed, ...listing }: ReviewListing): void {
  for (const source of sources) rowsBySource.set(source.id, toRows(source));
  for (const id of removed) rowsBySource.delete(id);
  const held = followsWorst ? undefined : selectedRow();
  // A take that has just been repaired keeps its place while it is selected, so that the next one is still below.
  const rows = [...rowsBySource.values()]
    .flat()
    .map((row) => (row.key === held?.key && worstFirst(held, row) < 0 ? { ...row, rank: held.rank } : row));
  store.set({ listing, rows: rows.sort(worstFirst) });
  if (held && !selectedRow()) replaceSelection(held);
  chooseTake();
}

/** The selected take has gone. A source that is only unreadable for now gets its take back when it is mended. */
function replaceSelection({ source, take, name, path }: Row): void {
  const [sibling] = rowsBySource.get(source.id) ?? [];
  if (sibling) store.set({ selected: sibling.key });
  if (sibling?.source.failure) awaited = { source: source.id, take };
  else if (!source.failure)
    notify('warning', `${name} is gone`, [
      sibling ? `${path} no longer has this clip.` : `${path} was removed.`,
    ]);
}

function chooseTake(): void {
  const { listing } = store.state;
  const arrived = awaited && rowsBySource.get(awaited.source);
  if (arrived?.length && !arrived[0].source.failure)
    return select((arrived.find(({ take }) => take === awaited!.take) ?? arrived.at(-1)!).key);
  if (selectedRow() && !followsWorst) return;
  if (listing?.pending && performance.now() < FIRST_CHOICE_MS) return;
  const rows = listedRows(store.state);
  store.set({ selected: (rows.find(({ source }) => !source.failure) ?? rows.at(0))?.key });
}
