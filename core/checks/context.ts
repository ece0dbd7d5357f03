import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { CheckCode } from '../../schemas/generated/check-report.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';
import type { Clip } from '../animation/clip.js';
import { Playback, restPose } from '../animation/playback.js';
import { lastKeyAt } from '../animation/sampling.js';
import type { Rig, Take } from '../animation/take.js';
import { findFrameRate, keyTimes, timeRange } from '../animation/timeline.js';
import { TakeForgeError } from '../errors.js';
import type { Body } from '../humanoid/body.js';
import { describeBody } from '../humanoid/describe.js';
import { findTopBone } from '../humanoid/pose.js';
import { checkLimit } from '../limits.js';
import * as vec3 from '../math/vec3.js';

export interface CheckOptions {
  /** Codes to leave out. */
  readonly ignore?: readonly CheckCode[];
  readonly map?: BoneMap;
  /** What each IK bone follows, in place of the mannequin's rules. */
  readonly rules?: readonly FollowRule[];
}

/** A rig, as every check is given it. */
export interface RigContext extends Rig {
  readonly clips: readonly Clip[];
  readonly rules?: readonly FollowRule[];
  readonly body?: Body;
  /** Why there is no body. */
  readonly refusal?: string;
  /** What lengths are judged against: about the length of an adult's leg, scaled to this rig. */
  readonly sizeCm: number;
}

export interface ClipContext extends RigContext {
  readonly take: Omit<Take, 'fingerprint'>;
  readonly frameRate: number;
  /** At every frame. */
  readonly playback: Playback;
}

export type Humanoid<Subject> = Subject & { readonly body: Body };

export function createRigContext(rig: Rig, clips: readonly Clip[], { map, rules }: CheckOptions): RigContext {
  const { space, skeleton } = rig;
  const known = { space, skeleton, clips, rules };
  try {
    const body = describeBody({ space, skeleton, clip: clips[0] }, map);
    return { ...known, body, sizeCm: sizeOf(body) * space.cmPerUnit };
  } catch (error) {
    if (!(error instanceof TakeForgeError && error.code === 'not-humanoid')) throw error;
    return { ...known, refusal: error.message, sizeCm: halfExtentCm(rig) };
  }
}

export function createClipContext(take: ClipContext['take'], options: CheckOptions): ClipContext {
  const frameRate = findFrameRate(take.clip);
  const playback = Playback.of(take, frameTimes(take.clip, frameRate));
  return { ...createRigContext(take, [take.clip], options), take, frameRate, playback };
}

/** A frame takes the time of a key that is on it, so that rounding never lands just before a stepped key. */
function frameTimes(clip: Clip, rate: number): Float64Array {
  const { start, end } = timeRange(clip);
  checkLimit('keys', (end - start) * rate, `clip "${clip.name}"`);
  const keys = keyTimes(clip.tracks);
  const near = 0.1 / rate;
  return Float64Array.from({ length: Math.ceil((end - start - near) * rate) + 1 }, (_, frame) => {
    const time = Math.min(start + frame / rate, end);
    const key = keys[lastKeyAt(keys, time + near)];
    return Math.abs(key - time) <= near ? key : time;
  });
}

/** A stubby character is seen at the size of its body, not of its legs. */
function sizeOf(body: Body): number {
  const height = vec3.dot(body.referencePose[findTopBone(body)].translation, body.up) - body.ground;
  return Math.max(body.legLength, height / 2);
}

function halfExtentCm(rig: Rig): number {
  const adultLegCm = 90;
  const joints = restPose(rig).filter((_, bone) => rig.skeleton[bone].kind !== 'object');
  const extent = joints.reduce(
    (most, { translation }) => Math.max(most, vec3.distance(translation, joints[0].translation)),
    0,
  );
  return (extent * rig.space.cmPerUnit) / 2 || adultLegCm;
}
