import { displayName } from '../../../core/animation/clip-names.js';
import type { Scene, Take } from '../../../core/animation/take.js';
import { checkRig } from '../../../core/checks/check.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { ListedFault, ListedTake } from '../../../schemas/generated/review-listing.js';
import { toFailure } from '../../failure.js';
import { checkTake } from '../shared/findings.js';
import type { ReviewTake } from '../shared/messages.js';

/** A take, and what the list calls it. */
export interface NamedTake extends ReviewTake, Pick<ListedTake, 'id' | 'name'> {}

/** One take for each clip. A scene without clips gets one for its rest pose, so that it can be looked at. */
export function toReviewTakes(
  scene: Scene & Pick<Take, 'fingerprint'> & { readonly notes?: readonly string[] },
  fileName: string,
  map?: BoneMap,
): NamedTake[] {
  const { space, skeleton, clips, fingerprint, notes = [] } = scene;
  const rigReport = checkRig(scene, clips, { map });
  const isRestPose = clips.length === 0;
  const namesakes = new Map<string, number>();
  return (isRestPose ? [{ name: 'Rest pose', tracks: [] }] : clips).map((clip) => {
    const earlier = namesakes.get(clip.name) ?? 0;
    namesakes.set(clip.name, earlier + 1);
    const name = displayName(clip.name, fileName);
    return {
      id: `${earlier}:${clip.name}`,
      // Several placeholders in one file would all read alike.
      name: clips.length > 1 && name !== clip.name && clip.name ? `${name} (${clip.name})` : name,
      take: { space, skeleton, fingerprint, clip: { ...clip, extras: undefined } },
      map,
      rigReport,
      isRestPose,
      notes,
    };
  });
}

/** Each code of a take's findings once, for the list. A take that cannot be checked gets that failure's code. */
export function summariseFaults(reviewed: ReviewTake): ListedFault[] {
  try {
    const faults = new Map<string, ListedFault>();
    for (const { code, severity, measured } of checkTake(reviewed)) {
      const fault = faults.get(code) ?? { code, severity };
      if (measured.unit === 'cm' && severity === fault.severity)
        fault.cm = Math.max(measured.value, fault.cm ?? 0);
      faults.set(code, fault);
    }
    return [...faults.values()];
  } catch (error) {
    return [{ code: toFailure(error).code, severity: 'error' }];
  }
}
