import type { Format } from '../format.js';
import { readFbx, type FbxDocument } from './read.js';

/** The writer is loaded on first use, so that a run which only reads starts sooner. */
export const FORMAT: Format<FbxDocument> = {
  read: async (bytes) => readFbx(bytes),
  supports: new Set(['replace-tracks', 'remove-tracks', 'set-curves', 'retime', 'add-bones', 'add-clip']),
  patch: async (opened, changes, options) =>
    (await import('./write/patch.js')).patchFbx(opened, changes, options),
  create: async (scene) => (await import('./write/create.js')).createFbx(scene),
};
