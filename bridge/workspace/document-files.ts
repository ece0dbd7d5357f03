import { checkLimit } from '../../core/limits.js';
import type { DocumentFormat, Documents } from '../../core/options.js';
import { decodeText } from '../formats/text.js';
import { readBytes, type ReadFile } from './read-bytes.js';
import { naming } from './system-errors.js';
import { writeFile, type WriteOptions } from './write.js';

/** The text of a JSON file that a person may have saved in any encoding. */
export function readText(path: string): { text: string; file: ReadFile } {
  const file = readBytes(path);
  checkLimit('requestBytes', file.bytes.length, 'it');
  return { text: decodeText(file.bytes), file };
}

/** Errors name the file and the line. The parser brings in the schema validator, so it loads only when it is needed. */
export function readDocument<Format extends DocumentFormat>(
  format: Format,
  path: string,
): Promise<{ value: Documents[Format]; file: ReadFile }> {
  return naming(path, async () => {
    const { text, file } = readText(path);
    return { value: (await import('../formats/documents.js')).parseDocument(format, text), file };
  });
}

export function writeDocument(path: string, document: unknown, options: WriteOptions): Promise<void> {
  return naming(path, () => writeFile(path, [Buffer.from(`${layOut(document, '')}\n`)], options));
}

/** JSON that is easy to edit and to compare: a list stays on one line, unless it holds objects or is a curve's keys. */
function layOut(value: unknown, indent: string, name = ''): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const isRecord = (item: unknown): boolean =>
    typeof item === 'object' && item !== null && !Array.isArray(item);
  if (isList && name !== 'keys' && !value.some(isRecord))
    return `[${value.map((item) => layOut(item, indent)).join(', ')}]`;
  const inner = `${indent}  `;
  const lines = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) =>
      isList ? layOut(item, inner) : `${JSON.stringify(key)}: ${layOut(item, inner, key)}`,
    );
  const [open, close] = isList ? '[]' : '{}';
  return lines.length === 0
    ? open + close
    : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}
