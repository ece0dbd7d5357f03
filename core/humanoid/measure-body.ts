import { isWithin } from '../animation/skeleton.js';
import type { Rig, Space } from '../animation/take.js';
import * as quat from '../math/quat.js';
import { median, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Axes, Body, BodyBones } from './body.js';
import { correctClavicles } from './clavicles.js';
import { correctFeet, hasBelievableFeet } from './flat-feet.js';
import { openHands } from './open-hands.js';
import { PoseEditor } from './pose-editor.js';
import {
  aim,
  between,
  measureLegLength,
  midway,
  moveBranch,
  nearestAxis,
  type Pose,
  type Sample,
} from './pose.js';
import { rebuildReferencePose } from './rebuild-pose.js';
import {
  findGround,
  hasArmsOut,
  isUpright,
  measureAxes,
  measureRise,
  rotatePoseTo,
  setDown,
  stands,
} from './reference-pose.js';
import { findUpAxis, UP_AXES } from './up-axis.js';

/** Toes point backward if the cosine between them and forward is below this. */
const TOES_BACK_COSINE = -0.3;

/** In leg lengths. A root this near the hips was made to ride with them, and not on the floor. */
const ROOT_AT_HIPS = 0.1;
/** A root that begins within this angle of the axes is meant to lie along them. */
const ROOT_SLACK = toRadians(15);

const SOLES_ASSUMED =
  'The rig is never seen with a sole flat on the floor, so the angle of its feet was assumed. ' +
  'To be sure of it, export it with its skin, or in a T or A pose.';

/** A rig whose roles are settled, with the poses that its file has. */
export interface PosedRig {
  readonly rig: Rig;
  readonly bones: BodyBones;
  readonly rest: Pose;
  readonly bind?: Pose;
  /** The axis that the user says is up. */
  readonly up?: Space['up'];
}

/** The body of a rig that shows by itself how it stands, so that all of its clips share it. */
export function measureStandingBody(posed: PosedRig): Body | undefined {
  const { rig, bones, rest, bind } = posed;
  const up = UP_AXES[posed.up ?? rig.space.up];
  if (bind && stands(rig, bind, bones)) {
    const isUpSure = posed.up !== undefined || vec3.dot(findUpAxis(rig, rest, bones, []), up) > 0.5;
    return isUpSure ? fromBindPose(posed, bind, up) : undefined;
  }
  if (!restsAlong(posed, up) || !findGround(rest, bones, up).isGrounded) return undefined;
  const axes = measureAxes(rig, rest, bones, up);
  const editor = new PoseEditor(rig, rest, bones, axes);
  correctClavicles(editor, []);
  const isSure = isSkinned(posed) || (!editor.isChanged && hasBelievableFeet(editor));
  return isSure ? finishBody(posed, rest, 'rest', axes) : undefined;
}

/** The body of any other rig, with what the `samples` of its clip show. */
export function measureBody(posed: PosedRig, samples: readonly Sample[]): Body {
  const { rig, bones, rest, bind } = posed;
  const up = posed.up ? UP_AXES[posed.up] : findUpAxis(rig, rest, bones, samples);
  if (bind && stands(rig, bind, bones)) return fromBindPose(posed, bind, up);
  const axes = findAxes(posed, up);
  const isAlongUp = restsAlong(posed, up);
  // A body that lies straight was either built on another axis, or saved on the floor with its feet and arms in use.
  if (!isAlongUp && !(stands(rig, rest, bones) && (isSkinned(posed) || hasArmsOut(rest, bones)))) {
    const { pose, areSolesKnown } = rebuildReferencePose(rig, bind ?? rest, bones, axes, samples);
    const body = finishBody(
      posed,
      returnRoot(posed, setDown(rig, pose, bones, up), samples),
      'rebuilt',
      axes,
    );
    return { ...body, isGrounded: false, notes: [...body.notes, ...(areSolesKnown ? [] : [SOLES_ASSUMED])] };
  }

  const editor = new PoseEditor(rig, isAlongUp ? rest : rotatePoseTo(rig, rest, bones, axes), bones, axes);
  if (!isSkinned(posed)) {
    correctClavicles(editor, samples);
    correctFeet(editor, samples);
  }
  const isAsSaved = isAlongUp && !editor.isChanged;
  if (isAsSaved && !walksOnOrigin(posed, up, samples)) return finishBody(posed, rest, 'rest', axes);
  const pose = setDown(rig, editor.pose, bones, up);
  return { ...finishBody(posed, pose, isAsSaved ? 'rest' : 'rebuilt', axes), isGrounded: false };
}

