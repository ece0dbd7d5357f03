const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;

export type Style = keyof typeof CODES;

/** Users' text goes through here, so that none can steer the terminal. */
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

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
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
