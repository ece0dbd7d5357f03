import type { Block, Cell, Tone } from '../../../../core/pipeline/blocks.js';
import { el } from '../ui/dom.js';

const TONE_CLASSES: Readonly<Record<Tone, string>> = {
  error: 'toned error',
  warning: 'toned warning',
  good: 'toned clean',
  dim: 'dim',
};
/** A table with more columns than this does not fit the panel, so each of its rows unfolds instead. */
const MOST_COLUMNS = 4;
/** So few of those rows, such as a before and an after, start unfolded. */
const MOST_OPEN_RECORDS = 2;
/** A table with more rows than this starts folded. */
const MOST_OPEN_ROWS = 16;

type Table = Extract<Block, { kind: 'table' }>;

/** A tool's report, from the blocks that the terminal and the editor's log also lay out. */
export function renderBlocks(blocks: readonly Block[]): HTMLElement[] {
  const [shown, details] = [false, true].map((wanted) =>
    renderEach(blocks.filter(({ isDetail = false }) => isDetail === wanted)),
  );
  return details.length > 0
    ? [...shown, el('details', 'fold', el('summary', {}, 'Details'), ...details)]
    : shown;
}

function renderEach(blocks: readonly Block[]): HTMLElement[] {
  return blocks.map((block) => {
    switch (block.kind) {
      case 'text':
        return el('p', `line ${block.tone ? TONE_CLASSES[block.tone] : ''}`, block.text);
      case 'note':
        return el('p', 'note', block.text);
      case 'section':
        return el('section', {}, el('h3', {}, block.title), ...renderBlocks(block.blocks));
      case 'table':
        return block.rows.length > MOST_OPEN_ROWS
          ? el(
              'details',
              'fold',
              el(
                'summary',
                {},
                `${block.rows.length} rows${block.header ? `: ${block.header.join(', ')}` : ''}`,
              ),
              renderTable(block),
            )
          : renderTable(block);
    }
  });
}

function renderTable({ header, rows, firstNumeric = Infinity }: Table): HTMLElement {
  if (header && header.length > MOST_COLUMNS)
    return el(
      'div',
      'records',
      ...rows.map((row) => renderRecord(header, row, rows.length <= MOST_OPEN_RECORDS)),
    );
  if (!header && rows[0].length > 2 && firstNumeric === Infinity)
    return el('div', 'entries', ...rows.map(renderEntry));
  const line = (tag: 'th' | 'td', cells: readonly Cell[]): HTMLElement =>
    el(
      'tr',
      {},
      ...cells.map((cell, column) => el(tag, column >= firstNumeric ? 'number' : '', renderCell(cell))),
    );
  return el(
    'table',
    'report',
    header && el('thead', {}, line('th', header)),
    el('tbody', {}, ...rows.map((row) => line('td', row))),
  );
}

/** The panel is too narrow for a sentence beside other columns, so it goes under them. */
function renderEntry(row: readonly Cell[]): HTMLElement {
  return el('div', {}, el('div', 'entry', ...row.slice(0, -1).map(renderCell)), renderCell(row.at(-1)!));
}

/** Folded, it shows the row's first cell and those that have a tone. */
function renderRecord(
  header: readonly string[],
  [first, ...rest]: readonly Cell[],
  isOpen: boolean,
): HTMLElement {
  const toned = rest.filter((cell) => typeof cell !== 'string');
  const rows = rest.map((cell, column) => [header[column + 1], cell]);
  return el(
    'details',
    { class: 'fold', open: isOpen ? '' : undefined },
    el('summary', {}, ...[first, ...toned].map(renderCell)),
    renderTable({ kind: 'table', rows, firstNumeric: 1 }),
  );
}

function renderCell(cell: Cell): HTMLElement {
  return typeof cell === 'string' ? el('span', {}, cell) : el('span', TONE_CLASSES[cell.tone], cell.text);
}
