import type { Numbers } from '../animation/clip.js';
import { Playback } from '../animation/playback.js';
import { SIDES, type Body, type Side } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import { toDegrees, toRadians } from '../math/scalar.js';
import { findRuns, type Run } from '../math/series.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Analysis } from './analysis.js';
import {
  compareOffsets,
  findArms,
  measureOffset,
  OTHER_SIDE,
  traceArms,
  type ArmPose,
  type ArmPoses,
  type HandOffset,
} from './hands.js';

// Lengths here are body sizes, of about 85 cm on an adult.

/** Samples a second. More show nothing new of a grip, and cost a long capture much memory. */
const SAMPLE_RATE = 24;

interface Limit {
  readonly distance: number;
  readonly degrees: number;
}

/** One hand is still in the other's space where it keeps within any of these limits of one place, for that long. */
const STILL: readonly (Limit & { readonly seconds: number; readonly atEnds?: boolean })[] = [
  { seconds: 0.3, distance: 0.03, degrees: 8 },
  // A jog or a recoil shakes it.
  { seconds: 0.45, distance: 0.06, degrees: 20 },
  // A retarget keeps its rotation, and not its place.
  { seconds: 0.3, distance: 0.1, degrees: 1.5 },
  // A reload ends as soon as the hand is back.
  { seconds: 0.1, distance: 0.02, degrees: 5, atEnds: true },
];
/** A hold lasts until the hand is this far from where it was still. Shipped rifle clips stray nearly as far. */
const LET_GO = { distance: 0.13, degrees: 35 };
/** A clip that starts or ends this near to one of its holds blends with that pose, so it holds there too. */
const SAME_HOLD = { distance: 0.08, degrees: 30 };
/** Hands touch when their wrists are this near, or the middles of their palms, which are `ahead` of the wrists. */
const TOUCH = { wrists: 0.15, palms: 0.11, ahead: 0.08 };
/** On a rifle the lead hand points at the off hand, to within this angle, and the off hand points the same way. */
const IN_LINE = { distance: 0.62, degrees: 55 };
/** A boxer's fists are in line too. But both are less than `below` under the shoulders and point upward, and one points across the line. */
const GUARD = { below: 0.15, rise: 0.5, degrees: 65 };
/** Hands this near carry one thing if they move or turn this far against the chest, and `ratio` times as far as against each other. */
const CARRIED = { distance: 0.8, travel: 0.06, degrees: 5, ratio: 8 };
/** An arm within this many degrees of straight down hangs. */
const HANGING_DEGREES = 25;

/** A range of the samples of `Grips` in which the hands belong together. */
export interface Grip extends Run {
  /** In a `hold` both hands are on one thing. In a `touch` they only meet, as in a clap. */
  readonly kind: 'hold' | 'touch';
  /** The hand that carries the thing. The other, the off hand, follows it. */
  readonly lead: Side;
}

/** What a user may state in place of what would be found. */
export interface GripOverrides {
  readonly grip?: 'auto' | 'whole-clip';
  readonly leadHand?: 'auto' | Side;
}

export interface Grips {
  readonly grips: readonly Grip[];
  /** The clip's frames, or some of them where it has many to the second. Empty for a body that lacks an arm. */
  readonly times: Numbers;
  readonly poses: readonly ArmPoses[];
}

/** Where the hands hold one thing or touch, in order of time. Grips never overlap. */
export function findGrips(analysis: Analysis, { grip, leadHand = 'auto' }: GripOverrides = {}): Grips {
  const { body, sizeCm, take } = analysis;
  const arms = findArms(body);
  if (!arms) return { grips: [], times: new Float64Array(0), poses: [] };
  const { playback, rate } = thinOut(analysis);
  const poses = traceArms(playback, body, arms);
  const size = sizeCm / take.space.cmPerUnit;
  const held =
    grip === 'whole-clip' ? new Uint8Array(poses.length).fill(1) : findHeld(poses, body, rate, size);
  const touching = Uint8Array.from(poses, (pose, frame) => Number(!held[frame] && isTouching(pose, size)));
  // Hands that never part have not let go.
  for (const { first, end } of findRuns(touching)) {
    if (!held[first - 1] && !held[end]) continue;
    held.fill(1, first, end);
    touching.fill(0, first, end);
  }
  if ((held[0] || touching[0]) && analysis.referenceFrame.isPresent) held[0] = touching[0] = 0;

  const heldPoses = poses.filter((_, frame) => held[frame]);
  const lead = leadHand === 'auto' ? findLead(heldPoses, size) : leadHand;
  const grips = [
    ...findRuns(held).map((run): Grip => ({ ...run, kind: 'hold', lead })),
    ...findRuns(touching).map((run): Grip => ({ ...run, kind: 'touch', lead })),
  ];
  return { grips: grips.sort((a, b) => a.first - b.first), times: playback.times, poses };
}

/** The first two frames stay, since the first may be a reference pose, and so does the last. */
function thinOut({ take, playback, grid }: Analysis): { playback: Playback; rate: number } {
  const stride = Math.floor(grid.rate / SAMPLE_RATE);
  if (stride < 2) return { playback, rate: grid.rate };
  const times = playback.times.filter(
    (_, frame, all) => frame === 0 || frame % stride === 1 || frame === all.length - 1,
  );
  return { playback: Playback.of(take, times), rate: grid.rate / stride };
}

