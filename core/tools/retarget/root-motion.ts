import type { Numbers, Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { isWithin } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { keyTimes } from '../../animation/timeline.js';
import { TakeForgeError } from '../../errors.js';
import type { Body } from '../../humanoid/body.js';
import { lerp } from '../../math/scalar.js';
import { emptyPath, measureExtent, type Path } from '../../analysis/contacts/paths.js';
import { subtract } from '../../math/series.js';
import { mapAxes } from '../../solvers/root/smooth.js';
import { isAnimated, shiftedTrack, measureTravel } from './travel.js';

/** In leg lengths. Hips that stay this near a steady, straight trajectory are only swaying about it. */
const SWAY = 0.2;
/** Hips may stray this far from a root without leaving it behind, or half as far as the root itself goes. */
const LEAN = 0.5;
/** Hips that end this near where they began have not travelled. */
const STILL = 0.03;
/** Any other trajectory is averaged over about one step. */
const SMOOTHING_SECONDS = 0.5;

export function requireRoot(body: Body): number {
  if (body.root !== undefined) return body.root;
  throw new TakeForgeError(
    'no-root',
    'the target has no root bone to carry root motion. Give it one with add-ik-bones, or name it in a bone map.',
  );
}

/**
 * Tracks that put the level travel on the root, leaving the pose in the world as it was, or that take it out.
 * Sway, height and turning stay where they are.
 * @param firstFrame Where the motion begins. A reference pose before it does not count toward the trajectory.
 */
export function moveTravel(take: Take, body: Body, mode: 'extract' | 'remove', firstFrame: number): Track[] {
  const times = keyTimes(take.clip.tracks);
  const playback = Playback.of(take, times);
  const { root, hips } = body;
  const still = new Float64Array(times.length);
  const trajectory = fitTrajectory(times, measureTravel(playback, body, hips), firstFrame);
  const rootTravel = root === undefined ? undefined : measureTravel(playback, body, root);
  const level = (shift: (axis: number, frame: number) => number): Path => [
    still.map((_, frame) => shift(0, frame)),
    still,
    still.map((_, frame) => shift(2, frame)),
  ];
  // A root that already carries or turns the body was authored so, and its trajectory is better than any estimate.
  const isRootDriven =
    rootTravel !== undefined &&
    (wanders(rootTravel, firstFrame) || isAnimated(playback, root!, 'rotation')) &&
    !wanders(
      level((axis, frame) => trajectory[axis][frame] - rootTravel[axis][frame]),
      firstFrame,
      Math.max(LEAN, measureExtent(rootTravel) / 2),
    );
  const travel = isRootDriven ? rootTravel : trajectory;

  const rootShift = (axis: number, frame: number): number =>
    (mode === 'extract' ? travel[axis][frame] : 0) - (rootTravel?.[axis][frame] ?? 0);
  const rootTracks = root === undefined ? [] : [shiftedTrack(playback, body, root, level(rootShift))];
  const hipsShift = level((axis, frame) => (rootTravel?.[axis][frame] ?? 0) - travel[axis][frame]);
  const moved = playback.with(rootTracks);
  return [
    ...rootTracks,
    ...[hips, ...listLooseBones(playback, body)].map((bone) => shiftedTrack(moved, body, bone, hipsShift)),
  ];
}

/** The root's children that their own keys carry along with the body, such as a weapon. */
function listLooseBones(playback: Playback, { root, hips }: Body): number[] {
  const { skeleton } = playback.rig;
  return skeleton.flatMap(({ parent }, bone) =>
    parent === root && !isWithin(skeleton, hips, bone) && isAnimated(playback, bone, 'translation')
      ? bone
      : [],
  );
}

function wanders([left, , forward]: Path, firstFrame: number, reach = STILL): boolean {
  return left.some(
    (_, frame) =>
      frame > firstFrame &&
      Math.hypot(left[frame] - left[firstFrame], forward[frame] - forward[firstFrame]) > reach,
  );
}

/** The hips' travel without their sway. It begins and ends where they do, so that a loop still loops. */
function fitTrajectory(times: Numbers, hips: Path, firstFrame: number): Path {
  const last = times.length - 1;
  const seconds = times[last] - times[firstFrame] || 1;
  const line = mapAxes(hips, (values) =>
    values.map((_, frame) =>
      lerp(values[firstFrame], values[last], Math.max(0, times[frame] - times[firstFrame]) / seconds),
    ),
  );
  const away = mapAxes(hips, (values, axis) => subtract(values, line[axis]));
  const isInPlace =
    !wanders(line, firstFrame) &&
    !wanders(away, firstFrame, LEAN) &&
    Math.hypot(line[0][last], line[2][last]) < 2 * SWAY;
  // A clip that is already in place keeps its lean, and a kick its lunge.
  if (isInPlace) return emptyPath(times.length);
  if (!wanders(away, firstFrame, SWAY)) return line;
  return mapAxes(line, (values, axis) => {
    const bend = smoothed(times.subarray(firstFrame), away[axis].subarray(firstFrame));
    return values.map((value, frame) => (frame < firstFrame ? value : value + bend[frame - firstFrame]));
  });
}

/** A weighted mean over time. Its window narrows toward the ends, which therefore stay where they are. */
function smoothed(times: Numbers, values: Float64Array): Float64Array {
  const last = times.length - 1;
  return values.map((value, frame) => {
    const reach = Math.min(SMOOTHING_SECONDS, times[frame] - times[0], times[last] - times[frame]);
    let [sum, weights] = [value, 1];
    for (const step of [-1, 1]) {
      for (let other = frame + step; Math.abs(times[other] - times[frame]) < reach; other += step) {
        const weight = 1 - Math.abs(times[other] - times[frame]) / reach;
        sum += weight * values[other];
        weights += weight;
      }
    }
    return sum / weights;
  });
}
