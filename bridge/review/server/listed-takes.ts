import { parse } from 'node:path';
import { listedName } from '../../../core/animation/clip-names.js';
import { isOutstanding } from '../../../core/checks/accepted.js';
import { checkRig } from '../../../core/checks/check.js';
import type { ListedFault, ListedTake } from '../../../schemas/generated/review-listing.js';
import { toFailure } from '../../failure.js';
import type { Asset } from '../../workspace/asset.js';
import { checkTake, toCheckOptions } from '../shared/findings.js';
import type { ReviewTake } from '../shared/messages.js';

/** A take, and what the list calls it. */
export interface NamedTake extends ReviewTake, Pick<ListedTake, 'id' | 'name'> {
  /** Its index among the file's clips. */
  readonly clip: number;
}

/**
 * One take for each clip that the project does not exclude. A file without clips gets one for its rest pose, so that it
 * can be looked at.
 */
export function toReviewTakes(asset: Asset, stores: ReviewTake['stores']): NamedTake[] {
  const { path, space, skeleton, clips, fingerprint, settings, notes = [] } = asset;
  const fileName = parse(path).name;
  const rigReport = checkRig(asset, clips, toCheckOptions(settings?.optionsFor() ?? {}));
  const isRestPose = clips.length === 0;
  const namesakes = new Map<string, number>();
  return (isRestPose ? [{ name: 'Rest pose', tracks: [] }] : clips).flatMap((clip, index) => {
    const earlier = namesakes.get(clip.name) ?? 0;
    namesakes.set(clip.name, earlier + 1);
    if (settings?.isExcluded(clip.name)) return [];
    return {
      id: `${earlier}:${clip.name}`,
      name: listedName(clip.name, fileName, clips.length),
      take: { space, skeleton, fingerprint, clip: { ...clip, extras: undefined } },
      clip: index,
      stated: settings?.optionsFor(clip.name) ?? {},
      stores,
      rigReport,
      get neighbours() {
        return asset.neighbours?.() ?? clips.map(({ name, markers }) => ({ name, markers }));
      },
      isRestPose,
      notes,
    };
  });
}

/** Each code of a take's findings once, for the list. A take that cannot be checked gets that failure's code. */
export function summariseFaults(reviewed: ReviewTake): ListedFault[] {
  try {
    const faults = new Map<string, ListedFault>();
    const { findings } = checkTake(reviewed);
    for (const { code, severity, measured, repair } of findings.filter(isOutstanding)) {
      const fault = faults.get(code) ?? { code, severity };
      if (measured.unit === 'cm' && severity === fault.severity)
        fault.cm = Math.max(measured.value, fault.cm ?? 0);
      faults.set(code, { ...fault, repair: fault.repair ?? repair });
    }
    for (const { code } of findings) if (!faults.has(code)) faults.set(code, { code, severity: 'note' });
    return [...faults.values()];
  } catch (error) {
    return [{ code: toFailure(error).code, severity: 'error' }];
  }
}
