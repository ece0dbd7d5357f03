import { store } from '../app/state.js';
import { button, el, fill } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { counted } from '../ui/words.js';

export function header(showHelp: () => void): HTMLElement {
  const [place, status] = [el('div', 'place'), el('div', { class: 'status' })];
  store.watch(['listing', 'selected'], ({ listing, rows, selected }) => {
    const row = rows.find(({ key }) => key === selected);
    const steps =
      listing?.host === 'editor'
        ? [row?.source.id ?? listing.title]
        : [listing?.title, row?.source.id, row?.name];
    fill(
      place,
      ...[...new Set(steps)].map(
        (step) => step !== undefined && el('span', { class: 'clipped', title: step }, step),
      ),
    );
    document.title = [row?.name, 'TakeForge Review'].filter(Boolean).join(' · ');
  });
  store.watch(['listing', 'lost'], ({ listing, lost }) => {
    status.className = lost ? 'status error' : 'status';
    if (lost) fill(status, icon('error'), el('span', { role: 'alert' }, lost));
    else if (listing?.pending)
      fill(status, icon('checking'), `Checking, ${counted(listing.pending, 'file')} to go`);
    else fill(status, listing?.host === 'editor' && 'Takes from the editor');
  });
  return el(
    'header',
    'header',
    el('h1', {}, el('img', { src: 'icon.svg', alt: '' }), 'TakeForge', el('span', 'dim', 'Review')),
    place,
    status,
    button({ class: 'quiet', title: 'Keyboard shortcuts (?)' }, showHelp, icon('keyboard'), 'Shortcuts'),
  );
}
