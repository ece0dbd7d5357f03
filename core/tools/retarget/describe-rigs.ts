import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { Clip } from '../../animation/clip.js';
import type { Reparenting } from '../../animation/reparent.js';
import type { Rig, Take } from '../../animation/take.js';
import { TakeForgeError } from '../../errors.js';
import { describeBody } from '../../humanoid/describe.js';
import { joinRig } from '../../humanoid/joined-rig.js';
import { hasBones } from '../../humanoid/roles.js';
import type { UpChoice } from '../../humanoid/up-axis.js';
import * as quat from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import { isSameBuild } from './pairing.js';
import { planRetarget, type RetargetPlan } from './plan.js';
import { fitToKeys, keyedOffsets, withSkeleton } from './rest-pose.js';
import type { RetargetRig } from './rig.js';
import { adoptTargetPose } from './same-skeleton.js';

/** Both rigs with their bodies. An error says which of the two it is about. */
export function describeRigs(
  source: Take,
  target: Rig,
  map: BoneMap | undefined,
  up?: UpChoice,
): [source: RetargetRig, target: RetargetRig] {
  const [inSource, inTarget] = [source, target].map(({ skeleton }) => hasBones(skeleton, map?.bones ?? {}));
  // Roles that fit neither rig are tried on the source, whose error names the bone.
  const from = describeRig(source, 'source', map, inSource || !inTarget, up);
  // A reference pose that is rebuilt from the clip must be rebuilt alike when both are one rig.
  const clip =
    from.body.referencePoseFrom === 'rebuilt' && isSameRig(source, target) ? source.clip : undefined;
  return [from, describeRig({ ...target, clip }, 'target', map, inTarget)];
}

/**
 * The plan for one clip, and the clip on the rest pose that the plan goes by. That is not always the file's: a clip
 * for the target's own skeleton takes the target's, and one that keys other bone lengths takes those.
 */
export function planTake(
  take: Take,
  rig: Rig,
  map: BoneMap | undefined,
  up?: UpChoice,
): { plan: RetargetPlan; take: Take } {
  const [own, target] = describeRigs(take, rig, map, up);
  if (isSameRig(take, rig)) return { plan: planRetarget(own, target, true), take };
  const offsets = keyedOffsets(take);
  const adopted = adoptTargetPose(own, target, offsets);
  const skeleton = adopted ?? (isSameBuild(own, target) ? undefined : fitToKeys(own, offsets));
  const source = skeleton ? withSkeleton(take, skeleton) : take;
  const from = skeleton ? describeRigs(source, rig, map, up)[0] : own;
  // Keys with which the body no longer stands square are a pose, such as a shifted hip, and not another body's lengths.
  const isPose =
    from.body.referencePoseFrom === 'rebuilt' || vec3.distance(from.body.forward, own.body.forward) > 1e-3;
  if (!adopted && isPose) return { plan: planRetarget(own, target, false), take };
  return { plan: planRetarget(from, target, adopted !== undefined), take: source };
}

/** @param takesShared Whether the map's `bones` are meant for this rig. */
export function describeRig(
  { space, skeleton, clip }: Rig & { readonly clip?: Clip },
  which: 'source' | 'target',
  map: BoneMap | undefined,
  takesShared = hasBones(skeleton, map?.bones ?? {}),
  up?: UpChoice,
): RetargetRig {
  const bones = { ...(takesShared ? map?.bones : {}), ...map?.[which] };
  try {
    return { space, skeleton, body: describeBody({ space, skeleton, clip }, { version: 1, bones }, up) };
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    throw new TakeForgeError(error.code, nameRig(error.message, which));
  }
}

/** A message about "the rig", saying which of the two that is. */
export function nameRig(message: string, which: 'source' | 'target'): string {
  return message.replace(/\b([Tt]he) rig\b/, `$1 ${which}`);
}

/** How each rig becomes one ordinary hierarchy, if it is not one. A map that does not fit is left to `describeRigs`. */
export function joinRigs(source: Rig, target: Rig, map: BoneMap | undefined): (Reparenting | undefined)[] {
  return (
    [
      [source, map?.source],
      [target, map?.target],
    ] as const
  ).map(([rig, own]) => {
    const bones = { ...(hasBones(rig.skeleton, map?.bones ?? {}) ? map?.bones : {}), ...own };
    return hasBones(rig.skeleton, bones) ? joinRig(rig, { version: 1, bones }) : undefined;
  });
}

function isSameRig({ skeleton: a }: Rig, { skeleton: b }: Rig): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ parent, rest }, bone) =>
        parent === b[bone].parent &&
        vec3.distance(rest.translation, b[bone].rest.translation) <= 1e-5 * vec3.length(rest.translation) &&
        quat.angle(rest.rotation, b[bone].rest.rotation) < 1e-5,
    )
  );
}
