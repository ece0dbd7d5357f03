import type { Rig } from '../animation/take.js';
import * as quat from '../math/quat.js';
import { median, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type Axes, type BodyBones, type Side } from './body.js';
import { correctClavicles, levelClavicles } from './clavicles.js';
import { findEndBone } from './find-bones.js';
import { correctFeet, flattenFeet, keepFlatFeet } from './flat-feet.js';
import { labelBones } from './names.js';
import { PoseEditor, SNAP_DEGREES } from './pose-editor.js';
import { between, foldsBack, midway, findTopBone, type Pose, type Sample } from './pose.js';
import { hasArmsOut, isUpright } from './reference-pose.js';
import { OUTWARD } from './side.js';

/** A joint that is bent less than this does not show its hinge. */
const CLEAR_BEND = toRadians(20);
/** In leg lengths. Joints closer than this are one point, with no direction between them. */
const SHORTEST_BONE = 0.02;
/** Neighbours that differ by less than this have their axes laid alike. Other axes differ by a right angle. */
const SAME_AXES = toRadians(70);

/**
 * Stands up a rig that has no standing pose of its own. Limbs are straightened along their joints; the clip's
 * `samples` show what joints cannot, which is how each hinge lies and when a sole is flat.
 */
export function rebuildReferencePose(
  rig: Rig,
  rest: Pose,
  bones: BodyBones,
  axes: Axes,
  samples: readonly Sample[],
): { pose: Pose; areSolesKnown: boolean } {
  const { left, right } = bones.legs;
  const { arms } = bones;
  const areStraight = Object.values(bones.legs).every(
    ({ hip, knee, ankle }) => !measureFold([(bone) => rest[bone]], hip, knee, ankle),
  );
  const isSquare =
    isUpright(rest, bones, axes, [
      [left.hip, right.hip],
      [arms.left?.shoulder, arms.right?.shoulder],
      [arms.left?.elbow, arms.right?.elbow],
    ]) && !foldsBack(rest, bones);
  const isNeutral =
    isSquare &&
    areStraight &&
    isUpright(rest, bones, axes, [
      [left.knee, right.knee],
      [left.ankle, right.ankle],
    ]);
  // A runner's arms mirror each other too, as they pass.
  const isTrunkNeutral = isNeutral || (isSquare && hasArmsOut(rest, bones));
  const poses: Sample[] = [(bone) => rest[bone], ...samples];
  // A rest pose that no body can take says nothing of how the trunk's bones are rolled. A frame of the clip does.
  const start = foldsBack(rest, bones) ? tallest(samples, bones, axes.up) : undefined;
  const editor = new PoseEditor(rig, start ? rest.map((_, bone) => start(bone)) : rest, bones, axes);

  if (isTrunkNeutral) correctClavicles(editor, samples);
  else {
    straightenTrunk(editor, poses);
    levelClavicles(editor, poses);
  }
  for (const side of SIDES) {
    const { hip, knee, ankle } = bones.legs[side];
    straighten(
      editor,
      [hip, knee, ankle],
      vec3.scale(axes.up, -1),
      vec3.scale(axes.forward, -1),
      isNeutral ? [] : poses,
    );
    (isTrunkNeutral ? rollArm : spreadArm)(editor, side, poses);
  }
  if (isNeutral) {
    keepFlatFeet(editor, rest, samples);
    correctFeet(editor, samples);
  }
  const areSolesKnown = isNeutral || flattenFeet(editor, samples.length > 0 ? samples : poses);
  return { pose: editor.pose, areSolesKnown };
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

function tallest(samples: readonly Sample[], bones: BodyBones, up: Vec3): Sample | undefined {
  const heights = samples.map((pose) =>
    vec3.dot(vec3.subtract(pose(findTopBone(bones)).translation, midway(pose, bones, 'ankle')), up),
  );
  return samples[heights.indexOf(Math.max(...heights))];
}

function straightenTrunk(editor: PoseEditor, poses: Sample[]): void {
  const { pose, bones, axes } = editor;
  const { hips, spine, neck, head, legs } = bones;
  const trunk = vec3.subtract(
    pose[spine.at(-1) ?? findTopBone(bones)].translation,
    midway((bone) => pose[bone], bones, 'hip'),
  );
  editor.aim(hips, between(pose, legs.right.hip, legs.left.hip), axes.left, trunk, axes.up);
  editor.aim(hips, axes.left, axes.left, editor.ownAxisNear(hips, axes.up, SNAP_DEGREES.assumed), axes.up);
  const column = [...spine, ...neck, ...(head === undefined ? [] : [head])];
  column.forEach((bone, at) => {
    alignAxes(editor, bone, column[at - 1] ?? hips, poses);
    const next = column
      .slice(at + 1)
      .find((above) => vec3.length(between(pose, bone, above)) > SHORTEST_BONE * editor.legLength);
    const rise =
      next === undefined
        ? editor.ownAxisNear(bone, axes.up, SNAP_DEGREES.assumed)
        : between(pose, bone, next);
    editor.aim(
      bone,
      editor.ownAxisNear(bone, rise, SNAP_DEGREES.measured),
      axes.up,
      editor.ownAxisNear(bone, axes.left, SNAP_DEGREES.assumed),
      axes.left,
    );
  });
}

/** Rolls a straight arm until its elbow folds forward, as a T pose's is taken to. The hand stays as it was. */
function rollArm(editor: PoseEditor, side: Side, poses: Sample[]): void {
  const { pose } = editor;
  const { shoulder, elbow, wrist } = editor.bones.arms[side] ?? {};
  if (shoulder === undefined || elbow === undefined || wrist === undefined) return;
  const hand = pose[wrist].rotation;
  straighten(editor, [shoulder, elbow, wrist], between(pose, shoulder, elbow), editor.axes.forward, poses);
  if (!measureFold(poses.slice(0, 1), shoulder, elbow, wrist))
    editor.rotate(wrist, quat.multiply(hand, quat.invert(pose[wrist].rotation)));
}

/** Into a T, palm down. */
function spreadArm(editor: PoseEditor, side: Side, poses: Sample[]): void {
  const { pose, rig } = editor;
  const { arms, roles } = editor.bones;
  const { shoulder, elbow, wrist } = arms[side] ?? {};
  if (shoulder === undefined || elbow === undefined || wrist === undefined) return;
  const { forward, left } = editor.axes;
  const outward = vec3.scale(left, OUTWARD[side]);
  straighten(editor, [shoulder, elbow, wrist], outward, forward, poses);

  const [thumb, index, middle, little] = (['Thumb', 'Index', 'Middle', 'Little'] as const).map(
    (finger) => roles[`${side}${finger}`]?.[0],
  );
  const knuckle = middle ?? index ?? findEndBone(rig.skeleton, labelBones(rig.skeleton), wrist);
  if (knuckle === undefined) return alignAxes(editor, wrist, elbow, poses);
  const hasKnuckles = index !== undefined && little !== undefined;
  const thumbward = hasKnuckles
    ? between(pose, little, index)
    : thumb === undefined
      ? forward
      : between(pose, wrist, thumb);
  editor.aim(wrist, between(pose, wrist, knuckle), outward, thumbward, forward);
}

/** Lines a bone up with the one before it, if their own axes are laid alike. */
function alignAxes(editor: PoseEditor, bone: number, before: number, poses: Sample[]): void {
  const apart = median(poses.map((pose) => quat.angle(pose(bone).rotation, pose(before).rotation)));
  const [own, wanted] = [bone, before].map((each) => editor.pose[each].rotation);
  if (apart < SAME_AXES) editor.rotate(bone, quat.multiply(wanted, quat.invert(own)));
}

function straighten(
  editor: PoseEditor,
  [upper, middle, end]: number[],
  along: Vec3,
  foldsToward: Vec3,
  poses: Sample[],
): void {
  const fold = measureFold(poses, upper, middle, end);
  const segment = between(editor.pose, upper, middle);
  if (fold) editor.aim(upper, segment, along, quat.rotate(editor.pose[upper].rotation, fold), foldsToward);
  else editor.rotate(upper, quat.swing(segment, along));
  editor.rotate(middle, quat.swing(between(editor.pose, middle, end), along));
}
