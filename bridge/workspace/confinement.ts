import { TakeForgeError } from '../../core/errors.js';
import { isInside, realPathOf } from './paths.js';

let boundary: string | undefined;

/** From now on this thread writes assets only under `folder`. Checked at the write itself, so no link gets round it. */
export function confineWritesTo(folder: string): void {
  boundary = realPathOf(folder);
}

export function mayWrite(path: string): boolean {
  return boundary === undefined || isInside(boundary, realPathOf(path));
}

export function refuseIfOutside(path: string): void {
  if (mayWrite(path)) return;
  throw new TakeForgeError(
    'outside-folder',
    `it lies outside ${boundary}, the only folder that may be written to. Choose an output inside it.`,
  );
}