/** Whether the rest pose stands, and along this axis. */
function restsAlong({ rig, rest, bones }: PosedRig, up: Vec3): boolean {
  return stands(rig, rest, bones) && vec3.dot(measureRise(rest, bones), up) > 0.5;
}

/** Whether a rest pose is vouched for by a skin that was bound in it. */
function isSkinned({ rig, bones, bind }: PosedRig): boolean {
  return !bind && rig.skeleton[bones.hips].bind !== undefined;
}

/** A BVH rests with its hips on the origin, while its clip walks on the origin's floor. */
function walksOnOrigin({ rest, bones }: PosedRig, up: Vec3, samples: readonly Sample[]): boolean {
  if (samples.length === 0) return false;
  const feet = median(samples.map((pose) => vec3.dot(midway(pose, bones, 'ankle'), up)));
  return (
    Math.abs(feet) < Math.abs(feet - findGround(rest, bones, up).ground) - 0.5 * measureLegLength(rest, bones)
  );
}

/** A root that was saved part of the way along its travel goes back under the body, turned as the clip begins. */
function returnRoot(
  { rig: { skeleton }, bones, rest }: PosedRig,
  standing: Pose,
  samples: readonly Sample[],
): Pose {
  const { root, hips } = bones;
  if (root === undefined) return standing;
  if (vec3.length(between(rest, root, hips)) < ROOT_AT_HIPS * measureLegLength(rest, bones)) return standing;
  const { translation, rotation } = standing[root];
  const start = samples.at(0)?.(root).rotation ?? rotation;
  const [x, y] = [vec3.X, vec3.Y].map((axis) => nearestAxis(quat.rotate(start, axis)));
  const square = aim(vec3.X, x, vec3.Y, y);
  const home = samples.length > 0 && quat.angle(square, start) < ROOT_SLACK ? square : rotation;
  const moved = [...standing];
  moveBranch(skeleton, moved, root, quat.multiply(home, quat.invert(rotation)), vec3.scale(translation, -1));
  return moved.map((own, bone) => (isWithin(skeleton, bone, hips) ? standing[bone] : own));
}

function fromBindPose(posed: PosedRig, bind: Pose, up: Vec3): Body {
  const { rig, bones } = posed;
  const own = measureAxes(rig, bind, bones, measureRise(bind, bones));
  // The heading of an action pose is the action's, so the bind pose's own is kept where it can be.
  const axes = !restsAlong(posed, up) && vec3.dot(own.up, up) > 0.5 ? own : findAxes(posed, up);
  return finishBody(posed, rotatePoseTo(rig, bind, bones, axes), 'bind', axes);
}

function finishBody(posed: PosedRig, pose: Pose, from: Body['referencePoseFrom'], axes: Axes): Body {
  const { rig, bones, rest } = posed;
  const editor = new PoseEditor(rig, pose, bones, axes);
  openHands(editor);
  return {
    ...bones,
    ...axes,
    forward: toesPointBack(pose, bones, axes) ? vec3.subtract(vec3.ZERO, axes.forward) : axes.forward,
    referencePose: editor.pose,
    referencePoseFrom: editor.isChanged && from === 'rest' ? (isSkinned(posed) ? 'bind' : 'rebuilt') : from,
    legLength: measureLegLength(rest, bones),
    ...findGround(pose, bones, axes.up),
  };
}

/** Where a map or a file insists on sides that are backwards, only the feet tell the front from the back. */
function toesPointBack(referencePose: Pose, { legs }: BodyBones, { forward }: Axes): boolean {
  return Object.values(legs).every(
    ({ ankle, ball }) =>
      ball !== undefined &&
      vec3.dot(vec3.normalize(between(referencePose, ankle, ball)), forward) < TOES_BACK_COSINE,
  );
}

/**
 * A symmetric rest pose shows which way the rig faces. An action pose
 * faces wherever its clip began, so it gets the usual +X as its left, and all clips of a library agree.
 */
function findAxes(posed: PosedRig, up: Vec3): Axes {
  const { rig, rest, bones } = posed;
  if (restsAlong(posed, up)) return measureAxes(rig, rest, bones, up);
  const { left, right } = bones.legs;
  const own = measureAxes(rig, rest, bones, up, hasArmsOut(rest, bones) ? undefined : 45);
  const pairs = [
    [left.knee, right.knee],
    [left.ankle, right.ankle],
    [bones.arms.left?.wrist, bones.arms.right?.wrist],
  ];
  if (isUpright(rest, bones, own, pairs)) return own;
  const squared = rest.with(left.hip, {
    ...rest[left.hip],
    translation: vec3.add(rest[right.hip].translation, vec3.X),
  });
  return measureAxes(rig, squared, bones, up, 45);
}
