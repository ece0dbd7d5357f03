import type { Numbers } from '../animation/clip.js';
import { lineage, type Skeleton } from '../animation/skeleton.js';
import type { Take } from '../animation/take.js';
import { motionTimes } from '../animation/timeline.js';
import { SIDES, type Body } from '../humanoid/body.js';

/** Every bone that moves a foot, from the top of the hierarchy down to the balls. */
function legBones(skeleton: Skeleton, body: Body): number[] {
  const joints = SIDES.flatMap((side) => {
    const { knee, ankle, ball = ankle } = body.legs[side];
    return [knee, ankle, ball];
  });
  return [...new Set(joints.flatMap((joint) => lineage(skeleton, joint)))].sort((a, b) => a - b);
}

/** The bones that a host must export for analysis to find the floor, a reference frame and the contacts. */
export function analysedBones(skeleton: Skeleton, body: Body): number[] {
  const arms = SIDES.flatMap((side) => lineage(skeleton, body.arms[side]?.wrist ?? -1));
  return [...new Set([...legBones(skeleton, body), ...arms])].sort((a, b) => a - b);
}

/** The times at which the legs are measured and baked. */
export function legTimes({ skeleton, clip }: Pick<Take, 'skeleton' | 'clip'>, body: Body): Numbers {
  const bones = new Set(legBones(skeleton, body));
  return motionTimes(
    clip,
    clip.tracks.filter(({ bone }) => bones.has(bone)),
  );
}
