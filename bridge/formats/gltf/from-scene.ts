import { revise, unrevised } from '../../../core/animation/revision.js';
import type { Scene } from '../../../core/animation/take.js';
import type { Change } from '../../../core/animation/transaction.js';
import { FORMAT } from './format.js';

export async function writeSceneAsGltf(
  scene: Scene,
  changes: readonly Change[],
  isBinary: boolean,
): Promise<readonly Uint8Array[]> {
  return (
    await FORMAT.create(revise(unrevised(scene), changes).scene, { extension: isBinary ? '.glb' : '.gltf' })
  ).parts;
}
