import type { RemovedPop } from '../../../schemas/generated/despike-report.js';
import type { Pop } from '../../analysis/pops.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { OWN_ROTATIONS, PARENT_ROTATIONS, POSITIONS, type Arithmetic, type Value } from './values.js';

/** One channel, to be changed in place. */
export interface Series {
  readonly values: Value[];
  readonly rest: Value;
  readonly isTwist: boolean;
  readonly frameRate: number;
  /** The first frame of the motion. One before it is a reference pose. */
  readonly start: number;
}

export interface Mend extends Pick<RemovedPop, 'kind' | 'first' | 'last'> {
  readonly pop: Pop;
}

/** The arithmetic of a channel's offsets, and that of its speeds, which such an offset does not change. */
export function arithmeticOf({ rest }: Series): readonly [offsets: Arithmetic, speeds: Arithmetic] {
  return rest.length === 3 ? [POSITIONS, POSITIONS] : [OWN_ROTATIONS, PARENT_ROTATIONS];
}

/** The moves to those of the frames that have one: the motion's first has none. */
function listMoves({ values, start }: Series, frames: readonly number[], speeds: Arithmetic): Vec3[] {
  return frames
    .filter((to) => to > start && to < values.length)
    .map((to) => speeds.between(values[to - 1], values[to]));
}

/** How far the step's frame is from where the speeds on both sides of it lead. */
export function measureStep(series: Series, frame: number, offsets: Arithmetic, speeds: Arithmetic): Vec3 {
  const { values } = series;
  const moves = listMoves(series, [frame - 1, frame + 1], speeds);
  const expected = speeds.add(values[frame - 1], vec3.lerp(moves[0], moves.at(-1)!, 0.5));
  return offsets.between(expected, values[frame]);
}

/**
 * A frame beside a step measures as half of that step the other way. A step of its own moves less like either of its
 * neighbours than they do like theirs.
 */
export function isOwnStep(series: Series, frame: number): boolean {
  const [, speeds] = arithmeticOf(series);
  const [before, own, after] = [frame - 1, frame, frame + 1].map((to) => {
    const [move] = listMoves(series, [to], speeds);
    if (!move) return 0;
    // At a clip's end, both neighbours are on one side.
    const neighbours = listMoves(series, [to - 1, to + 1, to - 2, to + 2], speeds).slice(0, 2);
    return Math.min(...neighbours.map((other) => vec3.distance(move, other)));
  });
  return own > Math.max(before, after);
}

/** How far `measureStep` may be out: the mean of the three changes of speed around the step. */
export function measureRoughness(series: Series, frame: number, speeds: Arithmetic): number {
  const moves = listMoves(series, [frame - 2, frame - 1, frame + 1, frame + 2], speeds);
  return moves.slice(1).reduce((sum, move, before) => sum + vec3.distance(move, moves[before]), 0) / 3;
}
