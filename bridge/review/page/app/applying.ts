import { el } from '../ui/dom.js';
import { dialog, notify } from '../ui/notices.js';
import { baseName, counted, messageOf } from '../ui/words.js';
import { sendApply } from './bridge.js';
import { forgetLegEdits } from './leg-editing.js';
import { selectOnceListed } from './library.js';
import { syncRepairOf } from './previewing.js';
import { matching, type Row } from './rows.js';
import { store, TOOL_NAMES, type State } from './state.js';

const MOST_LINES = 4;
let isStopAsked = false;

export function canApply({ preview, applying, isLoading, isPreviewing, isPosing, lost }: State): boolean {
  return preview?.study !== undefined && !(applying || isLoading || isPreviewing || isPosing || lost);
}

/** Writes what the preview shows. */
export async function applyPreview(): Promise<void> {
  if (!canApply(store.state)) return;
  const [{ row, take }, { repair }] = [store.state.shown!, store.state.preview!];
  const source = row.source.id;
  store.set({ applying: { done: 0, total: 1 } });
  try {
    const request = { source, fingerprint: take.fingerprint, takes: [row.index], repair };
    const { written = source, warnings } = await sendApply(request);
    const outcome = written === source ? undoHint(source) : `Wrote ${written}. The original is unchanged.`;
    const title =
      repair.tool === 'leg-bake' ? `Baked ${row.name}` : `${TOOL_NAMES[repair.tool]} applied to ${row.name}`;
    notify(warnings.length > 0 ? 'warning' : 'clean', title, [outcome, ...warnings]);
    if (repair.tool === 'leg-bake') forgetLegEdits(row.key);
    if (store.state.selected === row.key) selectOnceListed(`${written}#${row.index}`);
  } catch (error) {
    notify('error', 'Nothing was written', [`${baseName(source)}: ${messageOf(error)}`]);
  } finally {
    store.set({ applying: undefined });
  }
}

/** The listed takes that Sync IK Bones would repair in place. */
export function rowsToSync(state: State): Row[] {
  const codes = state.onlyParked ? ['ik-parked'] : ['ik-parked', 'ik-drift'];
  return matching(state).filter(
    ({ source, faults }) => !source.copyOnly && faults.some(({ code }) => codes.includes(code)),
  );
}

/** Syncs them all, with one write for each source. One that fails does not stop the rest. */
export async function syncAll(): Promise<void> {
  const [rows, repair] = [rowsToSync(store.state), syncRepairOf(store.state)];
  if (!(await confirmSync(rows))) return;
  const takesBySource = new Map<Row['source'], number[]>();
  for (const { source, index } of rows)
    takesBySource.set(source, [...(takesBySource.get(source) ?? []), index]);

  const problems = new Set<string>();
  let [done, repaired] = [0, 0];
  isStopAsked = false;
  for (const [{ id, fingerprint }, takes] of takesBySource) {
    if (isStopAsked || store.state.lost) break;
    store.set({ applying: { done, total: rows.length } });
    try {
      const { changed, warnings } = await sendApply({ source: id, fingerprint, takes, repair });
      repaired += changed;
      for (const warning of warnings) problems.add(warning);
    } catch (error) {
      problems.add(`${id}: ${messageOf(error)}`);
    }
    done += takes.length;
  }
  store.set({ applying: undefined });
  const lines = [...problems].slice(0, MOST_LINES);
  if (problems.size > MOST_LINES) lines.push(`And ${problems.size - MOST_LINES} more.`);
  if (repaired > 0) lines.push(undoHint());
  const kind = problems.size === 0 ? 'clean' : repaired > 0 ? 'warning' : 'error';
  notify(kind, `Repaired ${repaired} of ${counted(rows.length, 'take')}`, lines);
}

export function stopSyncing(): void {
  isStopAsked = true;
}

function confirmSync(rows: readonly Row[]): Promise<boolean> {
  const isEditor = store.state.listing?.host === 'editor';
  const sources = counted(new Set(rows.map(({ source }) => source.id)).size, isEditor ? 'asset' : 'file');
  const moving = rows.filter(({ faults }) => faults.some(({ code }) => code === 'ik-drift')).length;
  const body = el(
    'div',
    {},
    el('p', {}, `This changes ${sources} in place. ${undoHint()}`),
    moving > 0 &&
      !store.state.onlyParked &&
      el(
        'p',
        'note warning',
        `In ${counted(moving, 'take')}, IK bones that move would be replaced. If they are offset on purpose, cancel and turn on Only parked bones.`,
      ),
  );
  return dialog(`Sync IK Bones in ${counted(rows.length, 'take')}?`, body, 'Sync all');
}

function undoHint(source?: string): string {
  return store.state.listing?.host === 'editor'
    ? 'Each take is one undo step in the editor, and is left for you to save.'
    : `takeforge undo takes ${source ? `the change to ${source}` : 'each change'} back.`;
}
