import { CHANNELS, slotOf, type Track } from '../../animation/clip.js';
import { restPose } from '../../animation/playback.js';
import { isWithin, type Skeleton } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { keyTimes } from '../../animation/timeline.js';
import { findBodyChain } from '../../humanoid/parts.js';
import { footJoints, moveBranch } from '../../humanoid/pose.js';
import * as quat from '../../math/quat.js';
import { clamp } from '../../math/scalar.js';
import { compose, IDENTITY, relative, type Transform } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { SAME_LENGTH } from './pairing.js';
import type { RetargetRig } from './rig.js';

/** The take on a skeleton that rests otherwise. It moves as before: a channel without a track is keyed at its old rest. */
export function withSkeleton(take: Take, skeleton: Skeleton): Take {
  const { tracks } = take.clip;
  const keyed = new Set(tracks.map(slotOf));
  const times = keyTimes(tracks).slice(0, 1);
  const held = take.skeleton.flatMap(({ rest }, bone) =>
    CHANNELS.filter(
      (channel) => !keyed.has(slotOf({ bone, channel })) && rest[channel] !== skeleton[bone].rest[channel],
    ).map((channel): Track => ({
      bone,
      channel,
      interpolation: 'linear',
      times,
      values: Float64Array.from(rest[channel]),
    })),
  );
  return { ...take, skeleton, clip: { ...take.clip, tracks: [...tracks, ...held] } };
}

/** Each bone's place on its parent as the clip has it: the rest pose's, brought within the range of the keys. */
export function keyedOffsets({ skeleton, clip }: Take): Vec3[] {
  const offsets = skeleton.map(({ rest }) => rest.translation);
  for (const { bone, channel, interpolation, values } of clip.tracks) {
    if (channel !== 'translation') continue;
    const [first, stride] = interpolation === 'cubic' ? [3, 9] : [0, 3];
    const [x, y, z] = offsets[bone].map((rest, axis) => {
      let [low, high] = [Infinity, -Infinity];
      for (let at = first + axis; at < values.length; at += stride) {
        if (values[at] < low) low = values[at];
        if (values[at] > high) high = values[at];
      }
      return clamp(rest, low, high);
    });
    offsets[bone] = [x, y, z];
  }
  return offsets;
}

/**
 * The skeleton with the bone lengths that the clip keys, if those are not its own. Unreal exports a clip with the rest
 * pose of the preview mesh, which may be another character than the one that was animated.
 */
export function fitToKeys(
  { space, skeleton, body }: RetargetRig,
  offsets: readonly Vec3[],
): Skeleton | undefined {
  const chain = findBodyChain(skeleton, body);
  // Hands are aimed by their knuckles, so another character's would turn the hand bone, and a weapon that hangs from it.
  const wrists = Object.values(body.arms).flatMap(({ wrist }) => wrist ?? []);
  const isBelow = (bone: number, above: number): boolean => isWithin(skeleton, skeleton[bone].parent, above);
  const isLink = (bone: number): boolean =>
    chain.has(bone) && isBelow(bone, body.hips) && !wrists.some((wrist) => isBelow(bone, wrist));
  const differs = skeleton.some(
    ({ parent, rest }, bone) =>
      isLink(bone) &&
      vec3.distance(rest.translation, offsets[bone]) * Math.abs(body.referencePose[parent].scale[0]) >
        SAME_LENGTH * body.legLength,
  );
  // A pose that is rebuilt from the clip has no length of its own to correct.
  if (!differs || body.referencePoseFrom === 'rebuilt') return undefined;

  const pose: Transform[] = [];
  skeleton.forEach(({ parent }, bone) => {
    const own = body.referencePose[bone];
    if (!isWithin(skeleton, parent, body.hips)) return (pose[bone] = own);
    const local = relative(body.referencePose[parent], own);
    pose[bone] = compose(pose[parent], isLink(bone) ? { ...local, translation: offsets[bone] } : local);
  });
  const [before, after] = [body.referencePose, pose].map((each) =>
    Math.min(...footJoints(body).map((bone) => vec3.dot(each[bone].translation, body.up))),
  );
  moveBranch(skeleton, pose, body.hips, quat.IDENTITY, vec3.scale(body.up, before - after));
  return restingIn({ space, skeleton }, (bone) =>
    isWithin(skeleton, bone, body.hips) ? pose[bone] : undefined,
  );
}

/** The skeleton with some bones resting where `place` says, in component space. The others keep their own rest. */
export function restingIn(
  rig: Pick<RetargetRig, 'space' | 'skeleton'>,
  place: (bone: number) => Transform | undefined,
): Skeleton {
  const pose = restPose(rig);
  return rig.skeleton.map((bone, index) => {
    const [above, wanted] = [pose[bone.parent] ?? IDENTITY, place(index)];
    pose[index] = wanted ?? compose(above, bone.rest);
    return { ...bone, bind: undefined, rest: wanted ? relative(above, wanted) : bone.rest };
  });
}
