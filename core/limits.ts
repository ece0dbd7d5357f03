import { TakeForgeError } from './errors.js';

/** Far above what real work needs, and low enough that a damaged file is refused before it is allocated for. */
export const LIMITS = {
  fileBytes: 2 ** 31 - 1,
  requestBytes: 128 * 2 ** 20,
  bones: 50_000,
  depth: 1_000,
  keys: 2_000_000,
  clipSeconds: 4 * 3600,
  /** Over all bones. Their text must fit in one JavaScript string. */
  replyKeys: 4_000_000,
} as const;

const UNITS: Record<keyof typeof LIMITS, string> = {
  fileBytes: 'bytes',
  requestBytes: 'bytes',
  bones: 'bones',
  depth: 'levels',
  keys: 'keys',
  clipSeconds: 'seconds',
  replyKeys: 'keys over all its bones',
};

/** Refuses an `amount` past the limit. `subject` starts the message: `clip "Run"`. */
export function checkLimit(limit: keyof typeof LIMITS, amount: number, subject: string): void {
  if (amount <= LIMITS[limit]) return;
  throw new TakeForgeError(
    'limit',
    `${subject} has ${Math.round(amount)} ${UNITS[limit]}, past the limit of ${LIMITS[limit]}. ` +
      'If it is not damaged, export it in smaller parts.',
  );
}
