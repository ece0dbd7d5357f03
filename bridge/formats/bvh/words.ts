import type { TakeForgeError } from '../../../core/errors.js';
import type { Scanner } from '../scanner.js';

const [SPACE, COMMA] = [32, 44];
const COMMENT_MARKS = new Set('#/;');
/** Far past any real position or angle, and small enough that sums of them fit single precision. */
const LARGEST_NUMBER = 1e20;

export const CUT_SHORT = 'The file is cut short: copy or export it again.';

/** Moves to the next word, past any comment lines. */
export function skipToWord(text: Scanner): void {
  for (text.skipSpace(); COMMENT_MARKS.has(text.peek()); text.skipSpace()) text.skipUntil();
}

/** The next brace or word in lower case, without a colon that follows it. Empty at the end of the file. */
export function readKeyword(text: Scanner): string {
  skipToWord(text);
  const first = text.peek();
  if (first === '{' || first === '}') {
    text.at++;
    return first;
  }
  const word = text.readUntil(' \t{}:');
  text.skipSpace();
  if (text.peek() === ':') text.at++;
  return word.toLowerCase();
}

/** Reads the keyword if it comes next, and otherwise stays. */
export function acceptKeyword(text: Scanner, keyword: string): boolean {
  const start = text.at;
  if (readKeyword(text) === keyword.toLowerCase()) return true;
  text.at = start;
  return false;
}

export function expectKeyword(text: Scanner, keyword: string): void {
  if (!acceptKeyword(text, keyword)) throw unexpected(text, keyword);
}

/** Spaces part BVH's numbers, so a comma inside one can only be the decimal mark of the exporter's locale. */
export function readValue(text: Scanner, expected: string): number {
  text.skipSpace();
  const start = text.at;
  const value = text.readNumber(COMMA);
  if (Math.abs(value) < LARGEST_NUMBER && (text.bytes[text.at] <= SPACE || /^[{}]?$/.test(text.peek())))
    return value;
  text.at = start;
  throw unexpected(text, expected);
}

export function hasNumberNext(text: Scanner): boolean {
  text.skipSpace();
  return /[-+.\d]/.test(text.peek());
}

export function unexpected(text: Scanner, expected: string): TakeForgeError {
  skipToWord(text);
  const found = text.quote();
  const start = text.at;
  text.skipUntil(' \t');
  if (text.isAtEnd) return text.fault(`the text ends where ${expected} should follow. ${CUT_SHORT}`);
  return text.fault(
    `expected ${expected} but found ${found}. Correct the line, or export the file again.`,
    start,
  );
}
