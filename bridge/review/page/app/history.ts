import { counted } from '../../../../core/words.js';
import { button } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';
import { sendUndo } from './server.js';
import { store, type HistoryEntry, type Write } from './state.js';

/** Adds an Apply to the history, and returns its Undo button, if it has one. */
export function recordApply(title: string, writes: readonly Write[]): HTMLElement | undefined {
  if (writes.length === 0) return undefined;
  const entry = { title, time: Date.now(), writes };
  store.set({ history: [entry, ...store.state.history] });
  return undoButton(entry);
}

export function undoButton(entry: HistoryEntry): HTMLElement | undefined {
  return entry.writes.some(isUndoable) ? button('secondary', () => void undo(entry.time), 'Undo') : undefined;
}

export function isUndoable({ write, isUndone }: Write): boolean {
  return write !== undefined && !isUndone;
}

/** A write that is refused stays in the history, to be tried again. */
async function undo(time: number): Promise<void> {
  const entry = store.state.history.find((each) => each.time === time)!;
  if (store.state.applying) return;
  store.set({ applying: { done: 0, total: 1 } });
  const problems: string[] = [];
  const writes: Write[] = [];
  for (const write of entry.writes) {
    try {
      if (isUndoable(write)) await sendUndo(write.write!);
      writes.push({ ...write, isUndone: write.write !== undefined });
    } catch (error) {
      problems.push(`${write.source}: ${errorMessage(error)}`);
      writes.push(write);
    }
  }
  const updated = { ...entry, writes };
  store.set({
    applying: undefined,
    history: store.state.history.map((each) => (each === entry ? updated : each)),
  });
  const tried = entry.writes.filter(isUndoable).length;
  if (problems.length === 0) return notify('clean', 'Undone', [entry.title]);
  const title =
    problems.length === tried
      ? 'Nothing was undone'
      : `Undid ${tried - problems.length} of ${counted(tried, 'file')}`;
  notify('error', title, problems, undoButton(updated));
}
