import type { Format } from '../format.js';
import { writeSceneAsGltf } from './from-scene.js';
import { readGltf, type Gltf } from './read.js';
import { writeGltf } from './write.js';

export const FORMAT: Format<Gltf> = {
  async read(bytes, { readSideFile }) {
    const { gltf, ...scene } = await readGltf(bytes, readSideFile);
    return { ...scene, document: gltf };
  },
  supports: new Set(['replace-tracks', 'add-clip', 'add-bones']),
  async patch({ document }, changes, { extension, relink }) {
    return { parts: writeGltf(document, changes, { isBinary: extension !== '.gltf', relink }), notes: [] };
  },
  async create(scene, { extension }) {
    return { parts: await writeSceneAsGltf(scene, [], extension !== '.gltf'), notes: [] };
  },
};
