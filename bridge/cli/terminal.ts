const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;

export type Style = keyof typeof CODES;

/** Text for one cell or line. Users' names go through here, so that none can steer the terminal. */
export type Cell = string | { readonly text: string; readonly style: Style };

export function plain(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Safe text, coloured on a terminal unless NO_COLOR is set. */
export function styled(text: string, style?: Style, stream: { isTTY?: boolean } = process.stdout): string {
  return style && stream.isTTY && !process.env.NO_COLOR
    ? `\x1b[${CODES[style]}m${plain(text)}\x1b[0m`
    : plain(text);
}

/** Lines of aligned columns under a dim header. Columns from `firstNumeric` on are aligned right. */
export function table(
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
  firstNumeric = header.length,
): string[] {
  const cells = [header.map((text): Cell => ({ text, style: 'dim' })), ...rows].map((row) =>
    row.map((cell) =>
      typeof cell === 'string'
        ? { text: plain(cell), style: undefined }
        : { ...cell, text: plain(cell.text) },
    ),
  );
  const widths = header.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column].text.length), 0),
  );
  const pad = (text: string, column: number): string =>
    column >= firstNumeric
      ? text.padStart(widths[column])
      : column < header.length - 1
        ? text.padEnd(widths[column])
        : text;
  return cells.map((row) =>
    row.map(({ text, style }, column) => styled(pad(text, column), style)).join('  '),
  );
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** `1 clip`, `2 clips` */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`);
}

export function printError(message: string): void {
  process.stderr.write(
    `${styled('error:', 'red', process.stderr)} ${process.env.TAKEFORGE_DEBUG ? message : plain(message)}\n`,
  );
}

export function printWarning(message: string): void {
  process.stderr.write(`${styled('warning:', 'yellow', process.stderr)} ${plain(message)}\n`);
}
