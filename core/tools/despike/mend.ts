import type { Pop } from '../../analysis/pops.js';
import { ease } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { FLIP, OFFSET, removeOffset } from './offset.js';
import { arithmeticOf, measureStep, type Mend, type Series } from './series.js';
import type { Value } from './values.js';

/** A step is spread over this long on each side of it, and at least this many frames. */
const FADE = { seconds: 0.15, frames: 3 };
/** A clip is a cycle if, but for a step, it ends within this share of that step from its start. */
const CLOSES = 0.12;

/**
 * Takes a channel's pops out of its values, the surest repair first. Spikes that come back go before all else, so that
 * none is read as the speed beside a step. One that does not may be an offset's edge beside another jump, and a curve
 * drawn over it would leave the offset's other edge without its partner. Spreading a step changes sound frames, so it
 * comes last.
 */
export function mendSeries(series: Series, pops: readonly Pop[]): Mend[] {
  const mendSpike = (pop: Pop): Mend => redraw(series, pop, pop.frame, pop.frame + pop.lasts - 1, pops);
  const steps = pops.filter(({ lasts }) => lasts === 0);
  const spikes = pops.filter(({ lasts }) => lasts > 0);
  const lopsided = new Set(spikes.filter((pop) => !comesBack(series, pop)));
  const mends = spikes.filter((pop) => !lopsided.has(pop)).map(mendSpike);
  const mendRemaining = (chosen: Iterable<Pop>, mend: (pop: Pop) => Mend | undefined): void => {
    for (const pop of chosen) {
      const isMended = mends.some(
        ({ kind, first, last }) => kind !== 'step' && pop.frame + pop.lasts >= first && pop.frame <= last + 1,
      );
      const made = isMended ? undefined : mend(pop);
      if (made) mends.push(made);
    }
  };
  for (const share of [OFFSET.share, OFFSET.looseShare])
    mendRemaining(steps, (pop) => removeOffset(series, pop, share));
  mendRemaining(lopsided, mendSpike);
  mendRemaining(steps, (pop) => mendStep(series, pop, pops));
  return mends;
}

/** Whether the channel is about where it was once the spike is over. */
function comesBack(series: Series, { frame, lasts }: Pop): boolean {
  const { values } = series;
  const [{ between }] = arithmeticOf(series);
  const distance = (from: number, to: number): number => vec3.length(between(values[from], values[to]));
  const [before, after] = [frame - 1, frame + lasts];
  return (
    distance(before, after) < OFFSET.share * Math.max(distance(before, frame), distance(after - 1, after))
  );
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
