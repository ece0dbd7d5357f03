import type { RemovedPop } from '../../../schemas/generated/despike-report.js';
import type { Pop } from '../../analysis/pops.js';
import { toRadians } from '../../math/scalar.js';
import { ease } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { OWN_ROTATIONS, PARENT_ROTATIONS, POSITIONS, type Arithmetic, type Value } from './values.js';

/** A step is spread over this long on each side of it, and at least this many frames. */
const FADE = { seconds: 0.15, frames: 3 };
/** Two steps are one offset if the second undoes the first to within this share, and follows within this long. */
const OFFSET = { share: 0.35, seconds: 1 };
/** A clip is a cycle if, but for a step, it ends within this share of that step from its start. */
const CLOSES = 0.12;
/** A twist bone that steps by more than this has gone the other way round. */
const FLIP = toRadians(135);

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

/** Takes a channel's pops out of its values. Spikes go first, so that none is read as the speed beside a step. */
export function mendSeries(series: Series, pops: readonly Pop[]): Mend[] {
  const spikes = pops.filter(({ lasts }) => lasts > 0);
  const mends = spikes.map((pop) => redraw(series, pop, pop.frame, pop.frame + pop.lasts - 1, pops));
  for (const pop of pops.filter(({ lasts }) => lasts === 0)) {
    const isMended = mends.some(
      ({ kind, first, last }) => kind !== 'step' && pop.frame >= first && pop.frame <= last + 1,
    );
    if (!isMended) mends.push(removeOffset(series, pop) ?? mendStep(series, pop, pops));
  }
  return mends;
}

/** The arithmetic of a channel's offsets, and that of its speeds, which such an offset does not change. */
function arithmeticOf({ rest }: Series): readonly [offsets: Arithmetic, speeds: Arithmetic] {
  return rest.length === 3 ? [POSITIONS, POSITIONS] : [OWN_ROTATIONS, PARENT_ROTATIONS];
}

/** Replaces frames by the polynomial through up to three sound frames on each side, or carries on the last two. */
function redraw(series: Series, pop: Pop, first: number, last: number, pops: readonly Pop[]): Mend {
  const { values, start } = series;
  const [{ between, add }] = arithmeticOf(series);
  const walk = (from: number, step: number): number[] => {
    const frames = [];
    for (let frame = from; frame >= start && frame < values.length && frames.length < 3; frame += step) {
      const enters = (other: Pop): boolean =>
        frame === (step > 0 ? other.frame : other.frame + other.lasts - 1);
      if (frames.length > 0 && pops.some((other) => other !== pop && enters(other))) break;
      frames.push(frame);
    }
    return frames;
  };
  const [before, after] = [walk(first - 1, -1), walk(last + 1, 1)];
  // More frames on one side than on the other would let the curve swing out.
  const count = Math.max(Math.min(before.length, after.length), 2);
  const known = [...before.slice(0, count), ...after.slice(0, count)];
  const origin = values[known[0]];
  const points = known.map((frame) => between(origin, values[frame]));
  for (let frame = first; frame <= last; frame++) {
    const weights = known.map((own) =>
      known.reduce(
        (weight, other) => (other === own ? weight : (weight * (frame - other)) / (own - other)),
        1,
      ),
    );
    values[frame] = add(
      origin,
      points.reduce((sum, point, at) => vec3.addScaled(sum, point, weights[at]), vec3.ZERO),
    );
  }
  return { pop, kind: 'spike', first, last };
}

/** How far the step's frame is from where the speeds on both sides of it lead. */
function measureStep(
  { values, start }: Series,
  frame: number,
  offsets: Arithmetic,
  speeds: Arithmetic,
): Vec3 {
  const moves = [frame - 1, frame + 1]
    .filter((to) => to > start && to < values.length)
    .map((to) => speeds.between(values[to - 1], values[to]));
  const expected = speeds.add(values[frame - 1], vec3.lerp(moves[0], moves.at(-1)!, 0.5));
  return offsets.between(expected, values[frame]);
}

/**
 * Takes out what one step puts in and another takes away again, so that the motion between them is kept. The other may
 * be hidden by fast motion, and so is sought here.
 */
