import type { Playback } from '../../animation/playback.js';
import type { Contact } from '../../animation/take.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { detectPlanted, eitherPart, PARTS, type Planted } from './detect.js';
import { STANDING, staysInPlace, steadyDrift, supportOf, travelDrift, treadmillVelocity } from './drift.js';
import { tracePaths, type Paths } from './paths.js';
import { runsOf } from './series.js';
import { timelineOf, type Timeline } from './timeline.js';

/** How a clip's feet meet the ground, step by step along its timeline. */
export interface Gait extends Timeline {
  /** The clip's own frames. */
  readonly clip: Paths;
  readonly planted: Readonly<Record<Side, Planted>>;
  /** Along the axes of the paths, in leg lengths a second. Zero unless the clip walks in place. */
  readonly groundVelocity: Vec3;
}

type Feet = Gait['planted'];

/** @param known Contacts to trust, in place of finding them. */
export function gaitOf(playback: Playback, body: Body, known?: readonly Contact[]): Gait {
  const clip = tracePaths(playback, body);
  const timeline = timelineOf(clip);
  const { paths } = timeline;
  const planted = known ? plantedBy(known, timeline) : detect(paths);
  const velocity = plantedVelocity(paths, planted);
  const isInPlace = vec3.length(velocity) > STANDING && staysInPlace(paths, velocity) && takesSteps(planted);
  return { ...timeline, clip, planted, groundVelocity: isInPlace ? velocity : vec3.ZERO };
}

/** The gait's contacts within the clip, in order of time. One that spans a loop's seam is listed at both ends. */
export function contactsOf({ clip, start, planted }: Gait): Contact[] {
  const [first, end] = [Math.max(start, 0), start + clip.times.length - 1];
  const contacts = SIDES.flatMap((side) =>
    PARTS.flatMap((part) =>
      runsOf(planted[side][part].subarray(first, end)).map((run) => ({
        side,
        part,
        start: clip.times[first + run.first - start],
        end: clip.times[first + run.end - start],
      })),
    ),
  );
  return contacts.sort((a, b) => a.start - b.start);
}

function forBothFeet(plantedOn: (side: Side) => Planted): Feet {
  return { left: plantedOn('left'), right: plantedOn('right') };
}

/** A clip that may be walking in place is taken to be if that explains more of its steps. */
function detect(paths: Paths): Feet {
  const support = supportOf(paths);
  const drift = travelDrift(paths, support);
  const onStillGround = forBothFeet((side) => detectPlanted(paths, side, drift));
  const velocity = treadmillVelocity(paths, support);
  if (!velocity) return onStillGround;
  const steady = steadyDrift(paths, velocity);
  const inPlace = forBothFeet((side) => detectPlanted(paths, side, steady));
  return takesSteps(inPlace) && plantedSteps(inPlace) >= plantedSteps(onStillGround)
    ? inPlace
    : onStillGround;
}

function plantedSteps(feet: Feet): number {
  return SIDES.flatMap((side) => runsOf(eitherPart(feet[side]))).reduce(
    (sum, run) => sum + run.end - run.first,
    0,
  );
}

/** Both feet come down, and both are lifted. */
function takesSteps(feet: Feet): boolean {
  return SIDES.map((side) => eitherPart(feet[side])).every((flags) => flags.includes(1) && flags.includes(0));
}

function plantedBy(contacts: readonly Contact[], { paths, start, period }: Timeline): Feet {
  const { times } = paths;
  return forBothFeet((side) => {
    const [heel, ball] = PARTS.map((part) => {
      const spans = contacts
        .filter((c) => c.side === side && c.part === part)
        .sort((a, b) => a.start - b.start);
      const flags = new Uint8Array(times.length - 1);
      const [first, end] = period ? [start, start + period] : [0, flags.length];
      for (let step = first, next = 0; step < end; step++) {
        const middle = (times[step] + times[step + 1]) / 2;
        while (next < spans.length && spans[next].end < middle) next++;
        flags[step] = Number(next < spans.length && spans[next].start <= middle);
      }
      if (!period) return flags;
      // No contact can name the step that closes a loop whose last frame was left out.
      flags[end - 1] |= flags[end - 2] & flags[first];
      return flags.copyWithin(0, first, end).copyWithin(end, first, end);
    });
    return { heel, ball };
  });
}

/** The mean velocity of the planted points: the one that leaves the least to correct. */
function plantedVelocity(paths: Paths, feet: Feet): Vec3 {
  let [left, forward, seconds] = [0, 0, 0];
  for (const side of SIDES) {
    const { heel, ball } = feet[side];
    for (let step = 0; step < ball.length; step++) {
      if (!ball[step] && !heel[step]) continue;
      const path = ball[step] ? paths[side].ball : paths[side].heel;
      left += path[0][step + 1] - path[0][step];
      forward += path[2][step + 1] - path[2][step];
      seconds += paths.times[step + 1] - paths.times[step];
    }
  }
  return seconds > 0 ? [left / seconds, 0, forward / seconds] : vec3.ZERO;
}
