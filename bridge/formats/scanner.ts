import { constants } from 'node:buffer';
import { TakeForgeError } from '../../core/errors.js';
import { decodeText } from './text.js';

const [TAB, LF, CR, SPACE, PLUS, MINUS, POINT, ZERO] = [9, 10, 13, 32, 43, 45, 46, 48];
/** As many as a double holds exactly. */
const MOST_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const QUOTED_LENGTH = 40;

/** A cursor on a text file. It works on the bytes, because a long take's text is more than a string can hold. */
export class Scanner {
  private constructor(
    readonly bytes: Buffer,
    public at: number,
    private readonly errorCode: string,
  ) {}

  /** @param errorCode The code of the errors that `fault` makes. */
  static of(file: Uint8Array, errorCode: string): Scanner {
    const isUtf16 = file[0] === 0 || file[1] === 0 || file[0] >= 0xfe;
    if (isUtf16 && file.length > constants.MAX_STRING_LENGTH) {
      throw new TakeForgeError('limit', 'the file is too large to read as UTF-16. Save it as UTF-8.');
    }
    const bytes = isUtf16
      ? Buffer.from(decodeText(file))
      : Buffer.from(file.buffer, file.byteOffset, file.length);
    const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    return new Scanner(bytes, hasMark ? 3 : 0, errorCode);
  }

  /** Another cursor on the same text. */
  from(at: number): Scanner {
    return new Scanner(this.bytes, at, this.errorCode);
  }

  get isAtEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  /** The next byte as a character, or '' at the end. */
  peek(): string {
    return this.isAtEnd ? '' : String.fromCharCode(this.bytes[this.at]);
  }

  /** Skips white space and control characters. Says whether a line or the file ended among them. */
  skipSpace(): boolean {
    const { bytes } = this;
    let { at } = this;
    let endedLine = false;
    for (; at < bytes.length && bytes[at] <= SPACE; at++) endedLine ||= bytes[at] === LF || bytes[at] === CR;
    this.at = at;
    return endedLine || at >= bytes.length;
  }

  /** Moves to the end of the line, or to the first of the characters in `stops`. */
  skipUntil(stops = ''): void {
    for (; !this.isAtEnd; this.at++) {
      const byte = this.bytes[this.at];
      if (byte === LF || byte === CR || stops.includes(String.fromCharCode(byte))) return;
    }
  }

  /** The text that `skipUntil` would skip. */
  readUntil(stops = ''): string {
    const start = this.at;
    this.skipUntil(stops);
    if (this.at - start > constants.MAX_STRING_LENGTH) throw this.fault('the line is too long to be text.');
    const text = this.bytes.subarray(start, this.at);
    return text.every((byte) => byte < 0x80) ? text.toString('latin1') : decodeText(text);
  }

  /** Reads a decimal number. Where there is none it returns NaN and stays. */
  readNumber(otherDecimalMark = POINT): number {
    const { bytes } = this;
    let { at } = this;
    const sign = bytes[at] === MINUS ? -1 : 1;
    if (sign < 0 || bytes[at] === PLUS) at++;
    let value = 0;
    let power = 0;
    let digit: number;
    const firstDigit = at;
    for (; (digit = bytes[at] - ZERO) >= 0 && digit <= 9; at++) value = value * 10 + digit;
    let hasDigits = at > firstDigit;
    if (bytes[at] === POINT || bytes[at] === otherDecimalMark) {
      for (at++; (digit = bytes[at] - ZERO) >= 0 && digit <= 9; at++) {
        hasDigits = true;
        if (value > 1e17) continue;
        value = value * 10 + digit;
        power--;
      }
    }
    if (!hasDigits) return NaN;
    if ((bytes[at] | 0x20) === 0x65 /* e or E */) {
      const powerSign = bytes[++at] === MINUS ? -1 : 1;
      if (powerSign < 0 || bytes[at] === PLUS) at++;
      const firstOfPower = at;
      let written = 0;
      for (; (digit = bytes[at] - ZERO) >= 0 && digit <= 9; at++) written = written * 10 + digit;
      if (at === firstOfPower) return NaN;
      power += powerSign * written;
    }
    this.at = at;
    const factor = POWERS_OF_TEN[Math.abs(power)] ?? 10 ** Math.abs(power);
    return sign * (power < 0 ? value / factor : value * factor);
  }

  /**
   * Reads a line of just as many plain decimals as `row` holds, as nearly every line of a capture is. On any other
   * line it returns false and stays, and `readNumber` is the one to make sense of it.
   */
  readPlainLine(row: Float64Array): boolean {
    const end = readDecimals(this.bytes, this.at, row);
    if (end >= 0) this.at = end;
    return end >= 0;
  }

  /** What stands at `at`, up to the next space, quoted for a message. */
  quote(at = this.at): string {
    const [word] = this.bytes.toString('utf8', at, at + QUOTED_LENGTH).split(/[ \t\r\n]/);
    return JSON.stringify(word).replace(/\s/g, '<unusual space>');
  }

  /** An error that names the line of `at`. */
  fault(message: string, at = this.at): TakeForgeError {
    const { bytes } = this;
    const lineEnd = bytes.includes(LF) ? LF : CR;
    let line = 1;
    for (let i = 0; i < Math.min(at, bytes.length - 1); i++) if (bytes[i] === lineEnd) line++;
    return new TakeForgeError(this.errorCode, `line ${line}: ${message}`);
  }
}

/** Fills `out`, and returns where the line ends. It is -1 if the line has anything else, or another count. */
function readDecimals(bytes: Uint8Array, at: number, out: Float64Array): number {
  let count = 0;
  while (at < bytes.length) {
    let byte = bytes[at++];
    if (byte === LF || byte === CR) return count === out.length ? at - 1 : -1;
    if (byte === SPACE || byte === TAB) continue;
    const sign = byte === MINUS ? -1 : 1;
    if (sign < 0) byte = bytes[at++];
    let value = 0;
    let digits = 0;
    let point = -1;
    for (; byte > SPACE; byte = bytes[at++]) {
      if (byte >= ZERO && byte <= ZERO + 9) {
        value = value * 10 + (byte - ZERO);
        digits++;
      } else if (byte === POINT && point < 0) point = digits;
      else return -1;
    }
    at--;
    if (digits === 0 || digits > MOST_DIGITS || count === out.length) return -1;
    out[count++] = (sign * value) / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
  }
  return -1;
}
