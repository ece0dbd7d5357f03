import type { Scene, Take } from '../../core/animation/take.js';
import type { Change, Edit, Transaction } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import type { Gltf } from '../formats/gltf/read.js';

export type { Change, Scene };

/** A scene, and the file that it came from. */
export interface Asset extends Scene {
  readonly path: string;
  readonly format: 'gltf' | 'fbx' | 'bvh';
  readonly bytes: Buffer;
  /** Changes whenever the file does. */
  readonly fingerprint: string;
  readonly gltf?: Gltf;
}

/** A take that knows which of its asset's clips it is. */
export interface AssetTake extends Take {
  readonly index: number;
}

/** Every clip of the asset as a take, or those that `name` picks: exactly, or else in any letter case. */
export function selectTakes(asset: Asset, name?: string): AssetTake[] {
  const { space, skeleton, fingerprint, clips } = asset;
  const takes = clips.map((clip, index) => ({ space, skeleton, clip, fingerprint, index }));
  if (name === undefined) return takes;
  const loosely = (text: string): string => text.normalize().trim().toLowerCase();
  const exact = takes.filter(({ clip }) => clip.name === name);
  const chosen = exact.length > 0 ? exact : takes.filter(({ clip }) => loosely(clip.name) === loosely(name));
  if (chosen.length > 0) return chosen;
  requireClips(asset);
  const names = clips.map((clip) => `"${clip.name}"`).join(', ');
  throw new TakeForgeError('no-such-clip', `it has no clip named "${name}". Choose from ${names}.`);
}

/** For a tool that cannot do without a clip. */
export function requireClips({ clips }: Scene): void {
  if (clips.length === 0)
    throw new TakeForgeError('no-clips', 'it has no clips. Export it again with its animation.');
}

/** A transaction on one of an asset's takes, as changes to the asset. */
export function changesOf(take: AssetTake, transaction: Transaction<unknown, Edit>): Change[] {
  if (transaction.fingerprint !== take.fingerprint) throw changedMeanwhile();
  return transaction.edits.map((edit) =>
    edit.kind === 'add-clip' || edit.kind === 'add-bones' ? edit : { ...edit, clip: take.index },
  );
}

export function changedMeanwhile(): TakeForgeError {
  return new TakeForgeError(
    'stale',
    'it changed after it was read, so it was left as it is. Run the command again.',
  );
}
