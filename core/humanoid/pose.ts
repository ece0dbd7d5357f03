import { Playback } from '../animation/playback.js';
import { transformAt } from '../animation/motion.js';
import type { Clip } from '../animation/clip.js';
import { isWithin, type Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import { timeRange } from '../animation/timeline.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { toRadians } from '../math/scalar.js';
import type { Transform } from '../math/transform.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type BodyBones } from './body.js';

/** Every bone in component space. */
export type Pose = readonly Transform[];

/** One bone of a pose, for poses that are worked out on demand. */
export type Sample = (bone: number) => Transform;

const AXES: Vec3[] = [vec3.X, vec3.Y, vec3.Z].flatMap((axis) => [axis, vec3.subtract(vec3.ZERO, axis)]);
const SAMPLES = 120;
/** No standing leg is within this angle of the trunk. */
const FOLDED_BACK = toRadians(100);

export function nearestAxis(direction: Vec3): Vec3 {
  return AXES.reduce((best, axis) => (vec3.dot(axis, direction) > vec3.dot(best, direction) ? axis : best));
}

export function between(pose: Pose, from: number, to: number): Vec3 {
  return vec3.subtract(pose[to].translation, pose[from].translation);
}

/** The point midway between the two legs' joints of one kind. */
export function midway(sample: Sample, { legs }: BodyBones, joint: 'hip' | 'ankle'): Vec3 {
  return vec3.lerp(sample(legs.left[joint]).translation, sample(legs.right[joint]).translation, 0.5);
}

export function measureLegLength(pose: Pose, { legs }: BodyBones): number {
  const segments = SIDES.flatMap((side) => [
    between(pose, legs[side].hip, legs[side].knee),
    between(pose, legs[side].knee, legs[side].ankle),
  ]);
  return segments.reduce((sum, segment) => sum + vec3.length(segment), 0) / 2;
}

/** The highest joint of the trunk. */
export function findTopBone({ head, neck, spine, hips }: BodyBones): number {
  return neck[0] ?? head ?? spine.at(-1) ?? hips;
}

/** From between the hip joints to the top of the trunk. */
export function measureTrunk(pose: Pose, bones: BodyBones): Vec3 {
  return vec3.subtract(
    pose[findTopBone(bones)].translation,
    midway((bone) => pose[bone], bones, 'hip'),
  );
}

/** Whether a leg runs along the trunk or straight out to the side, as when every offset lies on one axis. */
export function foldsBack(pose: Pose, bones: BodyBones): boolean {
  const trunk = between(pose, bones.hips, findTopBone(bones));
  return SIDES.some((side) => {
    const { hip, ankle } = bones.legs[side];
    return vec3.angle(between(pose, hip, ankle), trunk) < FOLDED_BACK;
  });
}

export function footJoints({ legs }: BodyBones): number[] {
  return SIDES.flatMap((side) => [legs[side].ankle, legs[side].ball, legs[side].tip]).filter(
    (bone) => bone !== undefined,
  );
}

/** The rotation that points `from` along `to`, rolled so that `fromSide` comes as near to `toSide` as it can. */
export function aim(from: Vec3, to: Vec3, fromSide: Vec3, toSide: Vec3): Quat {
  const swing = quat.swing(from, to);
  const axis = vec3.normalize(to, vec3.X);
  return quat.multiply(
    quat.fromAxisAngle(axis, vec3.signedAngle(quat.rotate(swing, fromSide), toSide, axis)),
    swing,
  );
}

/** Rotates a bone about its joint, and then shifts it, with everything below it. */
export function moveBranch(
  skeleton: Skeleton,
  pose: Transform[],
  bone: number,
  delta: Quat,
  shift = vec3.ZERO,
): void {
  const pivot = pose[bone].translation;
  const arrival = vec3.add(pivot, shift);
  for (let below = bone; below < pose.length; below++) {
    if (!isWithin(skeleton, below, bone)) continue;
    const { translation, rotation, scale } = pose[below];
    pose[below] = {
      translation: vec3.add(arrival, quat.rotate(delta, vec3.subtract(translation, pivot))),
      rotation: quat.multiply(delta, rotation),
      scale,
    };
  }
}

/** Poses spread evenly over a clip. None is at its very start, where a mocap file may hold a reference pose. */
export function samplePoses(rig: Rig, clip: Clip | undefined): Sample[] {
  if (!clip || clip.tracks.length === 0) return [];
  const { start, end } = timeRange(clip);
  const times = Float64Array.from(
    { length: SAMPLES },
    (_, at) => start + ((end - start) * (at + 2)) / (SAMPLES + 1),
  );
  const playback = Playback.of({ ...rig, clip }, times);
  return Array.from(times, (_, frame) => (bone) => transformAt(playback.component(bone), frame));
}
