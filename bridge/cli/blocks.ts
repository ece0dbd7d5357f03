import type { Block, Cell, Tone } from '../../core/pipeline/blocks.js';
import { indent, plain, styled, type Style } from './terminal.js';

const STYLES: Record<Tone, Style> = { error: 'red', warning: 'yellow', good: 'green', dim: 'dim' };

/** Lays out the reports of one run as lines that are safe to print. */
export class BlockPrinter {
  private readonly lastShared = new Map<string, string>();

  lines(blocks: readonly Block[]): string[] {
    return blocks.flatMap((block) => {
      if (block.kind === 'text') return styled(block.text, block.tone && STYLES[block.tone]);
      if (block.kind === 'note') return styled(block.text, 'yellow');
      if (block.kind === 'table') return tableLines(block);
      const lines = [plain(block.title), ...indent(this.lines(block.blocks))];
      if (!block.isShared) return lines;
      const isRepeat = this.lastShared.get(block.title) === lines.join('\n');
      this.lastShared.set(block.title, lines.join('\n'));
      return isRepeat ? [] : lines;
    });
  }
}

function tableLines({ header, rows, firstNumeric = Infinity }: Extract<Block, { kind: 'table' }>): string[] {
  const headed = header ? [header.map((text): Cell => ({ text, tone: 'dim' })), ...rows] : rows;
  const cells = headed.map((row) =>
    row.map((cell) =>
      typeof cell === 'string' ? { text: plain(cell) } : { text: plain(cell.text), style: STYLES[cell.tone] },
    ),
  );
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column].text.length), 0),
  );
  const pad = (text: string, column: number): string =>
    column >= firstNumeric
      ? text.padStart(widths[column])
      : column < widths.length - 1
        ? text.padEnd(widths[column])
        : text;
  return cells.map((row) =>
    row
      .map(({ text, style }, column) => styled(pad(text, column), style))
      .join('  ')
      .trimEnd(),
  );
}
