import type { TimeRange } from '../../../../core/animation/clip.js';
import { transformAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import type { Take } from '../../../../core/animation/take.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import { isOutstanding } from '../../../../core/checks/accepted.js';
import * as quat from '../../../../core/math/quat.js';
import { lerp, toDegrees } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { mapTime } from './clock.js';
import type { MeasuredTake } from './metrics.js';

/** A bone that an edit moves by less than this is where it was. */
const UNMOVED = { cm: 0.05, degrees: 0.1, scale: 1e-3 };
/** How many times within a finding's span are compared, besides its worst. */
const COMPARED_TIMES = 32;

export interface FindingChanges {
  /** Indices into the original's findings. */
  readonly repaired: readonly number[];
  readonly added: readonly Finding[];
}

/**
 * Which findings an edit repairs, and which it brings. A finding can vanish without being repaired: raising one foot
 * changes the ground speed against which the other's slide is judged. So its own bone must have moved, too.
 */
export function compareFindings(
  original: Take,
  before: readonly Finding[],
  result: MeasuredTake,
  span: TimeRange,
): FindingChanges {
  const after = result.metrics.findings;
  const isSame = (old: Finding, now: Finding): boolean => {
    if (old.code !== now.code || old.bone !== now.bone) return false;
    if (!old.seconds || !now.seconds) return true;
    const [first, last] = [now.seconds.first, now.seconds.last].map((time) =>
      mapTime(time, result.metrics.grid, span),
    );
    const halfFrame = 0.5 / result.metrics.grid.rate;
    return old.seconds.first <= last + halfFrame && first - halfFrame <= old.seconds.last;
  };
  const whole = timeRange(original.clip);
  const isCut = span.start > whole.start || span.end < whole.end;
  // A fault that shrinks to a note is repaired, and a note that grows into a fault is new.
  const isAsBad = (finding: Finding, as: Finding): boolean => isOutstanding(finding) || !isOutstanding(as);
  const isRepaired = (old: Finding): boolean =>
    !after.some((now) => isSame(old, now) && isAsBad(now, old)) &&
    (isCut || hasMoved(old, original, result, span));
  return {
    repaired: before.flatMap((old, index) => (isRepaired(old) ? index : [])),
    added: after.filter((now) => !before.some((old) => isSame(old, now) && isAsBad(old, now))),
  };
}

/** Whether the finding's bone moves differently while it lasts. True of a finding that has no bone or no time. */
function hasMoved(
  { bone: name, seconds }: Finding,
  original: Take,
  result: MeasuredTake,
  span: TimeRange,
): boolean {
  const [oldBone, newBone] = [original, result.take].map(({ skeleton }) =>
    skeleton.findIndex((bone) => bone.name === name),
  );
  if (!seconds || oldBone < 0 || newBone < 0) return true;
  const times = Float64Array.from({ length: COMPARED_TIMES + 1 }, (_, step) =>
    step < COMPARED_TIMES ? lerp(seconds.first, seconds.last, step / (COMPARED_TIMES - 1)) : seconds.worst,
  ).sort();
  const before = Playback.of(original, times).component(oldBone);
  const after = Playback.of(
    result.take,
    times.map((time) => mapTime(time, span, result.metrics.grid)),
  ).component(newBone);
  return times.some((_, frame) => {
    const [was, is] = [transformAt(before, frame), transformAt(after, frame)];
    return (
      vec3.distance(was.translation, is.translation) * original.space.cmPerUnit > UNMOVED.cm ||
      toDegrees(quat.angle(was.rotation, is.rotation)) > UNMOVED.degrees ||
      vec3.distance(was.scale, is.scale) > UNMOVED.scale * vec3.length(was.scale)
    );
  });
}
