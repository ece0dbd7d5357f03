import type { DriverMark } from '../../../schemas/generated/driver-mark.js';
import type { Properties } from './objects.js';

/** The custom text attribute that holds, as JSON, what glTF keeps in a node's `extras.takeforge`. */
export const MARK_ATTRIBUTE = 'takeforge';

export function encodeDriverMark(follows: string): string {
  return JSON.stringify({ version: 1, follows } satisfies DriverMark);
}

/** The name of the bone that the node says it follows. Other text in the attribute is somebody else's. */
export function readDriverMark(properties: Properties): string | undefined {
  if (!properties.has(MARK_ATTRIBUTE)) return undefined;
  try {
    const { version, follows } = JSON.parse(properties.text(MARK_ATTRIBUTE)) as Record<string, unknown>;
    return version === 1 && typeof follows === 'string' ? follows : undefined;
  } catch {
    return undefined;
  }
}
