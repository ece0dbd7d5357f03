import type { Analysis } from '../../analysis/analysis.js';
import { eitherPart } from '../../analysis/contacts/detect.js';
import { ownSteps, type Gait } from '../../analysis/contacts/gait.js';
import type { Side } from '../../humanoid/body.js';
import { findRuns, type Run } from '../../math/series.js';
import type { Convention } from './presets.js';

/** The ball follows the heel down within this many seconds. A foot that rests on its heel for longer has landed already. */
const HEEL_ROLL_SECONDS = 0.12;
/** A foot that is up for less than this many seconds has only shifted, and takes no step. */
const LEAST_SWING_SECONDS = 0.12;
/** In leg lengths a second. A body that is slower than this passes over no foot. */
const LEAST_SPEED = 0.15;

/** The times of one foot's steps, on the clip's clock. A step across a loop's seam counts once. */
export function findFootsteps({ gait }: Analysis, side: Side, at: Convention['markerAt']): number[] {
  const { times } = gait.paths;
  const { first, end } = ownSteps(gait);
  const frames = findPlants(gait, side).flatMap(
    (plant) => (at === 'touchdown' ? findTouchdown(gait, side, plant) : findPassing(gait, side, plant)) ?? [],
  );
  return frames
    .filter((frame) => frame >= first && frame < end)
    .map((frame) => {
      const whole = Math.floor(frame);
      return gait.clip.times[whole - gait.start] + (frame - whole) * (times[whole + 1] - times[whole]);
    });
}

/** Whether the foot is down, on each frame of `gait.clip`. */
export function listPlanted({ gait }: Analysis, side: Side): Float64Array {
  const isDown = new Float64Array(gait.clip.times.length);
  for (const { first, end } of findPlants(gait, side))
    isDown.fill(1, Math.max(first - gait.start, 0), Math.max(end - gait.start + 1, 0));
  return isDown;
}

function findPlants({ planted, paths: { times } }: Gait, side: Side): Run[] {
  const plants: Run[] = [];
  for (const run of findRuns(eitherPart(planted[side]))) {
    const last = plants.at(-1);
    if (last && times[run.first] - times[last.end] < LEAST_SWING_SECONDS)
      plants[plants.length - 1] = { first: last.first, end: run.end };
    else plants.push(run);
  }
  return plants;
}

/** A foot that is down as the clip begins did not land in it. */
function findTouchdown(
  { planted, paths: { times } }: Gait,
  side: Side,
  { first, end }: Run,
): number | undefined {
  if (first === 0) return undefined;
  const ball = first + planted[side].ball.subarray(first, end).indexOf(1);
  return ball >= first && times[ball] - times[first] <= HEEL_ROLL_SECONDS ? ball : first;
}

/** Where the foot goes from ahead of the pelvis to behind it, along the body's way over the ground. It lies between frames. */
function findPassing({ paths, groundVelocity }: Gait, side: Side, { first, end }: Run): number | undefined {
  const { times, hips } = paths;
  const foot = paths[side].ankle;
  for (let frame = Math.max(first - 2, 0); frame < Math.min(end + 1, times.length - 1); frame++) {
    const [x, z] = [0, 2].map(
      (axis) =>
        (hips[axis][frame + 1] - hips[axis][frame]) / (times[frame + 1] - times[frame]) -
        groundVelocity[axis],
    );
    const [now, next] = [frame, frame + 1].map(
      (at) => (foot[0][at] - hips[0][at]) * x + (foot[2][at] - hips[2][at]) * z,
    );
    if (now > 0 && next <= 0 && Math.hypot(x, z) > LEAST_SPEED) return frame + now / (now - next);
  }
  return undefined;
}
