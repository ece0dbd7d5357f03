import type { Rig } from '../animation/take.js';
import * as quat from '../math/quat.js';
import { clamp, median, quantile, toRadians } from '../math/scalar.js';
import type { Transform } from '../math/transform.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type Axes, type BodyBones, type LegBones, type Side } from './body.js';
import { findEndBone } from './find-bones.js';
import { labelBones } from './names.js';
import {
  aim,
  between,
  measureLegLength,
  midway,
  moveBranch,
  nearestAxis,
  findTopBone,
  type Pose,
  type Sample,
} from './pose.js';
import { isUpright } from './reference-pose.js';

/** How steeply a flat foot's ankle-to-ball line falls: usually, at least and at most. */
const FOOT_PITCH = { usual: toRadians(28), least: toRadians(8), most: toRadians(55) };
/** A joint that is bent less than this does not show its hinge. */
const CLEAR_BEND = toRadians(20);
/** A foot is taken to be flat in this share of the poses in which it is lowest, if its leg leans by less than this. */
const PLANTED = { lowestShare: 0.15, legLean: toRadians(40) };

/** How near a bone's own axis must be to a direction to replace it: one measured between joints, or one that is assumed. */
const SNAP_DEGREES = { measured: 20, assumed: 45 };
/** In leg lengths. */
const SHORTEST_BONE = 0.02;
/** No standing leg is within this angle of the trunk. */
const FOLDED_BACK = toRadians(100);

/**
 * Stands up a rig that has no standing pose of its own. Limbs are straightened along their joints; the clip's
 * `samples` show what joints cannot, which is how each hinge lies and when a sole is flat.
 */
export function rebuildReferencePose(
  rig: Rig,
  rest: Pose,
  bones: BodyBones,
  axes: Axes,
  samples: Sample[],
): Pose {
  const { left, right } = bones.legs;
  const { arms } = bones;
  const isTrunkNeutral =
    isUpright(rest, bones, axes, [
      [left.hip, right.hip],
      [arms.left?.shoulder, arms.right?.shoulder],
      [arms.left?.elbow, arms.right?.elbow],
    ]) && !foldsBack(rest, bones);
  const isNeutral =
    isTrunkNeutral &&
    isUpright(rest, bones, axes, [
      [left.knee, right.knee],
      [left.ankle, right.ankle],
    ]);
  const poses: Sample[] = [(bone) => rest[bone], ...samples];
  // A rest pose that no body can take says nothing of how the trunk's bones are rolled. A frame of the clip does.
  const start = foldsBack(rest, bones) ? tallest(samples, bones, axes.up) : undefined;
  const builder = new ReferencePoseBuilder(
    rig,
    start ? rest.map((_, bone) => start(bone)) : [...rest],
    bones,
    axes,
  );

  if (!isTrunkNeutral) builder.straightenTrunk();
  for (const side of SIDES) {
    builder.straightenLeg(bones.legs[side], isNeutral ? [] : poses);
    if (!isNeutral) builder.flattenFoot(bones.legs[side], samples.length > 0 ? samples : poses);
    if (isTrunkNeutral) builder.rollArm(side, poses);
    else builder.spreadArm(side, poses);
  }
  return builder.pose;
}

/** The direction in which a joint folds, in its upper bone's frame, if the poses bend it enough to tell. */
export function measureFold(
  poses: readonly Sample[],
  upper: number,
  middle: number,
  end: number,
): Vec3 | undefined {
  let sum = vec3.ZERO;
  for (const pose of poses) {
    const [a, b, c] = [pose(upper), pose(middle).translation, pose(end).translation];
    const along = vec3.normalize(vec3.subtract(b, a.translation));
    const onward = vec3.normalize(vec3.subtract(c, b));
    if (vec3.angle(along, onward) < CLEAR_BEND) continue;
    sum = vec3.add(sum, quat.rotate(quat.invert(a.rotation), vec3.reject(onward, along)));
  }
  return sum === vec3.ZERO ? undefined : vec3.normalize(sum);
}

