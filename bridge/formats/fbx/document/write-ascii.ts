import { isFromFile, type NewRecord, type NewValue, type RecordEdits } from './edits.js';
import type { FbxFile, FbxRecord } from './records.js';

const [TAB, LF, CR, SPACE] = [9, 10, 13, 32];
/** The FBX SDK wraps its lists too. */
const NUMBERS_PER_LINE = 64;
/** Before this version, a key's data words are written as floats. */
const BITS_VERSION = 7200;

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly parts: readonly Uint8Array[];
}

/** The file with the edits made. New lines take the file's line ending, and the indent of their neighbours. */
export function writeAscii(edits: RecordEdits): Uint8Array[] {
  const { bytes } = edits.file;
  const printer = new Printer(edits.file);
  const splices = edits.list().map(({ record, replacement, appended }): Splice => {
    const { start, end } = record;
    const indent = bytes.toString('latin1', skipBack(bytes, start, [TAB, SPACE]), start);
    if (replacement?.length === 0) return { start: findLeadStart(bytes, record), end, parts: [] };
    if (replacement) return { start: skipBack(bytes, start), end, parts: printer.print(replacement, indent) };
    const children = printer.print(appended, `${indent}\t`);
    const close = Buffer.from(`${printer.lineEnd}${indent}}`);
    if (record.bodyStart === end) return { start: end, end, parts: [Buffer.from(' {'), ...children, close] };
    return { start: skipBack(bytes, end - 1), end, parts: [...children, close] };
  });

  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const splice of splices.sort((a, b) => a.start - b.start)) {
    // It lies inside a record that has been replaced.
    if (splice.start < copied) continue;
    parts.push(bytes.subarray(copied, splice.start), Buffer.concat(splice.parts));
    copied = splice.end;
  }
  return [...parts, bytes.subarray(copied)];
}

function skipBack(bytes: Buffer, from: number, over = [TAB, LF, CR, SPACE]): number {
  let at = from;
  while (over.includes(bytes[at - 1])) at--;
  return at;
}

/** Where the space before a record starts. Exporters put a comment above each connection, which goes with it. */
function findLeadStart(bytes: Buffer, { name, start }: FbxRecord): number {
  const leadStart = skipBack(bytes, start);
  const lineStart = bytes.lastIndexOf(LF, leadStart - 1) + 1;
  const isCommented =
    name === 'C' && /^\s*;\w*::[^\r]*$/.test(bytes.toString('latin1', lineStart, leadStart));
  return isCommented ? skipBack(bytes, lineStart) : leadStart;
}

class Printer {
  readonly lineEnd: string;

  constructor(private readonly file: FbxFile) {
    this.lineEnd = /\r\n|\r|\n/.exec(file.bytes.toString('latin1', 0, 4096))?.[0] ?? '\n';
  }

  /** Each record on a new line. */
  print(records: readonly (NewRecord | FbxRecord)[], indent: string): Uint8Array[] {
    const newLine = this.lineEnd + indent;
    return records.flatMap((record) => {
      if (isFromFile(record))
        return [Buffer.from(newLine), this.file.bytes.subarray(record.start, record.end)];
      const head = `${newLine}${record.name}: ${record.values.map((value) => this.printValue(value, newLine)).join(', ')}`;
      if (!record.children) return Buffer.from(head);
      return [
        Buffer.from(`${head} {`),
        ...this.print(record.children, `${indent}\t`),
        Buffer.from(`${newLine}}`),
      ];
    });
  }

  private printValue(value: NewValue, newLine: string): string {
    if (typeof value === 'string') return `"${value.replaceAll('"', '&quot;').replace(/[\r\n]/g, ' ')}"`;
    switch (value.type) {
      case 'name':
        return this.printValue(`${value.className}::${value.name}`, newLine);
      case 'R':
        return `"${Buffer.from(value.value).toString('base64')}"`;
      case 'I':
      case 'D':
      case 'L':
        return String(value.value);
      default: {
        const isBits = value.type === 'bits' && this.file.version >= BITS_VERSION;
        const numbers = isBits ? new Int32Array(Float32Array.from(value.value).buffer) : value.value;
        const words = Array.from(numbers, (number, index) => {
          // Nine digits tell any two floats apart.
          const word =
            value.type === 'f' ? String(Number(Math.fround(number).toPrecision(9))) : String(number);
          return index > 0 && index % NUMBERS_PER_LINE === 0 ? this.lineEnd + word : word;
        });
        return `*${words.length} {${newLine}\ta: ${words.join(',')}${newLine}}`;
      }
    }
  }
}
