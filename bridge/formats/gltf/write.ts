import type { Change } from '../../../core/animation/transaction.js';
import { patchGltf } from './patch.js';
import type { Gltf } from './read.js';

export function writeGltf(
  gltf: Gltf,
  changes: readonly Change[],
  { isBinary, relink }: { isBinary: boolean; relink?: (uri: string) => string },
): readonly Uint8Array[] {
  return patchGltf(gltf, changes, { extension: isBinary ? '.glb' : '.gltf', relink }).parts;
}
