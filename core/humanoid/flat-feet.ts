import * as quat from '../math/quat.js';
import { quantile, toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type LegBones } from './body.js';
import { SNAP_DEGREES, type PoseEditor } from './pose-editor.js';
import type { Pose, Sample } from './pose.js';
import { findGround } from './reference-pose.js';

/** How steeply a flat foot's ankle-to-ball line falls: usually, at least and at most. */
const FOOT_PITCH = { usual: toRadians(28), least: toRadians(8), most: toRadians(55) };
/** A pose that was made to stand may be in high heels. A steeper foot than this has no flat sole in front of its ankle. */
const HIGH_HEELS = toRadians(75);
/** In leg lengths. A toe joint this near the ankle may sit straight under it, and one this near in plan shows no heading. */
const SHORT_FOOT = { length: 0.13, inPlan: 0.05 };
/** A foot may be flat while its ankle is within `height` leg lengths of its lowest, under a leg that leans by less than this. */
const PLANTED = { lowestShare: 0.1, height: 0.015, legLean: toRadians(40) };
/** A foot that keeps one tilt, to within `angle`, for this share of a clip is standing on its sole. */
const HELD = { angle: toRadians(4), share: 0.2 };
/** Soles that are further than this from flat are corrected. Beyond `tiptoe`, a believable foot is meant to be raised. */
const TILT = { flat: toRadians(4), tiptoe: toRadians(20) };

/** What a clip shows of a sole: which way is up, in the frames of the foot and of the toes. */
interface SeenSole {
  readonly footUp: Vec3;
  readonly toesUp?: Vec3;
  /** Whether the foot stands so, and does not only pass through, as in a sprint. */
  readonly isHeld: boolean;
  /** Of the ankle-to-ball line, where there is one. */
  readonly pitch?: number;
}

/** Lays the feet of an action pose flat, pointing ahead. Returns whether the poses showed how. */
export function flattenFeet(editor: PoseEditor, poses: readonly Sample[]): boolean {
  const legs = SIDES.map((side) => editor.bones.legs[side]);
  const observed = legs.map((leg) => observeSole(editor, leg, poses));
  // One pose may have caught a foot as it lands or leaves. Two feet that agree are standing.
  const [left, right] = observed.map((sole) => sole && (sole.pitch ?? 0));
  const isChance = poses.length === 1 && !(Math.abs(left! - right!) < 2 * TILT.flat);
  const seen = isChance ? [undefined, undefined] : observed;
  const pitches = legs.flatMap((leg, at) => measureFlatPitch(editor, leg, seen[at]) ?? []);
  // A heel may be raised all through a clip, as a boxer's is. No heel is below the floor.
  const lowest = pitches.length > 0 ? Math.min(...pitches) : FOOT_PITCH.usual;
  legs.forEach((leg, at) => {
    const own = measureFlatPitch(editor, leg, seen[at]);
    layFoot(
      editor,
      leg,
      own === undefined ? undefined : seen[at],
      own !== undefined && own - lowest < TILT.flat ? own : lowest,
    );
    unbendToes(editor, leg, poses);
    layToes(editor, leg, own === undefined ? undefined : seen[at]);
  });
  return pitches.length > 0 || (legs[0].ball === undefined && seen.some((sole) => sole));
}

/** Corrects the feet of a pose that was made to stand, where a clip stands otherwise or no foot could be flat so. */
export function correctFeet(editor: PoseEditor, samples: readonly Sample[]): void {
  const { up } = editor.axes;
  const legs = SIDES.map((side) => editor.bones.legs[side]);
  const seen = legs.map((leg) => observeSole(editor, leg, samples));
  const isBelievable = hasBelievableFeet(editor);
  const isTilted = legs.every((leg, at) => {
    const sole = seen[at];
    if (!sole || (isBelievable && !sole.isHeld)) return false;
    const tilt = vec3.angle(editor.fromLocal(leg.ankle, sole.footUp), up);
    const isFlat = leg.ball === undefined || measureFlatPitch(editor, leg, sole) !== undefined;
    return isFlat && tilt > TILT.flat && (!isBelievable || tilt < TILT.tiptoe);
  });
  legs.forEach((leg, at) => {
    if (isTilted) {
      editor.swing(leg.ankle, editor.fromLocal(leg.ankle, seen[at]!.footUp), up);
      layToes(editor, leg, seen[at]);
    } else if (
      !isBelievable &&
      !seen[at]?.isHeld &&
      measurePitch(editor, leg) > HIGH_HEELS &&
      !isShort(editor, leg)
    ) {
      layFoot(editor, leg, undefined, FOOT_PITCH.usual);
      layToes(editor, leg, undefined);
    }
  });
}

/**
 * Legs that were spread have been brought together. A modelled stance had its feet flat, and they turn back. A
 * capture's zero pose tilts them with the legs, and they stay. The clip tells which, or else the way that they now point.
 */
export function keepFlatFeet(editor: PoseEditor, spread: Pose, samples: readonly Sample[]): void {
  const { pose, bones, axes } = editor;
  for (const leg of Object.values(bones.legs)) {
    const sole = observeSole(editor, leg, samples);
    const [was, now] = [spread, pose].map((each) => each[leg.ankle].rotation);
    const measureRoll = (rotation: quat.Quat): number =>
      Math.abs(vec3.dot(quat.rotate(rotation, sole!.footUp), axes.left));
    const foot = vec3.normalize(editor.between(leg.ankle, leg.ball ?? leg.ankle));
    const isAskew = Math.abs(vec3.dot(foot, axes.left)) > Math.sin(TILT.flat / 2);
    const wasFlat = sole
      ? measureRoll(was) < measureRoll(now)
      : isAskew && findGround(spread, bones, axes.up).isGrounded;
    if (wasFlat) editor.rotate(leg.ankle, quat.multiply(was, quat.invert(now)));
  }
}

