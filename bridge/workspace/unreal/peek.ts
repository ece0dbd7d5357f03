import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { looksLikeClip, looksLikeSkeleton, Package } from '../../formats/uasset/package.js';
import { isPackage, readSummary, tablesEnd, UnsupportedPackage } from '../../formats/uasset/summary.js';
import { explained } from '../system-errors.js';

/** Holds any summary, and all the tables of most packages. */
const FIRST_READ_BYTES = 16 * 1024;
/** Holds the names of any clip or skeleton. */
const GUESS_BYTES = 256 * 1024;

/** What a package is, as far as the start of its file tells. */
export interface Peek {
  /** The class of its asset, such as `AnimSequence`. Empty where that is unknown, but is no clip or skeleton. */
  readonly className: string;
  /** Absent if its version cannot be read. Its exports cannot be opened. */
  readonly tables?: Package;
}

/** Reads a package up to the end of its tables. Undefined if the file does not begin as a package. */
export function peekPackage(path: string): Peek | undefined {
  return explained(() => {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    const file = openSync(path, 'r');
    try {
      let start = Buffer.alloc(0);
      return identify((length) => {
        const wanted = Math.min(length, stats.size, 2 ** 30);
        if (wanted <= start.length) return start;
        const longer = Buffer.allocUnsafe(wanted);
        const kept = start.copy(longer);
        return (start = longer.subarray(0, kept + readSync(file, longer, kept, wanted - kept, kept)));
      });
    } finally {
      closeSync(file);
    }
  });
}

function identify(readUpTo: (length: number) => Buffer): Peek | undefined {
  const start = readUpTo(FIRST_READ_BYTES);
  if (!isPackage(start)) return undefined;
  try {
    const tables = new Package(readUpTo(tablesEnd(readSummary(start))));
    const assets = tables.exports.filter(({ outer, className }) => outer === 0 && !['', 'MetaData'].includes(className));
    const asset = tables.findAsset('AnimSequence') ?? tables.findAsset('Skeleton') ?? assets[0];
    return { className: asset?.className ?? '', tables };
  } catch (error) {
    if (!(error instanceof UnsupportedPackage)) throw error;
    const names = readUpTo(GUESS_BYTES);
    return { className: looksLikeClip(names) ? 'AnimSequence' : looksLikeSkeleton(names) ? 'Skeleton' : '' };
  }
}
