import { displayName } from '../animation/clip-names.js';
import type { Scene, Take } from '../animation/take.js';
import { TakeForgeError } from '../errors.js';
import type { Options } from '../options.js';
import { withSettings, type FileSettings } from './settings.js';
import type { FileContext, SceneTake, Tool } from './tool.js';

/** What a host knows of a file, besides its scene. */
export interface FileHost extends Omit<FileContext, 'scene' | 'takes' | 'select' | 'optionsFor'> {
  readonly settings?: FileSettings;
}

/**
 * What a tool is told of a file, and its options for the file as a whole. Clips that the project excludes are left
 * out, unless the user names one.
 */
export function createFileContext(
  tool: Pick<Tool, 'options'>,
  scene: Scene & { readonly fingerprint: string },
  { settings, ...host }: FileHost,
  given: Options,
): { file: FileContext; options: Options } {
  const select = (name?: string): SceneTake[] => selectTakes(scene, name, host.name);
  const takes = select(host.chosenClip).filter(
    ({ clip }) => host.chosenClip !== undefined || !settings?.isExcluded(clip.name),
  );
  const optionsFor = <Given>({ clip }: Take): Given =>
    withSettings(tool.options, given, settings?.optionsFor(clip.name)) as Given;
  return {
    file: { ...host, scene, select, takes, optionsFor },
    options: withSettings(tool.options, given, settings?.optionsFor()),
  };
}

/** Every clip as a take, or those that `name` picks: exactly, or else in any letter case, or as it is displayed. */
export function selectTakes(
  scene: Scene & { readonly fingerprint: string },
  name?: string,
  fileName = '',
): SceneTake[] {
  const { space, skeleton, fingerprint, clips } = scene;
  const takes = clips.map((clip, index) => ({ space, skeleton, clip, fingerprint, index }));
  if (name === undefined) return takes;
  const isLike = (text: string): boolean =>
    text.normalize().trim().toLowerCase() === name.normalize().trim().toLowerCase();
  for (const matches of [
    (own: string) => own === name,
    isLike,
    (own: string) => isLike(displayName(own, fileName)),
  ]) {
    const chosen = takes.filter(({ clip }) => matches(clip.name));
    if (chosen.length > 0) return chosen;
  }
  requireClips(scene);
  throw new TakeForgeError(
    'no-such-clip',
    `it has no clip named "${name}". Choose from ${listNames(takes)}.`,
  );
}

/** For a tool that cannot do without a clip. */
export function requireClips({ clips }: Pick<Scene, 'clips'>): void {
  if (clips.length === 0)
    throw new TakeForgeError('no-clips', 'it has no clips. Export it again with its animation.');
}

/** For a tool that works on one clip of a file. */
export function onlyTake(takes: readonly SceneTake[]): SceneTake {
  requireClips({ clips: takes.map(({ clip }) => clip) });
  if (takes.length === 1) return takes[0];
  throw new TakeForgeError(
    'which-clip',
    `it has several clips. Choose one with --clip: ${listNames(takes)}.`,
  );
}

function listNames(takes: readonly SceneTake[]): string {
  return takes.map(({ clip }) => `"${clip.name}"`).join(', ');
}