/** Whether a leg runs along the trunk or straight out to the side, as when every offset lies on one axis. */
function foldsBack(pose: Pose, bones: BodyBones): boolean {
  const trunk = between(pose, bones.hips, findTopBone(bones));
  return SIDES.some((side) => {
    const { hip, ankle } = bones.legs[side];
    return vec3.angle(between(pose, hip, ankle), trunk) < FOLDED_BACK;
  });
}

function tallest(samples: Sample[], bones: BodyBones, up: Vec3): Sample | undefined {
  const heights = samples.map((pose) =>
    vec3.dot(vec3.subtract(pose(findTopBone(bones)).translation, midway(pose, bones, 'ankle')), up),
  );
  return samples[heights.indexOf(Math.max(...heights))];
}

class ReferencePoseBuilder {
  private readonly down: Vec3;
  /** Joints closer than this are one point, with no direction between them. */
  private readonly tiny: number;

  constructor(
    private readonly rig: Rig,
    readonly pose: Transform[],
    private readonly bones: BodyBones,
    private readonly axes: Axes,
  ) {
    this.down = vec3.scale(axes.up, -1);
    this.tiny = SHORTEST_BONE * measureLegLength(pose, bones);
  }

  straightenTrunk(): void {
    const { pose, bones, axes } = this;
    const { hips, spine, neck, head, legs } = bones;
    const trunk = vec3.subtract(
      pose[spine.at(-1) ?? findTopBone(bones)].translation,
      midway((bone) => pose[bone], bones, 'hip'),
    );
    this.aim(hips, between(pose, legs.right.hip, legs.left.hip), axes.left, trunk, axes.up);
    this.aim(hips, axes.left, axes.left, this.ownAxisNear(hips, axes.up, SNAP_DEGREES.measured), axes.up);
    const column = [...spine, ...neck, ...(head === undefined ? [] : [head])];
    column.forEach((bone, at) => {
      const next = column.slice(at + 1).find((above) => vec3.length(between(pose, bone, above)) > this.tiny);
      const rise =
        next === undefined
          ? this.ownAxisNear(bone, axes.up, SNAP_DEGREES.assumed)
          : between(pose, bone, next);
      this.aim(
        bone,
        this.ownAxisNear(bone, rise, SNAP_DEGREES.measured),
        axes.up,
        this.ownAxisNear(bone, axes.left, SNAP_DEGREES.assumed),
        axes.left,
      );
    });
  }

  straightenLeg({ hip, knee, ankle }: LegBones, poses: Sample[]): void {
    this.straighten(hip, knee, ankle, this.down, vec3.scale(this.axes.forward, -1), poses);
  }

  /** A sole is flat when its ankle is at its lowest. */
  flattenFoot({ hip, ankle, ball, tip }: LegBones, poses: Sample[]): void {
    const { pose } = this;
    const { up, forward, left } = this.axes;
    const heights = poses.map((sample) => vec3.dot(sample(ankle).translation, up));
    const low = quantile(heights, PLANTED.lowestShare);
    const planted = poses.filter((sample, at) => {
      const leg = vec3.subtract(sample(hip).translation, sample(ankle).translation);
      return heights[at] <= low && vec3.angle(leg, up) < PLANTED.legLean;
    });
    const seenUp = planted.reduce(
      (sum, sample) => vec3.add(sum, quat.rotate(quat.invert(sample(ankle).rotation), up)),
      vec3.ZERO,
    );
    const soleUp = quat.rotate(pose[ankle].rotation, seenUp);
    if (ball === undefined) return this.rotate(ankle, quat.swing(soleUp, up));

    const foot = between(pose, ankle, ball);
    const measurePitch = (sample: Sample, from: number, to: number): number =>
      vec3.angle(vec3.subtract(sample(to).translation, sample(from).translation), up) - Math.PI / 2;
    // Toes lie level in the reference pose, so the angle that they make with the foot holds on tiptoe too.
    const seenPitch = median(
      planted.map(
        (sample) =>
          measurePitch(sample, ankle, ball) - (tip === undefined ? 0 : measurePitch(sample, ball, tip)),
      ),
    );
    const isSeen = planted.length > 0 && clamp(seenPitch, FOOT_PITCH.least, FOOT_PITCH.most) === seenPitch;
    const pitch = isSeen ? seenPitch : FOOT_PITCH.usual;
    const slope = vec3.addScaled(vec3.scale(forward, Math.cos(pitch)), up, -Math.sin(pitch));
    if (isSeen) this.aim(ankle, foot, slope, soleUp, up);
    else this.aim(ankle, foot, slope, left, left);
    const toes =
      tip === undefined ? this.ownAxisNear(ball, forward, SNAP_DEGREES.assumed) : between(pose, ball, tip);
    this.rotate(ball, quat.swing(toes, forward));
  }