function findHeld(poses: readonly ArmPoses[], body: Body, rate: number, size: number): Uint8Array {
  const offsets = poses.map((pose) => measureOffset(pose, 'right'));
  const isNear = (a: number, b: number, { distance, degrees }: Limit): boolean =>
    vec3.distance(offsets[a].position, offsets[b].position) <= distance * size &&
    compareOffsets(offsets[a], offsets[b]).degrees <= degrees;
  const still = new Uint8Array(poses.length);
  for (const limit of STILL) {
    const length = Math.min(Math.round(limit.seconds * rate) + 1, poses.length);
    const last = poses.length - length;
    for (let first = 0; first <= last; first += limit.atEnds ? Math.max(last, 1) : 1) {
      const middle = first + (length >> 1);
      if (vec3.length(offsets[middle].position) > CARRIED.distance * size) continue;
      let frame = first;
      while (frame < first + length && isNear(frame, middle, limit)) frame++;
      if (frame === first + length) still.fill(1, first, frame);
    }
  }

  const held = new Uint8Array(poses.length);
  const grow = (from: number, like: number): void => {
    for (const step of [-1, 1]) {
      for (let frame = from + step; held[frame] === 0 && isNear(frame, like, LET_GO); frame += step)
        held[frame] = 1;
    }
  };
  const cores = findRuns(still).filter(({ first, end }) =>
    showsHold(poses.slice(first, end), offsets.slice(first, end), body, size),
  );
  for (const { first, end } of cores) held.fill(1, first, end);
  const edges = cores.flatMap(({ first, end }) => [first, end - 1]);
  for (const edge of edges) grow(edge, edge);
  for (const end of [0, poses.length - 1]) {
    const like = edges.find((edge) => isNear(end, edge, SAME_HOLD));
    if (like === undefined) continue;
    held[end] = 1;
    grow(end, like);
  }
  return held;
}

/** Hands are also still when they hang, rest or keep a guard, so stillness alone shows nothing. */
function showsHold(
  poses: readonly ArmPoses[],
  offsets: readonly HandOffset[],
  body: Body,
  size: number,
): boolean {
  const mostly = (test: (pose: ArmPoses) => boolean): boolean => 2 * poses.filter(test).length > poses.length;
  if (mostly((pose) => isTouching(pose, size))) return true;
  if (SIDES.some((lead) => mostly((pose) => isInLine(pose, lead, size) && !isGuard(pose, body, size))))
    return true;
  if (SIDES.some((side) => mostly((pose) => isHanging(pose[side], body)))) return false;

  // The chest as one hand sees it changes only if that hand moves about the body.
  const chests = poses.map(({ left, right }) => {
    const inHand = (v: Vec3): Vec3 => quat.rotate(quat.invert(right.rotation), v);
    return {
      position: inHand(vec3.subtract(vec3.lerp(left.shoulder, right.shoulder, 0.5), right.wrist)),
      across: inHand(vec3.subtract(left.shoulder, right.shoulder)),
    };
  });
  const travel = measureSpread(chests, (a, b) => vec3.distance(a.position, b.position));
  const turn = measureSpread(chests, (a, b) => toDegrees(vec3.angle(a.across, b.across)));
  const slip = measureSpread(offsets, (a, b) => compareOffsets(a, b).distance);
  const twist = measureSpread(offsets, (a, b) => compareOffsets(a, b).degrees);
  return (
    travel > Math.max(CARRIED.travel * size, CARRIED.ratio * slip) ||
    turn > Math.max(CARRIED.degrees, CARRIED.ratio * twist)
  );
}

/** The right hand, unless it is plainly the left that points at the other. */
function findLead(poses: readonly ArmPoses[], size: number): Side {
  const apart = poses.filter((pose) => !isTouching(pose, size));
  const [left, right] = SIDES.map((side) => apart.filter((pose) => isInLine(pose, side, size)).length);
  return left > 2 * right && 2 * left > poses.length ? 'left' : 'right';
}

function isTouching({ left, right }: ArmPoses, size: number): boolean {
  const palm = ({ wrist, pointing }: ArmPose): Vec3 => vec3.addScaled(wrist, pointing, TOUCH.ahead * size);
  return (
    vec3.distance(left.wrist, right.wrist) < TOUCH.wrists * size ||
    vec3.distance(palm(left), palm(right)) < TOUCH.palms * size
  );
}

function isInLine(pose: ArmPoses, lead: Side, size: number): boolean {
  const [{ wrist, pointing }, off] = [pose[lead], pose[OTHER_SIDE[lead]]];
  const across = vec3.subtract(off.wrist, wrist);
  return (
    vec3.length(across) < IN_LINE.distance * size &&
    [across, off.pointing].every((direction) => toDegrees(vec3.angle(direction, pointing)) < IN_LINE.degrees)
  );
}

function isGuard({ left, right }: ArmPoses, { up }: Body, size: number): boolean {
  const across = vec3.normalize(vec3.subtract(left.wrist, right.wrist));
  return (
    [left, right].every(
      ({ shoulder, wrist, pointing }) =>
        vec3.dot(vec3.subtract(shoulder, wrist), up) < GUARD.below * size &&
        vec3.dot(pointing, up) > GUARD.rise,
    ) &&
    [left, right].some(
      ({ pointing }) => Math.abs(vec3.dot(pointing, across)) < Math.cos(toRadians(GUARD.degrees)),
    )
  );
}

function isHanging({ shoulder, wrist }: ArmPose, { up }: Body): boolean {
  return toDegrees(vec3.angle(vec3.subtract(shoulder, wrist), up)) < HANGING_DEGREES;
}

/** How far the values get from the first of them. */
function measureSpread<Value>(values: readonly Value[], apart: (a: Value, b: Value) => number): number {
  return values.reduce((most, value) => Math.max(most, apart(value, values[0])), 0);
}
