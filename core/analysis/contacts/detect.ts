import type { Side } from '../../humanoid/body.js';
import { median } from '../../math/scalar.js';
import { differentiate, findRuns, lengths, minMax, scaled, subtract, type Run } from '../../math/series.js';
import type { Drift } from './drift.js';
import { soleHeights, type LegPaths, type Path, type Paths } from './paths.js';
import { isSkid, restsOnGround, measureDisplacement, type Ground } from './support.js';

export const PARTS = ['heel', 'ball'] as const;
type Part = (typeof PARTS)[number];

/** For each step from one frame to the next, whether that part of a foot is planted through it. */
export type Planted = Readonly<Record<Part, Uint8Array>>;

// Lengths here are leg lengths, as in the paths. Pace is how fast the body passes over a planted foot.

/** `contactSpeed` and `contactSureSpeed` each grow by this share of the pace, since a fast gait slides more. */
const PACE_SHARE = { contact: 0.2, sure: 0.15 };
/** A contact's first and last `seconds` are cut if faster than `speed`, plus shares of the pace and of its median speed. */
const EDGE = { speed: 0.25, ofPace: 0.02, ofUsual: 3.5, seconds: 0.05 };
/** Speeds are averaged over this long on each side, which evens out the jitter of a capture at 120 frames a second. */
const JITTER_SECONDS = 0.013;
/** How much vertical speed counts. A foot that lands is already held while it settles. */
const VERTICAL_WEIGHT = 0.45;
/** A sole this far above the median height of its contact has been lifted. */
const LIFTED_HEIGHT = 0.035;
/** With its hip less than this above it, a foot carries nothing: the body is lying or tumbling. */
const LEAST_HIP_HEIGHT = 0.3;
/** The furthest that a foot moves in a break that is only noise. A jump between two stepped keys is longer. */
const BREAK = { distance: 0.07, ofPace: 0.3 };
/** A contact shorter than `contactSeconds` still counts if the body passes this far over it, as in a sprint. */
const SPRINT_DISTANCE = 0.1;
/** A foot pivots on its heel while its ball moves this many times as fast as the heel, plus `speed`. */
const HEEL_PIVOT = { timesHeel: 2, speed: 0.06 };

export function detectPlanted(paths: Paths, side: Side, ground: Ground): Planted {
  const { drift, thresholds } = ground;
  const { times, [side]: leg } = paths;
  const sole = soleHeights(leg);
  const speeds = { heel: measureSpeeds(times, leg.heel, drift), ball: measureSpeeds(times, leg.ball, drift) };
  const isNoise = (part: Part, gap: Run): boolean => {
    const seconds = times[gap.end] - times[gap.first];
    const furthest = BREAK.distance + BREAK.ofPace * drift.pace[gap.first] * seconds;
    return (
      seconds < thresholds.contactBreakSeconds && measureDisplacement(times, leg[part], gap, drift) < furthest
    );
  };
  const [heel, ball] = PARTS.map((part) => {
    const lift = thresholds[`${part}Lift`];
    const flags = flagSlowAndDown(leg, part, sole, speeds[part], ground);
    closeGaps(flags, (gap) => isNoise(part, gap));
    for (const run of findRuns(flags)) dropLifted(flags, run, sole);
    for (const run of findRuns(flags)) trimEdges(times, flags, run, speeds[part], drift);
    for (const run of findRuns(flags))
      if (!isConvincing(times, run, speeds[part], ground)) flags.fill(0, run.first, run.end);
    closeGaps(flags, (gap) => isSkid(paths, side, gap, sole, drift) && staysDown(leg[part], sole, gap, lift));
    return flags;
  });
  dropPivots({ heel, ball }, speeds, drift.pace);
  closeGaps(ball, (gap) => isNoise('ball', gap));
  for (const run of findRuns(eitherPart({ heel, ball }))) {
    if (restsOnGround(paths, side, run, sole, ground)) continue;
    for (const flags of [heel, ball]) flags.fill(0, run.first, run.end);
  }
  return { heel, ball };
}

