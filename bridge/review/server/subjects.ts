import type { Take } from '../../../core/animation/take.js';
import { checkRig } from '../../../core/checks/check.js';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { Scene } from '../../../core/animation/take.js';
import type { Subject } from '../shared/messages.js';

/** One subject for each clip. A scene without clips gets one for its rest pose, so that it can be looked at. */
export function subjectsOf(scene: Scene & Pick<Take, 'fingerprint'>, map?: BoneMap): Subject[] {
  const { space, skeleton, clips, fingerprint } = scene;
  const rigReport = checkRig(scene, clips, { map });
  const isRestPose = clips.length === 0;
  return (isRestPose ? [{ name: 'Rest pose', tracks: [] }] : clips).map((clip) => ({
    take: { space, skeleton, fingerprint, clip: { ...clip, extras: undefined } },
    map,
    rigReport,
    isRestPose,
  }));
}
