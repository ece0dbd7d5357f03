import type { Analysis } from '../../analysis/analysis.js';
import { emptyPath, pointAt, setPoint, soleHeights, type Path } from '../../analysis/contacts/paths.js';
import type { Numbers, Track } from '../../animation/clip.js';
import { positionAt, rotationAt, type Motion } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { lastKeyAt } from '../../animation/sampling.js';
import type { Contact } from '../../animation/take.js';
import { SIDES, type LegBones, type Side } from '../../humanoid/body.js';
import { kneeFacing } from '../../humanoid/knee.js';
import * as quat from '../../math/quat.js';
import { ease, findRuns, type Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { place, placeBones } from '../../solvers/place-bones.js';
import { solveTwoBone } from '../../solvers/two-bone.js';
import { SAME_SECONDS } from './channel.js';

/** A leg is eased straight from this share of its length, so that its knee does not snap. */
const EASY_REACH = 0.97;
const LEAST_SWING_SECONDS = 0.15;
/** A planted foot takes at least this long to roll into the first frame's pose. */
const ROLL_SECONDS = 0.25;

/** A move of the ball of a foot, and a rotation of the foot about it, in component space. */
type FootMove = readonly [shift: Vec3, rotation: Vec3];

/** One for each frame. */
class FootMoves {
  private readonly shifts: Path;
  private readonly rotations: Path;

  constructor(readonly frames: number) {
    this.shifts = emptyPath(frames);
    this.rotations = emptyPath(frames);
  }

  at(frame: number): FootMove {
    return [pointAt(this.shifts, frame), pointAt(this.rotations, frame)];
  }

  set(frame: number, shift: Vec3, rotation = vec3.ZERO): void {
    setPoint(this.shifts, frame, shift);
    setPoint(this.rotations, frame, rotation);
  }
}

/**
 * Closing the joints one by one drags planted feet. This gives each plant the motion that it had, so that the feet make
 * up their gap in the air. The first and the last pose stay as they are.
 */
export function replantFeet(open: Analysis, closed: Analysis): Track[] {
  const { legPlayback: playback, body } = closed;
  const { times } = playback;
  const original = Playback.of(open.take, times);
  return moveFeet(closed, (side) => {
    const { dragged, steps } = compareFoot(original, playback, body.legs[side]);
    const isPlanted = flagPlanted(
      times,
      open.contacts.filter((contact) => contact.side === side),
    );
    const moves = new FootMoves(times.length);
    for (const plant of findRuns(isPlanted)) {
      const progress = measureProgress(times, steps, plant);
      for (let frame = plant.first; frame < plant.end; frame++) {
        const [shift, rotation] = chooseMove(dragged, plant, progress[frame - plant.first], body.up);
        const [drag, turn] = dragged.at(frame);
        const back = quat.multiply(quat.fromVector(rotation), quat.invert(quat.fromVector(turn)));
        moves.set(frame, vec3.subtract(shift, drag), quat.toVector(back));
      }
    }
    return bridgeSwings(moves, isPlanted);
  });
}

/** How closing has moved a foot on each frame, and how far its ankle and ball went to get there in the original. */
function compareFoot(
  original: Playback,
  closed: Playback,
  { ankle, ball = ankle }: LegBones,
): { dragged: FootMoves; steps: Float64Array } {
  const [dragged, steps] = [new FootMoves(closed.times.length), new Float64Array(closed.times.length)];
  let last: Vec3[] | undefined;
  for (const [window, firstFrame] of closed.windows()) {
    const [ankleWas, ballWas, ankleIs, ballIs] = [
      original.window(firstFrame, window.times.length),
      window,
    ].flatMap((each) => [each.component(ankle), each.component(ball)]);
    for (let at = 0; at < window.times.length; at++) {
      const joints = [positionAt(ankleWas, at), positionAt(ballWas, at)];
      const turn = quat.multiply(rotationAt(ankleIs, at), quat.invert(rotationAt(ankleWas, at)));
      dragged.set(firstFrame + at, vec3.subtract(positionAt(ballIs, at), joints[1]), quat.toVector(turn));
      if (last)
        steps[firstFrame + at] = vec3.distance(joints[0], last[0]) + vec3.distance(joints[1], last[1]);
      last = joints;
    }
  }
  return { dragged, steps };
}

function flagPlanted(times: Numbers, contacts: readonly Contact[]): Uint8Array {
  const isPlanted = new Uint8Array(times.length);
  for (const { start, end } of contacts) {
    for (let frame = lastKeyAt(times, start - SAME_SECONDS); times[frame] < end + SAME_SECONDS; frame++)
      if (times[frame] > start - SAME_SECONDS) isPlanted[frame] = 1;
  }
  // A foot that lifts just before the seam has no time to make up its gap in the air.
  const lastDown = isPlanted.lastIndexOf(1);
  if (times[times.length - 1] - times[lastDown] < LEAST_SWING_SECONDS) isPlanted.fill(1, lastDown);
  return isPlanted;
}

/** Lifts a foot that closing has pushed into the floor, to the depth that it had or that the first frame has. */
export function liftFeet(open: Analysis, closed: Analysis): Track[] {
  const { body, paths } = closed;
  return moveFeet(closed, (side) => {
    const [was, is] = [open, closed].map((each) => soleHeights(each.paths[side]));
    const atMost = Math.min(is[0], is[is.length - 1], open.floor.standingHeight);
    const moves = new FootMoves(is.length);
    paths.times.forEach((time, frame) => {
      const lowest = Math.min(was[lastKeyAt(open.paths.times, time + SAME_SECONDS)], atMost);
      moves.set(frame, vec3.scale(body.up, Math.max(lowest - is[frame], 0) * body.legLength));
    });
    return moves;
  });
}

/** How a plant differs from the original: by one level shift. The last one must also arrive in the first frame's pose. */
function chooseMove(dragged: FootMoves, { first, end }: Run, progress: number, up: Vec3): FootMove {
  const [shift, rotation] = dragged.at(
    end === dragged.frames ? end - 1 : first === 0 ? 0 : (first + end) >> 1,
  );
  const level = vec3.reject(shift, up);
  if (end < dragged.frames) return [level, vec3.ZERO];
  return [vec3.lerp(first === 0 ? vec3.ZERO : level, shift, progress), vec3.scale(rotation, progress)];
}

/** From 0 to 1 as the foot moves during a plant, so that a gap is taken back where the foot made it. */
function measureProgress(times: Numbers, steps: Float64Array, { first, end }: Run): number[] {
  const sums = [0];
  for (let frame = first + 1; frame < end; frame++) sums.push(sums.at(-1)! + 1e-9 + steps[frame]);
  const shares = sums.map((sum) => (sums.length > 1 ? sum / sums.at(-1)! : 1));
  // A foot that stirs on one frame alone must not take back the whole gap on that frame.
  for (let at = shares.length - 2; at >= Number(first === 0); at--)
    shares[at] = Math.max(
      shares[at],
      shares[at + 1] - (times[first + at + 1] - times[first + at]) / ROLL_SECONDS,
    );
  return shares;
}

/** Between plants, and toward either end of the clip, one move eases into the next. */
function bridgeSwings(moves: FootMoves, isPlanted: Uint8Array): FootMoves {
  const isSwinging = isPlanted.map((flag, frame) => Number(!flag && frame > 0 && frame < moves.frames - 1));
  for (const { first, end } of findRuns(isSwinging)) {
    const [from, to] = [moves.at(first - 1), moves.at(end)];
    for (let frame = first; frame < end; frame++) {
      const weight = ease((frame - first + 1) / (end - first + 1));
      moves.set(frame, vec3.lerp(from[0], to[0], weight), vec3.lerp(from[1], to[1], weight));
    }
  }
  return moves;
}

function moveFeet({ body, legPlayback }: Analysis, movesOn: (side: Side) => FootMoves): Track[] {
  const legs = SIDES.map((side) => {
    const { hip, knee, ankle, ball = ankle } = body.legs[side];
    const facing = quat.rotate(quat.invert(body.referencePose[hip].rotation), kneeFacing(body, side));
    return { bones: [hip, knee, ankle], ball, facing, moves: movesOn(side) };
  });
  const solve = (window: Playback, firstFrame: number): Map<number, Motion> =>
    new Map(
      legs.flatMap(({ bones, ball, facing, moves }) => {
        const motions = bones.map((bone) => window.component(bone).slice());
        window.times.forEach((_, frame) => {
          const [shift, rotation] = moves.at(firstFrame + frame);
          const [root, middle, end] = motions.map((motion) => positionAt(motion, frame));
          const [thigh, shin, foot] = motions.map((motion) => rotationAt(motion, frame));
          const [pivot, turn] = [positionAt(window.component(ball), frame), quat.fromVector(rotation)];
          const target = vec3.add(vec3.add(pivot, shift), quat.rotate(turn, vec3.subtract(end, pivot)));
          const length = vec3.distance(root, middle) + vec3.distance(middle, end);
          const softBand = length - Math.max(EASY_REACH * length, vec3.distance(root, end));
          const solved = solveTwoBone(
            { root, middle, end, facing: quat.rotate(thigh, facing) },
            { target, softBand },
          );
          place(motions[0], frame, root, quat.multiply(solved.upperRotation, thigh));
          place(motions[1], frame, solved.middle, quat.multiply(solved.lowerRotation, shin));
          place(motions[2], frame, solved.end, quat.multiply(turn, foot));
        });
        return bones.map((bone, at) => [bone, motions[at]] as const);
      }),
    );
  return placeBones(
    legPlayback,
    solve,
    legs.flatMap(({ bones }) => bones),
  );
}
