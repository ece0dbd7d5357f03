import type { Clip } from '../../core/animation/clip.js';
import type { Asset, Change } from '../workspace/asset.js';
import type { AnimationFile } from './index.js';

/** What lies behind each AnimationFile. It is kept apart so that no program comes to depend on it. */
const hidden = new WeakMap<AnimationFile, { asset: Asset; clips: readonly Clip[] }>();

/** The asset as it would be with these clips. */
export function versionOf(asset: Asset, clips: readonly Clip[]): AnimationFile {
  const namesOf = (list: readonly { name: string }[]): string[] => list.map(({ name }) => name);
  const file = Object.freeze({ path: asset.path, bones: namesOf(asset.skeleton), clips: namesOf(clips) });
  hidden.set(file, { asset, clips });
  return file;
}

export function originalAsset(file: AnimationFile): Asset {
  return stateOf(file).asset;
}

export function currentAsset(file: AnimationFile): Asset {
  const { asset, clips } = stateOf(file);
  return { ...asset, clips };
}

/** What turns the file that was read into this version, however many tools lie between them. */
export function changesIn(file: AnimationFile): Change[] {
  const { asset, clips } = stateOf(file);
  return clips.flatMap((clip, index): Change[] => {
    if (index >= asset.clips.length) return [{ kind: 'add-clip', clip }];
    const original = new Set(asset.clips[index].tracks);
    const tracks = clip.tracks.filter((track) => !original.has(track));
    return tracks.length > 0 ? [{ kind: 'replace-tracks', clip: index, tracks }] : [];
  });
}

function stateOf(file: AnimationFile): { asset: Asset; clips: readonly Clip[] } {
  const state = hidden.get(file);
  if (!state)
    throw new TypeError("Expected a file from `await read(path)`, or the `file` of a tool's result.");
  return state;
}
