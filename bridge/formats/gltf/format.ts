import type { Format } from '../format.js';
import { listOtherContent, listReadingNotes } from './contents.js';
import { patchGltf } from './patch.js';
import { readGltf, type Gltf } from './read.js';

export const FORMAT: Required<Format<Gltf>> = {
  async read(bytes, { readSideFile }) {
    const { gltf, ...scene } = await readGltf(bytes, readSideFile);
    const otherContent = (): string[] => listOtherContent(gltf.container.json);
    return { ...scene, document: gltf, otherContent, notes: listReadingNotes(scene) };
  },
  supports: new Set([
    'replace-tracks',
    'remove-tracks',
    'set-curves',
    'set-markers',
    'retime',
    'add-clip',
    'add-bones',
  ]),
  patch: async ({ document }, changes, options) => patchGltf(document, changes, options),
  // Only new files need glTF-Transform, so an edit never pays for loading it.
  create: async (scene, options) => (await import('./create.js')).createGltf(scene, options),
};
