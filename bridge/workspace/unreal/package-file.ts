import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { checkLimit } from '../../../core/limits.js';
import { damaged } from '../../formats/uasset/cursor.js';
import { guessClass, Package } from '../../formats/uasset/package.js';
import { isPackage, readSummary, tablesEnd, UnsupportedPackage } from '../../formats/uasset/summary.js';
import { fingerprintOf, readBytes } from '../read-bytes.js';
import { explained } from '../system-errors.js';

/** Holds any summary. */
const FIRST_READ_BYTES = 8 * 1024;
/** Holds the names of any clip or skeleton. */
const GUESS_BYTES = 256 * 1024;

export interface PackageFile {
  /** The class of its asset, such as `AnimSequence`. Empty where that is unknown. */
  readonly className: string;
  /** Absent for a version that cannot be read. */
  readonly tables?: Package;
  /** Present if its class is a wanted one. */
  readonly whole?: { readonly pack: Package; readonly fingerprint: string };
}

/** Reads a package to the end of its tables, and the rest only if its asset is of a wanted class. */
export function readPackageFile(path: string, wanted: readonly string[]): PackageFile {
  return explained(() => {
    const stats = statSync(path);
    if (!stats.isFile()) refuse(path);
    const file = openSync(path, 'r');
    const readUpTo = createStartReader(file, stats.size);
    try {
      const start = readUpTo(FIRST_READ_BYTES);
      if (!isPackage(start)) refuse(path);
      const tables = new Package(readUpTo(tablesEnd(readSummary(start))));
      const className = tables.assetClass();
      if (!wanted.includes(className)) return { className, tables };
      const pack = tables.complete(readUpTo(stats.size));
      return { className, whole: { pack, fingerprint: fingerprintOf(stats) } };
    } catch (error) {
      if (!(error instanceof UnsupportedPackage)) throw error;
      const className = guessClass(readUpTo(GUESS_BYTES));
      if (wanted.includes(className)) throw error;
      return { className };
    } finally {
      closeSync(file);
    }
  });
}

/** For what is no package. Reading it as any other file names a folder or a Git LFS pointer as such. */
function refuse(path: string): never {
  readBytes(path);
  throw damaged('it does not begin as an Unreal package does');
}

/** Gives ever longer starts of an open file, and reads no byte twice. */
function createStartReader(file: number, size: number): (length: number) => Buffer {
  let start = Buffer.alloc(0);
  return (length) => {
    const end = Math.min(length, size);
    if (end <= start.length) return start;
    checkLimit('fileBytes', end, 'it');
    const longer = Buffer.allocUnsafe(end);
    let filled = start.copy(longer);
    for (let read = 1; read > 0 && filled < end; filled += read)
      read = readSync(file, longer, filled, end - filled, filled);
    return (start = longer.subarray(0, filled));
  };
}
