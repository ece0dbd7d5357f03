import { positionAt, rotationAt, type Motion } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { SIDES, type ArmBones, type Body, type Side } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { median, toDegrees } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';

export type Arms = Readonly<Record<Side, Required<Omit<ArmBones, 'clavicle'>>>>;

/** One arm over some frames, in component space. */
interface ArmMotion {
  readonly upper: Motion;
  readonly lower: Motion;
  readonly hand: Motion;
  /** The way that the hand points, in its own space. */
  readonly pointing: Vec3;
}

/** One arm on one frame, in component space. It reads its motion on demand, since a long take has many frames. */
export class ArmPose {
  constructor(
    private readonly motion: ArmMotion,
    private readonly frame: number,
  ) {}

  get shoulder(): Vec3 {
    return positionAt(this.motion.upper, this.frame);
  }

  get elbow(): Vec3 {
    return positionAt(this.motion.lower, this.frame);
  }

  get wrist(): Vec3 {
    return positionAt(this.motion.hand, this.frame);
  }

  /** The hand's. */
  get rotation(): Quat {
    return rotationAt(this.motion.hand, this.frame);
  }

  /** The way that the hand points, at unit length. */
  get pointing(): Vec3 {
    return quat.rotate(this.rotation, this.motion.pointing);
  }
}

export type ArmPoses = Readonly<Record<Side, ArmPose>>;

/** Where one hand is in the other's space. */
export interface HandOffset {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export const OTHER_SIDE = { left: 'right', right: 'left' } as const;

/** Undefined unless the body has two whole arms. */
export function findArms({ arms }: Body): Arms | undefined {
  const isWhole = SIDES.every((side) => arms[side]?.elbow !== undefined && arms[side].wrist !== undefined);
  return isWhole ? (arms as Arms) : undefined;
}

/** Both arms on each frame. */
export function traceArms(playback: Playback, { referencePose }: Body, arms: Arms): ArmPoses[] {
  const poses: ArmPoses[] = [];
  for (const [window] of playback.windows()) {
    const [left, right] = SIDES.map((side): ArmMotion => {
      const { shoulder, elbow, wrist } = arms[side];
      const [upper, lower, hand] = [shoulder, elbow, wrist].map((bone) => window.component(bone));
      const forearm = vec3.subtract(referencePose[wrist].translation, referencePose[elbow].translation);
      const pointing = quat.rotate(quat.invert(referencePose[wrist].rotation), vec3.normalize(forearm));
      return { upper, lower, hand, pointing };
    });
    for (let frame = 0; frame < window.times.length; frame++)
      poses.push({ left: new ArmPose(left, frame), right: new ArmPose(right, frame) });
  }
  return poses;
}

/** The off hand in the space of the `lead` one. */
export function measureOffset(pose: ArmPoses, lead: Side): HandOffset {
  const [from, to] = [pose[lead], pose[OTHER_SIDE[lead]]];
  const inverse = quat.invert(from.rotation);
  return {
    position: quat.rotate(inverse, vec3.subtract(to.wrist, from.wrist)),
    rotation: quat.multiply(inverse, to.rotation),
  };
}

export function compareOffsets(a: HandOffset, b: HandOffset): { distance: number; degrees: number } {
  return {
    distance: vec3.distance(a.position, b.position),
    degrees: toDegrees(quat.angle(a.rotation, b.rotation)),
  };
}

/** The median, number by number. */
export function usualOffset(offsets: readonly HandOffset[]): HandOffset {
  const { rotation: anchor } = offsets[offsets.length >> 1];
  const [x, y, z] = [0, 1, 2].map((axis) => median(offsets.map(({ position }) => position[axis])));
  const [qx, qy, qz, qw] = [0, 1, 2, 3].map((axis) =>
    median(offsets.map(({ rotation }) => (quat.dot(rotation, anchor) < 0 ? -1 : 1) * rotation[axis])),
  );
  return { position: [x, y, z], rotation: quat.normalize([qx, qy, qz, qw]) };
}