function removeOffset(series: Series, pop: Pop): Mend | undefined {
  const { values, rest, frameRate, isTwist, start } = series;
  const ways = [arithmeticOf(series), arithmeticOf(series).toReversed()];
  const size = vec3.length(measureStep(series, pop.frame, ...arithmeticOf(series)));
  const isFlip = rest.length === 4 && size > FLIP;
  const reach = isFlip ? values.length : Math.round(OFFSET.seconds * frameRate);
  for (let away = 2; away <= reach; away++) {
    const [best] = [pop.frame, pop.frame - away]
      .filter((first) => first > start && first + away < values.length)
      .flatMap((first) =>
        ways.map(([offsets, speeds]) => {
          const from = measureStep(series, first, offsets, speeds);
          const undone = vec3.scale(measureStep(series, first + away, offsets, speeds), -1);
          const misfit = vec3.length(offsets.between(offsets.add(rest, from), offsets.add(rest, undone)));
          return { first, offsets, from, undone, misfit };
        }),
      )
      .sort((a, b) => a.misfit - b.misfit);
    if (!(best?.misfit < OFFSET.share * size)) continue;
    const { first, offsets, from, undone } = best;
    // Half a turn one way is half a turn the other.
    const to =
      vec3.dot(from, undone) < 0 ? vec3.scale(undone, 1 - (2 * Math.PI) / vec3.length(undone)) : undone;
    for (let frame = first; frame < first + away; frame++)
      values[frame] = offsets.add(
        values[frame],
        vec3.scale(vec3.lerp(from, to, (frame - first) / (away - 1)), -1),
      );
    return { pop, kind: isFlip && isTwist ? 'flip' : 'offset', first, last: first + away - 1 };
  }
  return undefined;
}

function mendStep(series: Series, pop: Pop, pops: readonly Pop[]): Mend {
  const { values, rest, isTwist, frameRate, start } = series;
  const [{ frame }, end] = [pop, values.length - 1];
  const [offsets, speeds] = arithmeticOf(series);
  const step = measureStep(series, frame, offsets, speeds);
  const apart = (a: Value, b: Value): number => vec3.length(offsets.between(a, b));
  const shift = (first: number, last: number, shareAt: (frame: number) => number): void => {
    for (let at = first; at <= last; at++)
      values[at] = offsets.add(values[at], vec3.scale(step, shareAt(at)));
  };

  if (frame === start + 1 || frame === end) {
    const [lone, far] = frame === end ? [end, start] : [start, end];
    const mend = redraw(series, pop, lone, lone, pops);
    // A cycle's last frame is its first.
    if (apart(values[lone], values[far]) < CLOSES * vec3.length(step)) values[lone] = values[far];
    return mend;
  }
  if (isTwist && rest.length === 4 && vec3.length(step) > FLIP) {
    const isLater = apart(rest, values[frame]) > apart(rest, values[frame - 1]);
    const [first, last] = isLater ? [frame, end] : [start, frame - 1];
    shift(first, last, () => (isLater ? -1 : 1));
    return { pop, kind: 'flip', first, last };
  }
  // If the step is all that keeps a cycle from closing, then it is no part of the motion.
  const gap = offsets.between(values[start], values[end]);
  if (vec3.distance(gap, step) < CLOSES * vec3.length(step) && isMovingAfter(series, frame, step)) {
    for (let at = frame; at <= end; at++) {
      const offset = vec3.lerp(step, gap, (at - frame) / (end - frame));
      values[at] = offsets.add(values[at], vec3.scale(offset, -1));
    }
    return { pop, kind: 'offset', first: frame, last: end };
  }
  // The clip's first and last frames stay, since other clips blend with them.
  const reach = Math.max(Math.round(FADE.seconds * frameRate), FADE.frames);
  const [from, to] = [Math.max(frame - 1 - reach, start), Math.min(frame + reach, end)];
  shift(from + 1, to - 1, (at) => ease((at - from) / (to - from)) - Number(at >= frame));
  return { pop, kind: 'step', first: from + 1, last: to - 1 };
}

/** A channel that only snaps from one pose to another also ends one step from its start, and is no cycle. */
function isMovingAfter(series: Series, frame: number, step: Vec3): boolean {
  const { values, start } = series;
  const [{ between }] = arithmeticOf(series);
  const strays = values.map((value, at) =>
    at < start ? 0 : vec3.length(between(values[at < frame ? start : values.length - 1], value)),
  );
  return strays.some((distance) => distance > OFFSET.share * vec3.length(step));
}
