import type { Scene } from '../animation/take.js';
import { TakeForgeError } from '../errors.js';

/** For a tool that cannot do without a clip. */
export function requireClips({ clips }: Pick<Scene, 'clips'>): void {
  if (clips.length === 0)
    throw new TakeForgeError('no-clips', 'it has no clips. Export it again with its animation.');
}

/** For a tool that works on one clip of a file. */
export function onlyTake<Chosen extends { readonly clip: { readonly name: string } }>(
  takes: readonly Chosen[],
): Chosen {
  if (takes.length === 0) requireClips({ clips: [] });
  if (takes.length === 1) return takes[0];
  const names = takes.map(({ clip }) => `"${clip.name}"`).join(', ');
  throw new TakeForgeError('which-clip', `it has several clips. Choose one with --clip: ${names}.`);
}
