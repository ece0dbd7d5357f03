/** Replaces the bytes from `start` to `end`. */
interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

type Container = Record<string | number, unknown>;

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** Or-ing this bit turns a square bracket into the matching brace. */
const AS_BRACE = 0x20;

/**
 * Rewrites the JSON `source`, which parsed to `before`, so that it parses to `after`. Whatever the two share
 * by identity keeps its exact bytes: layout, key order, `1.0`, and integers too large for JavaScript.
 */
export function patchJson(source: Buffer, before: object, after: object): Buffer {
  const splices: Splice[] = [];
  const start = source.indexOf(OPEN_OBJECT);
  const layout = /^\{(\r?\n)([ \t]*)/.exec(source.toString('latin1', start, start + 40));
  const print = (value: unknown, lineStart: string): string =>
    lineStart.includes('\n') && layout
      ? JSON.stringify(value, null, layout[2]).replaceAll('\n', lineStart)
      : JSON.stringify(value);

  /** Patches the value that starts at `from`, and returns where it ends. */
  const patch = (from: number, old: unknown, next: unknown, lineStart: string): number => {
    const isAlike = isContainer(old) && isContainer(next) && Array.isArray(old) === Array.isArray(next);
    if (isAlike && !isClosing(source[skipSpace(source, from + 1)])) return patchMembers(from, old, next);
    const end = skipValue(source, from);
    splices.push({ start: from, end, text: print(next, lineStart) });
    return end;
  };

  const patchMembers = (open: number, old: Container, next: Container): number => {
    const isList = Array.isArray(next);
    let at = skipSpace(source, open + 1);
    const inner = at > open + 1 ? source.toString('latin1', open + 1, at) : '';
    let count = 0;
    let end = at;
    let isAnyKept = false;
    for (; !isClosing(source[at]); count++) {
      const start = at;
      const lastEnd = end;
      let key: string | number = count;
      if (!isList) {
        key = keyAt(source, start, (at = skipValue(source, at)));
        at = skipSpace(source, skipSpace(source, at) + 1);
      }
      const isKept = isList ? count < next.length : has(next, key);
      end = isKept && old[key] !== next[key] ? patch(at, old[key], next[key], inner) : skipValue(source, at);
      at = skipSpace(source, end);
      if (source[at] === COMMA) at = skipSpace(source, at + 1);
      // A removed member takes one comma with it: the one before it, or for a leading member the one after.
      if (!isKept)
        splices.push(isAnyKept ? { start: lastEnd, end, text: '' } : { start, end: (end = at), text: '' });
      isAnyKept ||= isKept;
    }
    const added = isList
      ? next.slice(count).map((value) => print(value, inner))
      : Object.keys(next)
          .filter((key) => !has(old, key) && has(next, key))
          .map((key) => `${JSON.stringify(key)}:${inner && ' '}${print(next[key], inner)}`);
    if (added.length > 0)
      splices.push({ start: end, end, text: (isAnyKept ? ['', ...added] : added).join(`,${inner}`) });
    return at + 1;
  };

  patch(start, before, after, '');
  return applySplices(source, splices);
}

function applySplices(source: Buffer, splices: readonly Splice[]): Buffer {
  const extraBytes = splices.reduce(
    (sum, { start, end, text }) => sum + Buffer.byteLength(text) - (end - start),
    0,
  );
  const result = Buffer.allocUnsafe(source.length + extraBytes);
  let [read, written] = [0, 0];
  for (const { start, end, text } of splices) {
    written += source.copy(result, written, read, start);
    written += result.write(text, written);
    read = end;
  }
  source.copy(result, written, read);
  return result;
}

function isContainer(value: unknown): value is Container {
  return typeof value === 'object' && value !== null;
}

function has(container: Container, key: string | number): boolean {
  return Object.hasOwn(container, key) && container[key] !== undefined;
}

function keyAt(source: Buffer, start: number, end: number): string {
  const key = source.toString('utf8', start + 1, end - 1);
  return key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key;
}

function isClosing(byte: number): boolean {
  return (byte | AS_BRACE) === CLOSE_OBJECT;
}

function skipSpace(source: Buffer, from: number): number {
  let at = from;
  while (source[at] <= SPACE) at++;
  return at;
}

/** The source has already been parsed, so this need not check it. */
function skipValue(source: Buffer, from: number): number {
  let at = from;
  if (source[at] !== QUOTE && (source[at] | AS_BRACE) !== OPEN_OBJECT) {
    while (source[at] > SPACE && source[at] !== COMMA && !isClosing(source[at])) at++;
    return at;
  }
  let depth = 0;
  do {
    const byte = source[at++];
    if (byte === QUOTE) {
      for (let inside = source[at++]; inside !== QUOTE; inside = source[at++]) if (inside === BACKSLASH) at++;
    } else if ((byte | AS_BRACE) === OPEN_OBJECT) depth++;
    else if (isClosing(byte)) depth--;
  } while (depth > 0);
  return at;
}
