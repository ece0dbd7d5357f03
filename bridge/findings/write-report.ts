import { extname } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import type { Chain } from '../operations/chain.js';
import { readBytes } from '../workspace/read-bytes.js';
import { naming } from '../workspace/system-errors.js';
import { writeFile } from '../workspace/write.js';
import type { Results } from './results.js';

interface ReportFormat {
  /** What must come before the mark. */
  readonly prologue: string;
  render(results: Results, chain: Chain): Promise<string>;
}

/** All three formats take this as a comment. By it, a later run knows that it may replace the file. */
const MARK = '<!-- Written by takeforge check. The next run replaces it. -->\n';

const HTML: ReportFormat = {
  prologue: '<!doctype html>\n',
  render: async (results, chain) => (await import('./html.js')).toHtml(results, chain),
};

const FORMATS = new Map<string, ReportFormat>([
  [
    '.xml',
    {
      prologue: '<?xml version="1.0" encoding="UTF-8"?>\n',
      render: async (results) => (await import('./junit.js')).toJUnit(results),
    },
  ],
  ['.md', { prologue: '', render: async (results) => (await import('./markdown.js')).toMarkdown(results) }],
  ['.html', HTML],
  ['.htm', HTML],
]);

/** Refuses now what would be refused after a long run. */
export function checkReportPath(path: string): Promise<void> {
  return naming(path, () => write(path, findFormat(path).prologue, true));
}

export function writeReport(path: string, results: Results, chain: Chain): Promise<void> {
  const { prologue, render } = findFormat(path);
  return naming(path, async () => write(path, `${prologue}${MARK}${await render(results, chain)}\n`));
}

function findFormat(path: string): ReportFormat {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  throw new TakeForgeError(
    'usage',
    "a report's name must end in .xml for JUnit, .md for Markdown, or .html.",
  );
}

function write(path: string, text: string, dryRun = false): void {
  const mayReplace = (): boolean => {
    const start = readBytes(path).bytes.toString('utf8', 0, 200);
    if (start.trim() === '' || start.includes(MARK.trim())) return true;
    throw new TakeForgeError(
      'exists',
      'it exists, and is not an earlier report. Choose another name, or delete it.',
    );
  };
  writeFile(path, [Buffer.from(text)], { mayReplace, run: false, dryRun });
}
