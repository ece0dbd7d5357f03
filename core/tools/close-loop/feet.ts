import type { Analysis } from '../../analysis/analysis.js';
import { soleHeights } from '../../analysis/contacts/paths.js';
import type { Numbers, Track } from '../../animation/clip.js';
import { positionAt, rotationAt, type Motion } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { lastKeyAt } from '../../animation/sampling.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { kneeFacing } from '../../humanoid/knee.js';
import * as quat from '../../math/quat.js';
import { ease, findRuns, type Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { place, placeBones } from '../../solvers/place-bones.js';
import { solveTwoBone } from '../../solvers/two-bone.js';

/** A leg is eased straight from this share of its length, so that its knee does not snap. */
const EASY_REACH = 0.97;
const LEAST_SWING_SECONDS = 0.15;
/** A planted foot takes at least this long to roll into the first frame's pose. */
const ROLL_SECONDS = 0.25;

/** A move of the ball of a foot, and a rotation of the foot about it, in component space. */
type FootMove = readonly [shift: Vec3, rotation: Vec3];

const NO_MOVE: FootMove = [vec3.ZERO, vec3.ZERO];

/**
 * Closing the joints one by one drags planted feet. This gives each plant the motion that it had, so that the feet make
 * up their gap in the air. The first and the last pose stay as they are.
 */
export function replantFeet(open: Analysis, closed: Analysis): Track[] {
  const playback = closed.legPlayback;
  const original = Playback.of(open.take, playback.times);
  return moveFeet(closed, (side) => {
    const { ankle, ball = ankle } = closed.body.legs[side];
    const dragged = Array.from(playback.times, (_, frame): FootMove => {
      const [was, is] = [original, playback].map((each) => positionAt(each.component(ball), frame));
      const [from, to] = [original, playback].map((each) => rotationAt(each.component(ankle), frame));
      return [vec3.subtract(is, was), quat.toVector(quat.multiply(to, quat.invert(from)))];
    });
    const isPlanted = Uint8Array.from(playback.times, (time) =>
      Number(
        open.contacts.some(
          (each) => each.side === side && time > each.start - 1e-4 && time < each.end + 1e-4,
        ),
      ),
    );
    // A foot that lifts just before the seam has no time to make up its gap in the air.
    const lastDown = isPlanted.lastIndexOf(1);
    if (playback.times[dragged.length - 1] - playback.times[lastDown] < LEAST_SWING_SECONDS)
      isPlanted.fill(1, lastDown);
    const moves: (FootMove | undefined)[] = dragged.map(() => undefined);
    for (const plant of findRuns(isPlanted)) {
      const progress = measureProgress(
        playback.times,
        [ankle, ball].map((bone) => original.component(bone)),
        plant,
      );
      for (let frame = plant.first; frame < plant.end; frame++) {
        const [shift, rotation] = chooseMove(dragged, plant, progress[frame - plant.first], closed.body.up);
        const back = quat.multiply(
          quat.fromVector(rotation),
          quat.invert(quat.fromVector(dragged[frame][1])),
        );
        moves[frame] = [vec3.subtract(shift, dragged[frame][0]), quat.toVector(back)];
      }
    }
    return bridgeSwings(moves);
  });
}

/** Lifts a foot that closing has pushed into the floor, to the depth that it had or that the first frame has. */
export function liftFeet(open: Analysis, closed: Analysis): Track[] {
  const { body, paths } = closed;
  return moveFeet(closed, (side) => {
    const [was, is] = [open, closed].map((each) => soleHeights(each.paths[side]));
    return Array.from(paths.times, (time, frame): FootMove => {
      const lowest = Math.min(
        was[lastKeyAt(open.paths.times, time + 1e-4)],
        is[0],
        is[is.length - 1],
        open.floor.standingHeight,
      );
      return [vec3.scale(body.up, Math.max(lowest - is[frame], 0) * body.legLength), vec3.ZERO];
    });
  });
}

/** How a plant differs from the original: by one level shift. The last one must also arrive in the first frame's pose. */
function chooseMove(dragged: readonly FootMove[], { first, end }: Run, progress: number, up: Vec3): FootMove {
  const [shift, rotation] = dragged[end === dragged.length ? end - 1 : first === 0 ? 0 : (first + end) >> 1];
  const level = vec3.reject(shift, up);
  if (end < dragged.length) return [level, vec3.ZERO];
  return [vec3.lerp(first === 0 ? vec3.ZERO : level, shift, progress), vec3.scale(rotation, progress)];
}

/** From 0 to 1 as the foot moves during a plant, so that a gap is taken back where the foot made it. */
function measureProgress(times: Numbers, joints: readonly Motion[], { first, end }: Run): number[] {
  const sums = [0];
  for (let frame = first + 1; frame < end; frame++)
    sums.push(
      joints.reduce(
        (sum, joint) => sum + vec3.distance(positionAt(joint, frame), positionAt(joint, frame - 1)),
        sums.at(-1)! + 1e-9,
      ),
    );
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
function bridgeSwings(known: readonly (FootMove | undefined)[]): FootMove[] {
  const moves = known.map((move) => move ?? NO_MOVE);
  const last = moves.length - 1;
  for (const { first, end } of findRuns(
    Uint8Array.from(known, (move, frame) => Number(!move && frame > 0 && frame < last)),
  )) {
    const [from, to] = [moves[first - 1], moves[end]];
    for (let frame = first; frame < end; frame++) {
      const weight = ease((frame - first + 1) / (end - first + 1));
      moves[frame] = [vec3.lerp(from[0], to[0], weight), vec3.lerp(from[1], to[1], weight)];
    }
  }
  return moves;
}

function moveFeet({ body, legPlayback }: Analysis, movesOn: (side: Side) => readonly FootMove[]): Track[] {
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
          const [shift, rotation] = moves[firstFrame + frame];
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
