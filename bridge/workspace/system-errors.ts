import { TakeForgeError } from '../../core/errors.js';

const NO_SPACE = ['disk-full', 'the disk is full. Free some space and try again.'] as const;
const NO_PERMISSION = [
  'no-permission',
  'permission is denied. Check its permissions, and close programs that hold it.',
] as const;

const EXPLANATIONS: Record<string, readonly [code: string, message: string]> = {
  ENOENT: ['not-found', 'there is no such file or folder. Check the path.'],
  ENOTDIR: ['not-found', 'part of the path is a file, not a folder. Check the path.'],
  EEXIST: ['not-found', 'part of the path is a file, not a folder. Check the path.'],
  EISDIR: ['not-a-file', 'it is a folder. Name a file.'],
  ELOOP: ['link-loop', 'it is a symbolic link that leads back to itself. Repair or remove the link.'],
  ENAMETOOLONG: ['bad-path', 'the path is too long. Use a shorter one.'],
  ENOSPC: NO_SPACE,
  EDQUOT: NO_SPACE,
  EFBIG: ['disk-full', 'the disk has no room for a file of this size. Free some space or raise the limit.'],
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EBUSY: ['no-permission', 'another program holds it. Close that program and try again.'],
  EROFS: ['read-only', 'the disk is read-only. Write a copy elsewhere with --out.'],
};

function explain({
  code = '',
  syscall,
  path = '',
}: NodeJS.ErrnoException): readonly [code: string, message: string] | undefined {
  // Node lists a name that is not UTF-8 with this character in it, and then cannot open it.
  if (code === 'ENOENT' && path.includes('\ufffd'))
    return [
      'bad-name',
      'its name is not valid UTF-8 (it may be Latin-1), so it cannot be opened. Rename it.',
    ];
  // On Windows an access list shows only here: `access` calls such a file writable.
  if (syscall === 'rename' && EXPLANATIONS[code] === NO_PERMISSION)
    return [
      'read-only',
      'it is read-only, or another program holds it. Check it out (p4 edit), make it writable, or close that program.',
    ];
  return EXPLANATIONS[code];
}

/** Runs file operations, and turns what the system says of a failure into a cause and a way out. */
export function explained<T>(action: () => T, context = ''): T {
  try {
    return action();
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (error instanceof TakeForgeError || syscall === undefined) throw error;
    const [ours, explanation] = explain(error as NodeJS.ErrnoException) ?? [
      'file-system',
      `${message}. Check the disk and try again.`,
    ];
    throw new TakeForgeError(ours, context + explanation);
  }
}

/** Names `path` in any TakeForgeError that the action throws: for a file other than the one being reported on. */
export async function naming<T>(path: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof TakeForgeError
      ? new TakeForgeError(error.code, `${path}: ${error.message}`)
      : error;
  }
}

/** For a step whose failure does no harm, or that a later step will report. */
export function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
