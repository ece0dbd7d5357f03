/** Replaces the bytes from `start` to `end`. */
interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Where an object's member or an array's element lies. `start` includes the key. */
interface Member {
  readonly start: number;
  readonly keyEnd: number;
  readonly valueStart: number;
  readonly end: number;
}

const [QUOTE, COMMA, BACKSLASH, SPACE] = [0x22, 0x2c, 0x5c, 0x20];
const [OPEN_OBJECT, CLOSE_OBJECT] = [0x7b, 0x7d];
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

  const patch = (from: number, to: number, old: unknown, next: unknown, lineStart: string): void => {
    if (old === next) return;
    const isList = Array.isArray(next);
    const isAlike = isContainer(old) && isContainer(next) && Array.isArray(old) === isList;
    const members = isAlike ? membersAt(source, from) : [];
    const keys = members.map((member, index) => (isList ? index : keyOf(source, member)));
    const lastKept = isAlike ? keys.findLastIndex((key) => has(next, key)) : -1;
    if (!isAlike || lastKept < 0)
      return void splices.push({ start: from, end: to, text: print(next, lineStart) });

    const inner = source.toString('latin1', from + 1, members[0].start);
    members.forEach(({ start, valueStart, end }, index) => {
      const key = keys[index];
      if (has(next, key)) patch(valueStart, end, old[key], next[key], inner);
      else if (index < lastKept) splices.push({ start, end: members[index + 1].start, text: '' });
      else splices.push({ start: members[index - 1].end, end, text: '' });
    });
    const added = isList
      ? next.slice(members.length).map((value) => print(value, inner))
      : Object.keys(next)
          .filter((key) => !has(old, key) && has(next, key))
          .map((key) => `${JSON.stringify(key)}:${inner && ' '}${print(next[key], inner)}`);
    const { end } = members[members.length - 1];
    if (added.length > 0) splices.push({ start: end, end, text: `,${inner}${added.join(`,${inner}`)}` });
  };

  patch(start, source.lastIndexOf(CLOSE_OBJECT) + 1, before, after, '');
  return applySplices(source, splices);
}

function applySplices(source: Buffer, splices: readonly Splice[]): Buffer {
  const growth = splices.reduce(
    (sum, { start, end, text }) => sum + Buffer.byteLength(text) - (end - start),
    0,
  );
  const result = Buffer.allocUnsafe(source.length + growth);
  let [read, written] = [0, 0];
  for (const { start, end, text } of splices) {
    written += source.copy(result, written, read, start);
    written += result.write(text, written);
    read = end;
  }
  source.copy(result, written, read);
  return result;
}

function isContainer(value: unknown): value is Record<string | number, unknown> {
  return typeof value === 'object' && value !== null;
}

function has(container: Record<string | number, unknown>, key: string | number): boolean {
  return Object.hasOwn(container, key) && container[key] !== undefined;
}

function keyOf(source: Buffer, { start, keyEnd }: Member): string {
  const key = source.toString('utf8', start + 1, keyEnd - 1);
  return key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key;
}

/** The source has already been parsed, so these scanners need not check it. */
function membersAt(source: Buffer, open: number): Member[] {
  const members: Member[] = [];
  let start = skipSpace(source, open + 1);
  while ((source[start] | AS_BRACE) !== CLOSE_OBJECT) {
    const keyEnd = source[open] === OPEN_OBJECT ? skipValue(source, start) : start;
    const valueStart = keyEnd > start ? skipSpace(source, skipSpace(source, keyEnd) + 1) : start;
    const end = skipValue(source, valueStart);
    members.push({ start, keyEnd, valueStart, end });
    start = skipSpace(source, end);
    if (source[start] === COMMA) start = skipSpace(source, start + 1);
  }
  return members;
}

function skipSpace(source: Buffer, from: number): number {
  let at = from;
  while (source[at] <= SPACE) at++;
  return at;
}

function skipValue(source: Buffer, from: number): number {
  let at = from;
  if (source[at] !== QUOTE && (source[at] | AS_BRACE) !== OPEN_OBJECT) {
    while (source[at] > SPACE && source[at] !== COMMA && (source[at] | AS_BRACE) !== CLOSE_OBJECT) at++;
    return at;
  }
  let depth = 0;
  do {
    const byte = source[at++];
    if (byte === QUOTE) {
      for (let inside = source[at++]; inside !== QUOTE; inside = source[at++]) if (inside === BACKSLASH) at++;
    } else if ((byte | AS_BRACE) === OPEN_OBJECT) depth++;
    else if ((byte | AS_BRACE) === CLOSE_OBJECT) depth--;
  } while (depth > 0);
  return at;
}
