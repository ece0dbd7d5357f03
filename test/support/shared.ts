import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
const DATA = join(PROJECT, '..', 'shared', 'data');

/** The path of a real file, such as `parked/jog.glb`. */
export const sharedData = (path = '') => join(DATA, path);

/** `describe`, or a skipped suite that says why when `reasonToSkip` is given. */
export function describeUnless(reasonToSkip, name, suite) {
  if (!reasonToSkip) return describe(name, suite);
  process.stderr.write(`Skipped "${name}": ${reasonToSkip}.\n`);
  describe.skip(name, suite);
}

/** `describe` for suites that need the real files. */
export const describeWithData = (name, suite) =>
  describeUnless(!existsSync(DATA) && '../shared/data is absent', name, suite);
