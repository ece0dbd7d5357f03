import { createHash } from 'node:crypto';
import { readFileSync, statSync, type Stats } from 'node:fs';
import { TakeForgeError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { explained, quietly } from './system-errors.js';

const LFS_POINTER = 'version https://git-lfs';

export interface ReadFile {
  readonly path: string;
  readonly bytes: Buffer;
  /** Changes whenever the file does. */
  readonly fingerprint: string;
}

/** The state is taken before the bytes, so a change during the read also shows as a change. */
export function readBytes(path: string): ReadFile {
  return explained(() => {
    const stats = statSync(path);
    if (!stats.isFile()) throw new TakeForgeError('not-a-file', 'it is not a regular file. Name a file.');
    checkLimit('fileBytes', stats.size, 'it');
    const bytes = readFileSync(path);
    if (bytes.toString('latin1', 0, LFS_POINTER.length + 3).includes(LFS_POINTER)) {
      throw new TakeForgeError(
        'lfs-pointer',
        'it is a Git LFS pointer, not the file itself. Run "git lfs pull".',
      );
    }
    return { path, bytes, fingerprint: fingerprintOf(stats) };
  });
}

export function fingerprintOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}-${size}-${mtimeMs}`;
}

/** Empty for a file that cannot be reached. */
export function currentFingerprint(path: string): string {
  return quietly(() => fingerprintOf(statSync(path))) ?? '';
}

export function hashOf(parts: readonly (Uint8Array | string)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, 32);
}
