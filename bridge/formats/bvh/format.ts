import type { Format } from '../format.js';
import { readBvh } from './read.js';

export const FORMAT: Format<undefined> = {
  read: async (bytes, { name }) => ({ ...readBvh(bytes, name), document: undefined }),
  supports: new Set(),
};
