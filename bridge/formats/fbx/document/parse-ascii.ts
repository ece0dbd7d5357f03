import { TakeForgeError } from '../../../../core/errors.js';
import { Scanner } from '../../scanner.js';
import {
  checkRecordCount,
  readChildren,
  named,
  narrow,
  toNumber,
  type FbxFile,
  type FbxRecord,
  type NumberList,
  type Value,
} from './records.js';

const [QUOTE, COMMA, SEMICOLON, OPEN, CLOSE] = [34, 44, 59, 123, 125];
const WAY_OUT = 'Correct the line, or export the file again.';

export function parseAscii(bytes: Uint8Array): FbxFile {
  const text = Scanner.of(bytes, 'fbx');
  const opening = text.bytes.toString('latin1', text.at, text.at + 4096);
  if (!/^\s*(; FBX|FBXHeaderExtension\s*:)/m.test(opening)) {
    const cause = bytes.length === 0 ? 'the file is empty' : 'the file is neither binary nor ASCII FBX';
    throw new TakeForgeError('fbx', `${cause}. Export it as FBX again.`);
  }
  const records = parseRecords(text, text.bytes.length);
  const stated = toNumber(named(readChildren(records, 'FBXHeaderExtension'), 'FBXVersion')?.values[0]);
  const [, major, minor] = /; FBX (\d)\.(\d)/.exec(opening) ?? [];
  return {
    encoding:
      text.bytes.buffer === bytes.buffer && text.bytes.byteOffset === bytes.byteOffset ? 'ascii' : 'utf-16',
    bytes: text.bytes,
    version: stated || Number(`${major}${minor}00`),
    records,
  };
}

/** Each record is `Name: value, value`, and may be followed by `{ records }`. */
function parseRecords(text: Scanner, end: number): FbxRecord[] {
  const records: FbxRecord[] = [];
  for (skipComments(text); text.at < end; skipComments(text)) {
    const start = text.at;
    const name = text.readUntil(':{}').trim();
    if (text.isAtEnd) throw cutShort(text);
    if (text.peek() !== ':')
      throw text.fault(`expected a name and a colon but found ${text.quote(start)}. ${WAY_OUT}`, start);
    text.at++;
    const [values, valuesEnd] = parseValues(text);
    skipComments(text);
    // A whole file ends with a block.
    if (text.isAtEnd) throw cutShort(text);
    if (text.peek() === '{') {
      const body = ++text.at;
      const bodyEnd = skipBlock(text);
      const children = (): FbxRecord[] => parseRecords(text.from(body), bodyEnd);
      records.push({ name, values, children, start, bodyStart: body, end: text.at });
    } else {
      records.push({ name, values, children: () => [], start, bodyStart: valuesEnd, end: valuesEnd });
    }
    checkRecordCount(records.length);
  }
  return records;
}

/** The values end with their line, unless a comma leads on to the next. */
function parseValues(text: Scanner): [values: Value[], end: number] {
  const values: Value[] = [];
  let end = text.at;
  let hasEndedLine = text.skipSpace();
  for (let isAfterComma = false; !text.isAtEnd && !'{};'.includes(text.peek());) {
    if (text.peek() === ',') {
      text.at++;
      isAfterComma = true;
    } else {
      if (hasEndedLine && (!isAfterComma || /[a-z]/i.test(text.peek()))) break;
      values.push(parseValue(text));
      checkRecordCount(values.length);
      isAfterComma = false;
    }
    end = text.at;
    hasEndedLine = text.skipSpace();
  }
  return [values, end];
}

function parseValue(text: Scanner): Value {
  if (text.peek() === '*') return parseList(text);
  if (text.peek() === '"') {
    const start = text.at;
    skipString(text);
    return text
      .from(start + 1)
      .readUntil('"')
      .replaceAll('&quot;', '"');
  }
  const word = text.readUntil(' \t,{};');
  if (/^-?\d{16,20}$/.test(word)) return narrow(BigInt(word));
  return /^[-+.\d]/.test(word) ? Number(word) : word;
}

/** `*3 { a: 1,2,3 }` */
function parseList(text: Scanner): NumberList {
  const start = text.at++;
  const length = text.readNumber();
  skipComments(text);
  if (text.isAtEnd) throw cutShort(text);
  if (text.peek() !== '{' || !Number.isInteger(length) || length < 0) {
    throw text.fault(`expected the length of a list and a { after the *. ${WAY_OUT}`, start);
  }
  const body = ++text.at;
  const end = skipBlock(text);
  return {
    start,
    end,
    length,
    isIntegral: () => !text.bytes.subarray(body, end).includes('.'.charCodeAt(0)),
    read: () => readNumbers(text.from(body), end, length),
  };
}

function readNumbers(text: Scanner, end: number, length: number): Float64Array {
  const start = text.at;
  const numbers = new Float64Array(length);
  skipComments(text);
  text.skipUntil(':}');
  text.at++;
  let count = 0;
  for (skipComments(text); text.at < end; skipComments(text)) {
    if (text.bytes[text.at] === COMMA) {
      text.at++;
      continue;
    }
    const at = text.at;
    const value = text.readNumber();
    if (Number.isNaN(value))
      throw text.fault(`expected a number but found ${text.quote(at).replace(/,.*"$/, '"')}. ${WAY_OUT}`);
    if (count < length) numbers[count] = value;
    count++;
  }
  if (count !== length)
    throw text.fault(`the list has ${count} numbers but claims ${length}. ${WAY_OUT}`, start);
  return numbers;
}

/** Moves past the brace that closes the block which has just opened, and returns where that brace is. */
function skipBlock(text: Scanner): number {
  const { bytes } = text;
  for (let at = text.at, depth = 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === OPEN) depth++;
    else if (byte === CLOSE && --depth === 0) {
      text.at = at + 1;
      return at;
    } else if (byte === QUOTE || byte === SEMICOLON) {
      text.at = at;
      if (byte === QUOTE) skipString(text);
      else text.skipUntil();
      at = text.at - 1;
    }
  }
  throw cutShort(text);
}

function skipString(text: Scanner): void {
  const close = text.bytes.indexOf(QUOTE, text.at + 1);
  if (close < 0) throw cutShort(text);
  text.at = close + 1;
}

function skipComments(text: Scanner): void {
  for (text.skipSpace(); text.bytes[text.at] === SEMICOLON; text.skipSpace()) text.skipUntil();
}

function cutShort(text: Scanner): TakeForgeError {
  return text.fault(
    'the text ends inside a record. The file is cut short: copy or export it again.',
    text.bytes.length,
  );
}
