import type { Clip } from '../../core/animation/clip.js';
import type { Rig, Take } from '../../core/animation/take.js';
import type {
  AddBones,
  AddClip,
  Edit,
  ReplaceTracks,
  Transaction,
} from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import type { Gltf } from './gltf/read.js';

/** What a reader makes of a file's bytes, whatever their format. */
export interface Scene extends Rig {
  readonly clips: readonly Clip[];
}

/** A scene, and the file that it came from. */
export interface Asset extends Scene {
  readonly path: string;
  readonly format: 'gltf' | 'fbx' | 'bvh';
  readonly bytes: Buffer;
  /** Changes whenever the file does. */
  readonly fingerprint: string;
  readonly gltf?: Gltf;
}

/** An edit of an asset. Tracks say which of its clips they are for. */
export type Change = AddClip | AddBones | (ReplaceTracks & { readonly clip: number });

/** A take that knows which of its asset's clips it is. */
export interface AssetTake extends Take {
  readonly index: number;
}

/** Every clip of the asset as a take, or those that `name` picks: exactly, or else in any letter case. */
export function takesOf(asset: Asset, name?: string): AssetTake[] {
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
    edit.kind === 'replace-tracks' ? { ...edit, clip: take.index } : edit,
  );
}

export function changedMeanwhile(): TakeForgeError {
  return new TakeForgeError(
    'stale',
    'it changed after it was read, so it was left as it is. Run the command again.',
  );
}
