import { allChanges, foldNewClips, revise, unrevised } from '../animation/revision.js';
import type { Scene } from '../animation/take.js';
import type { Change } from '../animation/transaction.js';
import type { Options, TargetRig } from '../options.js';
import { runToolOnFile } from './pipeline.js';
import { createFileContext, type FileHost } from './scene.js';
import type { FileSettings } from './settings.js';
import { targetOption, type AnyToolCode, type ClipReports, type Tool } from './tool.js';

export interface FileStep {
  readonly tool: Tool;
  readonly code: AnyToolCode;
  readonly options: Options;
  /** Without it, the step is for every chosen clip. */
  readonly isFor?: (clipName: string) => boolean;
}

/**
 * The pipeline over a whole file: each tool works on what the last one left, in memory. After a step that has a target,
 * the rest work on its new clips, and the changes are for that target.
 */
export function runChain(
  source: Scene & { readonly fingerprint: string },
  sourceHost: FileHost,
  steps: readonly FileStep[],
): { results: ClipReports<object>[]; changes: Change[] } {
  let [revision, host, ownClips, firstChosen] = [unrevised(source), sourceHost, source.clips.length, 0];
  const results = steps.map(({ tool, code, options: given, isFor }, at) => {
    const scene = { ...revision.scene, fingerprint: source.fingerprint };
    const { file, options } = createFileContext(tool, scene, host, given);
    const takes = file.takes.filter(
      ({ index, clip }) => index >= firstChosen && (isFor?.(clip.name) ?? true),
    );
    if (isFor && takes.length === 0) return { clips: [] };
    const { result, changes } = runToolOnFile(code, { ...file, takes }, options);
    const target = options[targetOption(tool) ?? ''] as TargetRig | undefined;
    if (target) {
      [revision, ownClips, firstChosen] = [unrevised(target), target.clips.length, target.clips.length];
      host = { ...host, chosenClip: undefined, settings: host.settings && afterRetarget(host.settings) };
    }
    // Nothing reads the scene after the last step, and applying a retime to it is costly.
    revision =
      at < steps.length - 1
        ? revise(revision, changes)
        : { ...revision, changes: allChanges(revision, changes) };
    return result;
  });
  return { results, changes: foldNewClips(revision.changes, ownClips) };
}

/** What was stated of the source's rig and floor does not hold for the target's. */
function afterRetarget(settings: FileSettings): FileSettings {
  return {
    isExcluded: () => false,
    optionsFor: (clip) => ({
      ...settings.optionsFor(clip),
      accepted: undefined,
      map: undefined,
      up: undefined,
      floor: undefined,
      referenceFrame: undefined,
    }),
  };
}