function flagSlowAndDown(
  leg: LegPaths,
  part: Part,
  sole: Float64Array,
  speed: Float64Array,
  { drift: { pace }, thresholds }: Ground,
): Uint8Array {
  const [heights, hips, raised] = [leg[part][1], leg.hip[1], thresholds[`${part}Lift`]];
  const flags = new Uint8Array(speed.length);
  for (let step = 0; step < flags.length; step++) {
    const isDown = heights[step] - sole[step] < raised && heights[step + 1] - sole[step + 1] < raised;
    const isSlow = speed[step] < thresholds.contactSpeed + PACE_SHARE.contact * pace[step];
    if (isSlow && isDown && hips[step] - sole[step] > LEAST_HIP_HEIGHT) flags[step] = 1;
  }
  return flags;
}

/** A foot that pivots on its heel swings its ball round, and holding the ball would drag the heel instead. */
function dropPivots({ heel, ball }: Planted, speeds: Record<Part, Float64Array>, pace: Float64Array): void {
  for (let step = 0; step < ball.length; step++) {
    const fastest =
      HEEL_PIVOT.timesHeel * speeds.heel[step] + HEEL_PIVOT.speed + PACE_SHARE.sure * pace[step];
    if (heel[step] && speeds.ball[step] > fastest) ball[step] = 0;
  }
}

function staysDown(path: Path, sole: Float64Array, { first, end }: Run, lift: number): boolean {
  return path[1].subarray(first, end).every((height, i) => height - sole[first + i] < lift);
}

export function eitherPart({ heel, ball }: Planted): Uint8Array {
  const either = ball.slice();
  for (let step = 0; step < either.length; step++) either[step] |= heel[step];
  return either;
}

/** A point's speed on each step, against the drift. */
function measureSpeeds(times: Float64Array, path: Path, drift: Drift): Float64Array {
  const [x, y, z] = path.map((values) => differentiate(times, values, JITTER_SECONDS));
  return lengths(lengths(subtract(x, drift.left), subtract(z, drift.forward)), scaled(y, VERTICAL_WEIGHT));
}

function closeGaps(flags: Uint8Array, shouldClose: (gap: Run) => boolean): void {
  findRuns(flags).forEach(({ first }, i, runs) => {
    if (i > 0 && shouldClose({ first: runs[i - 1].end, end: first })) flags.fill(1, runs[i - 1].end, first);
  });
}

function dropLifted(flags: Uint8Array, { first, end }: Run, sole: Float64Array): void {
  const [low, high] = minMax(sole, first, end);
  if (high - low <= LIFTED_HEIGHT) return;
  const ceiling = median(sole.subarray(first, end + 1)) + LIFTED_HEIGHT;
  for (let step = first; step < end; step++)
    if (Math.min(sole[step], sole[step + 1]) > ceiling) flags[step] = 0;
}

/**
 * The thresholds allow for noisy motion, and so take in the step on which an exactly held foot lands or leaves.
 * Such a step stands out from the rest. A longer run of slow movement is a slip, and stays.
 */
function trimEdges(
  times: Float64Array,
  flags: Uint8Array,
  { first, end }: Run,
  speed: Float64Array,
  { pace }: Drift,
): void {
  const limit = EDGE.speed + EDGE.ofPace * pace[first] + EDGE.ofUsual * median(speed.subarray(first, end));
  let [from, to] = [first, end];
  while (speed[from] > limit) from++;
  while (speed[to - 1] > limit) to--;
  if (times[from] - times[first] < EDGE.seconds) flags.fill(0, first, from);
  if (times[end] - times[to] < EDGE.seconds) flags.fill(0, to, end);
}

/** Whether a run of slow steps is long enough to be a contact, and slow enough on one of them. */
function isConvincing(
  times: Float64Array,
  { first, end }: Run,
  speed: Float64Array,
  { drift: { pace }, thresholds }: Ground,
): boolean {
  const seconds = times[end] - times[first];
  const isCutShort = first === 0 || end === speed.length;
  if (seconds < thresholds.contactSeconds && seconds * pace[first] < SPRINT_DISTANCE && !isCutShort)
    return false;
  for (let step = first; step < end; step++)
    if (speed[step] < thresholds.contactSureSpeed + PACE_SHARE.sure * pace[step]) return true;
  return false;
}
