import type { Pop } from '../../analysis/pops.js';
import { clamp, lerp, toRadians } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { arithmeticOf, isOwnStep, measureRoughness, measureStep, type Mend, type Series } from './series.js';
import type { Arithmetic } from './values.js';

/**
 * Two steps are one offset if the second follows within `seconds`, and undoes the first to within `share` of its size.
 * A step that has no such partner takes one within `looseShare`, since fast motion blurs a step.
 */
export const OFFSET = { share: 0.35, looseShare: 0.5, seconds: 1 };
/** A twist bone that steps by more than this has gone the other way round. */
export const FLIP = toRadians(135);

/** Frames that may have an offset, with that offset as the step into them and the step out of them show it. */
interface Offset {
  readonly first: number;
  readonly last: number;
  readonly offsets: Arithmetic;
  readonly speeds: Arithmetic;
  readonly entering: Vec3;
  readonly leaving: Vec3;
  /** How far apart those two are. */
  readonly misfit: number;
}

/**
 * Takes out what one step puts in and another takes away again, so that the motion between them is kept. The other may
 * be hidden by fast motion, and so is sought here.
 */
export function removeOffset(series: Series, pop: Pop, share: number): Mend | undefined {
  const { values, rest, frameRate, isTwist, start } = series;
  const ways = [arithmeticOf(series), arithmeticOf(series).toReversed()];
  const size = vec3.length(measureStep(series, pop.frame, ...arithmeticOf(series)));
  const isFlip = rest.length === 4 && size > FLIP;
  const reach = isFlip ? values.length : Math.round(OFFSET.seconds * frameRate);
  for (let away = 2; away <= reach; away++) {
    const [best] = [pop.frame + away, pop.frame - away]
      .filter((other) => other > start && other < values.length && isOwnStep(series, other))
      .map((other) => Math.min(other, pop.frame))
      .flatMap((first) =>
        ways.map(([offsets, speeds]) => measureOffset(series, first, first + away - 1, offsets, speeds)),
      )
      .sort((a, b) => a.misfit - b.misfit);
    if (!(best?.misfit < share * size)) continue;
    subtractOffset(series, best);
    return { pop, kind: isFlip && isTwist ? 'flip' : 'offset', first: best.first, last: best.last };
  }
  return undefined;
}

function measureOffset(
  series: Series,
  first: number,
  last: number,
  offsets: Arithmetic,
  speeds: Arithmetic,
): Offset {
  const { rest } = series;
  const entering = measureStep(series, first, offsets, speeds);
  const leaving = vec3.scale(measureStep(series, last + 1, offsets, speeds), -1);
  const misfit = vec3.length(offsets.between(offsets.add(rest, entering), offsets.add(rest, leaving)));
  return { first, last, offsets, speeds, entering, leaving, misfit };
}

/**
 * Where the two steps disagree, the one in rougher motion gives way, by as much as it is rougher. What is left of the
 * difference is taken for an offset that drifts.
 */
function subtractOffset(series: Series, { first, last, offsets, speeds, entering, leaving }: Offset): void {
  const { values } = series;
  // Half a turn one way is half a turn the other.
  const to =
    vec3.dot(entering, leaving) < 0 ? vec3.scale(leaving, 1 - (2 * Math.PI) / vec3.length(leaving)) : leaving;
  const rougherBy = measureRoughness(series, first, speeds) - measureRoughness(series, last + 1, speeds);
  const lean = rougherBy / (vec3.distance(entering, to) || 1);
  const [atFirst, atLast] = [clamp(lean, 0, 1), clamp(1 + lean, 0, 1)];
  for (let frame = first; frame <= last; frame++) {
    const offset = vec3.lerp(entering, to, lerp(atFirst, atLast, (frame - first) / (last - first)));
    values[frame] = offsets.add(values[frame], vec3.scale(offset, -1));
  }
}
