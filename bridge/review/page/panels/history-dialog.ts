import { counted } from '../../../../core/words.js';
import { isUndoable, undoButton } from '../app/history.js';
import { isInEditor, store, type HistoryEntry } from '../app/state.js';
import { openDialog } from '../ui/dialog.js';
import { el, pathLabel } from '../ui/dom.js';

/** Everything that this page has written, newest first. */
export function showHistory(): void {
  const list = el('ul', 'history', ...store.state.history.map(historyItem));
  const dialog = openDialog('History', list);
  list.addEventListener('click', ({ target }) => (target as Element).closest('button') && dialog.close());
}

function historyItem(entry: HistoryEntry): HTMLElement {
  const { title, time, writes } = entry;
  const isEditor = isInEditor(store.state);
  const state = isEditor
    ? 'Undo it in the editor'
    : writes.some(({ isUndone }) => isUndone)
      ? 'Undone'
      : 'A copy';
  const left = writes.filter(isUndoable);
  const files = left.length > 0 ? left : writes;
  return el(
    'li',
    {},
    el('time', 'dim', new Date(time).toLocaleTimeString([], { timeStyle: 'short' })),
    el(
      'div',
      { title: files.map(({ source }) => source).join('\n') },
      el('div', {}, title),
      pathLabel(
        'dim',
        files.length === 1 ? files[0].source : counted(files.length, isEditor ? 'asset' : 'file'),
      ),
    ),
    undoButton(entry) ?? el('span', 'dim', state),
  );
}
