import { select, selectBy } from '../app/library.js';
import { matching, type Filter, type Row } from '../app/rows.js';
import { store } from '../app/state.js';
import { choice } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { baseName, figure } from '../ui/words.js';

/** As in the style sheet. */
const ROW_PIXELS = 46;
const SPARE_ROWS = 4;
const FILTERS: readonly (readonly [Filter, string])[] = [
  ['all', 'All'],
  ['error', 'Errors'],
  ['warning', 'Warnings'],
];

/** The takes, worst first. Only the rows in view exist, so its cost does not grow with the library. */
export function takeList(): { element: HTMLElement; focusSearch(): void } {
  const search = searchField();
  const list = el('div', {
    class: 'take-rows',
    role: 'listbox',
    tabindex: 0,
    'aria-label': 'Takes, worst first',
  });
  const empty = el('p', 'empty');
  const scroller = el('div', 'scrolling', list, empty);
  let rows: Row[] = [];

  const draw = (): void => {
    const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const count = Math.ceil(scroller.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS;
    fill(
      list,
      ...rows.slice(first, first + count).map((row, index) => rowElement(row, first + index, rows.length)),
    );
  };

  store.watch(['rows', 'search', 'filter'], (state) => {
    rows = matching(state);
    list.style.height = `${rows.length * ROW_PIXELS}px`;
    empty.textContent = rows.length === 0 && state.rows.length > 0 ? 'No take matches.' : '';
    draw();
  });
  store.watch(['search', 'filter'], () => scroller.scrollTo(0, 0));
  store.watch(['selected', 'search', 'filter'], ({ selected }) => {
    const at = rows.findIndex(({ key }) => key === selected);
    const top = at * ROW_PIXELS;
    if (at >= 0)
      scroller.scrollTop = Math.max(
        Math.min(scroller.scrollTop, top),
        top + ROW_PIXELS - scroller.clientHeight,
      );
    draw();
  });
  scroller.addEventListener('scroll', draw);
  new ResizeObserver(draw).observe(scroller);
  list.setAttribute('aria-activedescendant', 'selected-take');

  const tools = el(
    'div',
    'list-tools',
    el('label', 'search', icon('search'), search, el('kbd', {}, '/')),
    filters(),
  );
  return {
    element: el('nav', { class: 'takes', 'aria-label': 'Takes' }, tools, scroller),
    focusSearch: () => (search.focus(), search.select()),
  };
}

function searchField(): HTMLInputElement {
  const field = el('input', {
    type: 'search',
    placeholder: 'Take, file or fault',
    'aria-label': 'Search',
    spellcheck: false,
  });
  field.addEventListener('input', () => store.set({ search: field.value }));
  field.addEventListener('keydown', ({ key }) => {
    if (key === 'Enter') selectBy(0);
    if (key === 'Enter' || (key === 'Escape' && field.value === '')) field.blur();
  });
  return field;
}

function filters(): HTMLElement {
  return choice(
    'filter',
    'Filter',
    FILTERS.map(([filter, name]) => {
      const count = el('b', filter);
      store.watch(
        ['rows', 'search'],
        (state) => (count.textContent = matching({ ...state, filter }).length.toLocaleString('en')),
      );
      return [filter, el('span', {}, `${name} `, count)];
    }),
  );
}

function rowElement(
  { key, name, source, status, faults, isRestPose }: Row,
  place: number,
  total: number,
): HTMLElement {
  const isSelected = key === store.state.selected;
  const [worst] = faults;
  const verdict = worst ? `${worst.code}${faults.length > 1 ? ` +${faults.length - 1}` : ''}` : '';
  const home =
    isRestPose || source.failure || store.state.listing?.host === 'editor'
      ? source.id.slice(0, -baseName(source.id).length)
      : source.id;
  const element = el(
    'div',
    {
      class: `take ${status}`,
      role: 'option',
      id: isSelected ? 'selected-take' : undefined,
      title: [name, source.id, faults.map(({ code }) => code).join(', ')].join('\n').trim(),
      'aria-selected': isSelected,
      'aria-posinset': place + 1,
      'aria-setsize': total,
    },
    icon(status),
    el('span', 'name clipped', name),
    el('span', 'size', worst?.cm === undefined ? '' : `${figure(worst.cm)} cm`),
    el('span', 'home clipped', home || source.failure?.message),
    el('span', 'verdict', verdict),
  );
  element.style.top = `${place * ROW_PIXELS}px`;
  // Rows are made anew while a scan runs, so a press and its release may not meet the same element.
  element.addEventListener('mousedown', (press) => {
    press.preventDefault();
    element.parentElement?.focus({ preventScroll: true, focusVisible: false });
    select(key);
  });
  return element;
}
