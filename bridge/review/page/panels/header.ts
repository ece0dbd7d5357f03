import { counted } from '../../../../core/words.js';
import { selectedRow } from '../app/library.js';
import { isInEditor, store } from '../app/state.js';
import { button, el, fill, pathLabel } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { showHistory } from './history-dialog.js';

export function header(showHelp: () => void): HTMLElement {
  const [place, status] = [el('div', 'place'), el('div')];
  store.watch(['listing', 'selected'], ({ listing }) => {
    const row = selectedRow();
    const isAsset = isInEditor(store.state) || row?.source.assetPath !== undefined;
    const steps = isAsset ? [row?.path ?? listing?.title] : [listing?.title, row?.path, row?.name];
    fill(
      place,
      ...[...new Set(steps)].map((step) => step !== undefined && el('div', {}, pathLabel('', step))),
    );
    document.title = [row?.name, 'TakeForge Review'].filter(Boolean).join(' · ');
  });
  store.watch(['listing', 'lost'], ({ listing, lost }) => {
    status.className = lost ? 'status error' : 'status';
    if (lost) fill(status, icon('error'), el('span', { role: 'alert' }, lost));
    else if (listing?.pending)
      fill(status, icon('checking'), `Checking, ${counted(listing.pending, 'file')} to go`);
    else fill(status, isInEditor(store.state) && 'Takes from the editor');
  });
  const history = button(
    { class: 'quiet', title: 'What this page has written, with Undo' },
    showHistory,
    icon('history'),
    'History',
  );
  store.watch(['history'], (state) => (history.disabled = state.history.length === 0));
  return el(
    'header',
    'header',
    el('h1', {}, el('img', { src: 'icon.svg', alt: '' }), 'TakeForge', el('span', 'dim', 'Review')),
    place,
    status,
    history,
    button({ class: 'quiet', title: 'Keyboard shortcuts (?)' }, showHelp, icon('keyboard'), 'Shortcuts'),
  );
}
