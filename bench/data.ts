import { join } from 'node:path';
import { packageRoot } from '../bridge/package.js';

/** The real files that a benchmark measures on when it is given no folder. They may be absent. */
export const DATA = join(packageRoot(), '..', 'shared', 'data');