/** Whether each ball is ahead of and below its ankle, as on a flat foot. */
export function hasBelievableFeet(editor: PoseEditor): boolean {
  return Object.values(editor.bones.legs).every(
    (leg) => leg.ball === undefined || isUsualPitch(measurePitch(editor, leg), HIGH_HEELS),
  );
}

function isUsualPitch(pitch: number, most = FOOT_PITCH.most): boolean {
  return pitch > FOOT_PITCH.least && pitch < most;
}

function isShort(editor: PoseEditor, { ankle, ball = ankle }: LegBones): boolean {
  return vec3.length(editor.between(ankle, ball)) < SHORT_FOOT.length * editor.legLength;
}

function measurePitch(editor: PoseEditor, { ankle, ball = ankle }: LegBones): number {
  return vec3.angle(editor.between(ankle, ball), editor.axes.up) - Math.PI / 2;
}

/** The pitch at which the foot was seen, if it can have been flat then. */
function measureFlatPitch(editor: PoseEditor, leg: LegBones, sole: SeenSole | undefined): number | undefined {
  if (sole?.pitch === undefined) return undefined;
  const { pitch, isHeld } = sole;
  const isFlat =
    isUsualPitch(pitch) || (pitch < FOOT_PITCH.most ? isHeld && pitch > -TILT.tiptoe : isShort(editor, leg));
  return isFlat ? pitch : undefined;
}

/** The tilt that a foot has most often while its ankle is at its lowest. */
function observeSole(
  editor: PoseEditor,
  { hip, ankle, ball }: LegBones,
  poses: readonly Sample[],
): SeenSole | undefined {
  if (poses.length === 0) return undefined;
  const { up } = editor.axes;
  const heights = poses.map((pose) => vec3.dot(pose(ankle).translation, up) / editor.legLength);
  const low = quantile(heights, PLANTED.lowestShare) + PLANTED.height;
  const planted = poses.filter((pose, at) => {
    const leg = vec3.subtract(pose(hip).translation, pose(ankle).translation);
    return heights[at] <= low && vec3.angle(leg, up) < PLANTED.legLean;
  });
  const findUp = (pose: Sample, bone: number): Vec3 => quat.rotate(quat.invert(pose(bone).rotation), up);
  const ups = planted.map((pose) => findUp(pose, ankle));
  const cosine = Math.cos(HELD.angle);
  const flat = ups
    .map((own) => planted.filter((_, at) => vec3.dot(own, ups[at]) > cosine))
    .reduce((most, alike) => (alike.length > most.length ? alike : most), []);
  if (flat.length === 0) return undefined;
  const meanUp = (bone: number): Vec3 =>
    vec3.normalize(flat.map((pose) => findUp(pose, bone)).reduce(vec3.add));
  const [footUp, isHeld] = [meanUp(ankle), flat.length >= HELD.share * poses.length];
  if (ball === undefined) return { footUp, isHeld };
  const pitch = vec3.angle(editor.between(ankle, ball), editor.fromLocal(ankle, footUp)) - Math.PI / 2;
  return { footUp, toesUp: meanUp(ball), isHeld, pitch };
}

function layFoot(
  editor: PoseEditor,
  { ankle, ball }: LegBones,
  sole: SeenSole | undefined,
  pitch: number,
): void {
  const { up, forward, left } = editor.axes;
  const soleUp = sole && editor.fromLocal(ankle, sole.footUp);
  const foot = editor.between(ankle, ball ?? ankle);
  if (vec3.length(foot) * Math.cos(pitch) < SHORT_FOOT.inPlan * editor.legLength) {
    if (soleUp) editor.swing(ankle, soleUp, up);
    return;
  }
  const slope = vec3.addScaled(vec3.scale(forward, Math.cos(pitch)), up, -Math.sin(pitch));
  editor.aim(ankle, foot, slope, soleUp ?? left, soleUp ? up : left);
}

/** Toes are at ease for most of any clip, so they take the bend that is nearest to all others. */
function unbendToes(editor: PoseEditor, { ankle, ball }: LegBones, poses: readonly Sample[]): void {
  if (ball === undefined) return;
  const bends = poses.map((pose) => quat.relative(pose(ankle).rotation, pose(ball).rotation));
  const spreads = bends.map((own) =>
    bends.reduce((sum, other) => sum + Math.sqrt(Math.abs(1 - Math.abs(quat.dot(own, other)))), 0),
  );
  const atEase = quat.multiply(editor.pose[ankle].rotation, bends[spreads.indexOf(Math.min(...spreads))]);
  editor.rotate(ball, quat.multiply(atEase, quat.invert(editor.pose[ball].rotation)));
}

/** Toes that were seen on the floor lay flat on it, wherever the heel was. */
function layToes(editor: PoseEditor, { ball, tip }: LegBones, sole: SeenSole | undefined): void {
  const { up, forward } = editor.axes;
  if (ball === undefined) return;
  if (sole?.isHeld && sole.toesUp) return editor.swing(ball, editor.fromLocal(ball, sole.toesUp), up);
  const toes =
    tip === undefined ? editor.ownAxisNear(ball, forward, SNAP_DEGREES.assumed) : editor.between(ball, tip);
  editor.swing(ball, toes, forward);
}
