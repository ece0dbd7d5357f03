import type { OptionSpec } from './options.js';

/** For an option that names frames: `10-40`, or `10-` for all from 10 on. */
export const FRAME_RANGE = {
  type: 'text',
  pattern: '^\\s*\\d+\\s*-\\s*\\d*\\s*$',
  example: '10-40',
} as const satisfies Partial<OptionSpec>;

/** @param text It has the pattern of `FRAME_RANGE`. */
export function parseFrameRange(text: string): [first: number, last?: number] {
  const [first, last] = text.match(/\d+/g)!.map(Number);
  return [first, last];
}