  /** Rolls a straight arm until its elbow folds forward, as a T pose's is taken to. The hand stays as it was. */
  rollArm(side: Side, poses: Sample[]): void {
    const { pose } = this;
    const { shoulder, elbow, wrist } = this.bones.arms[side] ?? {};
    if (shoulder === undefined || elbow === undefined || wrist === undefined) return;
    const hand = pose[wrist].rotation;
    this.straighten(shoulder, elbow, wrist, between(pose, shoulder, elbow), this.axes.forward, poses);
    if (!measureFold(poses.slice(0, 1), shoulder, elbow, wrist))
      this.rotate(wrist, quat.multiply(hand, quat.invert(pose[wrist].rotation)));
  }

  /** Into a T, palm down. */
  spreadArm(side: Side, poses: Sample[]): void {
    const { pose, rig } = this;
    const { arms, roles } = this.bones;
    const { clavicle, shoulder, elbow, wrist } = arms[side] ?? {};
    if (shoulder === undefined || elbow === undefined || wrist === undefined) return;
    const { forward, left } = this.axes;
    const outward = vec3.scale(left, side === 'left' ? 1 : -1);
    if (clavicle !== undefined)
      this.rotate(
        clavicle,
        quat.swing(
          this.ownAxisNear(clavicle, between(pose, clavicle, shoulder), SNAP_DEGREES.measured),
          outward,
        ),
      );
    this.straighten(shoulder, elbow, wrist, outward, forward, poses);

    const [thumb, index, middle, little] = (['Thumb', 'Index', 'Middle', 'Little'] as const).map(
      (finger) => roles[`${side}${finger}`]?.[0],
    );
    const knuckle = middle ?? index ?? findEndBone(rig.skeleton, labelBones(rig.skeleton), wrist);
    if (knuckle === undefined) return;
    const hasKnuckles = index !== undefined && little !== undefined;
    const thumbward = hasKnuckles
      ? between(pose, little, index)
      : thumb === undefined
        ? forward
        : between(pose, wrist, thumb);
    this.aim(wrist, between(pose, wrist, knuckle), outward, thumbward, forward);
  }

  private straighten(
    upper: number,
    middle: number,
    end: number,
    along: Vec3,
    foldsToward: Vec3,
    poses: Sample[],
  ): void {
    const fold = measureFold(poses, upper, middle, end);
    const segment = between(this.pose, upper, middle);
    if (fold) this.aim(upper, segment, along, quat.rotate(this.pose[upper].rotation, fold), foldsToward);
    else this.rotate(upper, quat.swing(segment, along));
    this.rotate(middle, quat.swing(between(this.pose, middle, end), along));
  }

  /** Riggers lay a bone's own axes along the body's, so an axis that is near a direction is a truer sign of it. */
  private ownAxisNear(bone: number, direction: Vec3, degrees: number): Vec3 {
    const { rotation } = this.pose[bone];
    const axis = quat.rotate(rotation, nearestAxis(quat.rotate(quat.invert(rotation), direction)));
    return vec3.angle(axis, direction) < toRadians(degrees) ? axis : direction;
  }

  private aim(bone: number, from: Vec3, to: Vec3, fromSide: Vec3, toSide: Vec3): void {
    this.rotate(bone, aim(from, to, fromSide, toSide));
  }

  private rotate(bone: number, rotation: quat.Quat): void {
    moveBranch(this.rig.skeleton, this.pose, bone, rotation);
  }
}
