import { restPose } from '../animation/playback.js';
import type { Rig, Space } from '../animation/take.js';
import type { Axes, Body } from '../humanoid/body.js';
import { findTopBone } from '../humanoid/pose.js';
import * as vec3 from '../math/vec3.js';

/** The size of a rig that has no extent at all. */
const ADULT_LEG_CM = 90;

/** The axes of a rig that has no body to show its own. */
export function declaredAxes({ up: axis, handedness }: Space): Axes {
  const [left, up] = { x: [vec3.Z, vec3.X], y: [vec3.X, vec3.Y], z: [vec3.X, vec3.Z] }[axis];
  return { left, up, forward: handedness === 'right' ? vec3.cross(left, up) : vec3.cross(up, left) };
}

/** A humanoid's leg length, or half its height if its legs are stubby. Of any other rig, half its extent. */
export function measureSizeCm(rig: Rig, body: Body | undefined): number {
  if (body) {
    const height = vec3.dot(body.referencePose[findTopBone(body)].translation, body.up) - body.ground;
    return Math.max(body.legLength, height / 2) * rig.space.cmPerUnit;
  }
  const joints = restPose(rig).filter((_, bone) => rig.skeleton[bone].kind !== 'object');
  const extent = joints.reduce(
    (most, { translation }) => Math.max(most, vec3.distance(translation, joints[0].translation)),
    0,
  );
  return (extent * rig.space.cmPerUnit) / 2 || ADULT_LEG_CM;
}
