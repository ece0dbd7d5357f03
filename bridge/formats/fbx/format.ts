import type { Format } from '../format.js';
import { readFbx } from './read.js';

export const FORMAT: Format<undefined> = {
  read: async (bytes) => ({ ...readFbx(bytes), document: undefined }),
  supports: new Set(),
};
