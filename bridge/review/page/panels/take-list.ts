import { clamp } from '../../../../core/math/scalar.js';
import { select, selectBy, selectedRow } from '../app/library.js';
import { isHidden, LIST_VIEW, listedRows, type Filter, type Row } from '../app/rows.js';
import { store } from '../app/state.js';
import { choice } from '../app/controls.js';
import { button, el, fill, pathLabel } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { baseName, formatNumber } from '../ui/words.js';
import { folderTree } from './folder-tree.js';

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
    'aria-activedescendant': 'selected-take',
  });
  const empty = el('p', 'empty');
  const scroller = el('div', 'scrolling', list, empty);
  let rows: Row[] = [];

  const draw = (): void => {
    const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const count = Math.ceil(scroller.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS;
    const wanted = rows
      .slice(first, first + count)
      .map((row, index) => placeRow(row, first + index, rows.length));
    // A row that stays in view is left in the document, where it keeps its layout and its tooltip.
    for (const child of [...list.children]) if (!wanted.includes(child as HTMLElement)) child.remove();
    wanted.forEach(
      (element, index) =>
        list.children[index] === element || list.insertBefore(element, list.children[index]),
    );
  };

  let last = store.state;
  store.watch([...LIST_VIEW, 'selected', 'unbaked'], (state) => {
    const isNewSearch =
      state.search !== last.search || state.filter !== last.filter || state.folder !== last.folder;
    const from = isNewSearch ? 0 : scroller.scrollTop;
    rows = listedRows(state);
    list.style.height = `${rows.length * ROW_PIXELS}px`;
    empty.textContent = rows.length === 0 && state.rows.length > 0 ? 'No take matches.' : '';
    if (isNewSearch || state.selected !== last.selected) {
      const top = ROW_PIXELS * rows.findIndex(({ key }) => key === state.selected);
      scroller.scrollTop = top < 0 ? from : clamp(from, top + ROW_PIXELS - scroller.clientHeight, top);
    }
    last = state;
    draw();
  });
  scroller.addEventListener('scroll', draw);
  new ResizeObserver(draw).observe(scroller);

  const tools = el(
    'div',
    'list-tools',
    el('label', 'search', icon('search'), search, el('kbd', {}, '/')),
    filters(),
    folderTree(),
    hiddenNotice(),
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
  store.watch(['search'], ({ search }) => (field.value = search));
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
        ['rows', 'search', 'folder'],
        (state) => (count.textContent = String(listedRows({ ...state, filter }).length)),
      );
      return [filter, el('span', {}, `${name} `, count)];
    }),
  );
}

/** Says so when the take on screen is not in the list. */
function hiddenNotice(): HTMLElement {
  const text = el('span');
  const reveal = button('secondary', () => store.set({ search: '', filter: 'all', folder: '' }), 'Show all');
  const notice = el('div', { class: 'hidden-take', role: 'status' }, text, reveal);
  store.watch([...LIST_VIEW, 'selected'], (state) => {
    notice.hidden = !isHidden(state, state.selected);
    if (!notice.hidden) fill(text, `${selectedRow()!.name} is open, but not listed.`);
  });
  return notice;
}

const rowElements = new WeakMap<Row, HTMLElement>();

function placeRow(row: Row, place: number, total: number): HTMLElement {
  if (!rowElements.has(row)) rowElements.set(row, rowElement(row));
  const isSelected = row.key === store.state.selected;
  const element = Object.assign(rowElements.get(row)!, {
    id: isSelected ? 'selected-take' : '',
    ariaSelected: String(isSelected),
    ariaPosInSet: String(place + 1),
    ariaSetSize: String(total),
  });
  element.querySelector<HTMLElement>('.unbaked')!.hidden = !store.state.unbaked.has(row.key);
  element.style.top = `${place * ROW_PIXELS}px`;
  return element;
}

function rowElement({ key, name, path, source, status, faults }: Row): HTMLElement {
  const [worst] = faults;
  const verdict = worst ? `${worst.code}${faults.length > 1 ? ` +${faults.length - 1}` : ''}` : '';
  // Where the row has its source's name, the second line gives only the folder.
  const home = name === baseName(path) ? path.slice(0, -name.length - 1) : path;
  const element = el(
    'div',
    {
      class: `take ${status}`,
      role: 'option',
      title: [name, path, faults.map(({ code }) => code).join(', ')].join('\n').trim(),
    },
    icon(status),
    el(
      'div',
      {},
      el('span', 'name clipped', name),
      el('span', { class: 'unbaked', title: 'It has leg edits that are not baked' }, 'edited'),
      el('span', 'size', worst?.cm === undefined ? '' : `${formatNumber(worst.cm)} cm`),
    ),
    el(
      'div',
      {},
      source.failure ? el('span', 'home clipped', source.failure.message) : pathLabel('home', home),
      el('span', 'verdict', verdict),
    ),
  );
  // Rows move while a scan runs, so a press and its release may not meet the same element.
  element.addEventListener('mousedown', (press) => {
    press.preventDefault();
    element.parentElement?.focus({ preventScroll: true, focusVisible: false });
    select(key);
  });
  return element;
}
