import type { Side } from '../../humanoid/body.js';
import { median } from '../../math/scalar.js';
import type { Drift } from './drift.js';
import { soleHeights, type LegPaths, type Path, type Paths } from './paths.js';
import { rangeOf, ratesOf, findRuns, type Run } from './series.js';
import { isSkid, restsOnGround, wander } from './support.js';

export const PARTS = ['heel', 'ball'] as const;
type Part = (typeof PARTS)[number];

/** For each step from one frame to the next, whether that part of a foot is planted through it. */
export type Planted = Readonly<Record<Part, Uint8Array>>;

/** Lengths are leg lengths. A contact needs one step slower than `SURE`, and lasts while it is under `SLOW`. */
const SURE = { speed: 0.2, ofPace: 0.15 };
const SLOW = { speed: 0.35, ofPace: 0.2 };
/** The first and last steps of a contact are also under this, which grows with the contact's own usual speed. */
const EDGE = { speed: 0.25, ofPace: 0.02, ofUsual: 3.5, seconds: 0.05 };
/** Fast captures are judged as if they had about 30 frames a second, which evens out their jitter. */
const JITTER_SECONDS = 0.013;
/** A part that is this far above the sole's lowest point is off the ground, however still. */
const RAISED = { heel: 0.04, ball: 0.06 };
/** A sole this far above the usual height of its contact has been lifted. */
const LIFTED = 0.035;
/** With its hip less than this above it, a foot carries nothing: the body is lying or tumbling. */
const UPRIGHT = 0.3;
/** A break this short is noise, and not a step or the jump between two stepped keys. */
const FLICKER = { seconds: 0.07, distance: 0.07, ofPace: 0.3 };
const [BLIP_SECONDS, BLIP_DISTANCE] = [0.1, 0.1];

/** @param floor The height of the ground, where it is flat. */
export function detectPlanted(paths: Paths, side: Side, drift: Drift, floor: number): Planted {
  const { times, [side]: leg } = paths;
  const sole = soleHeights(leg);
  const speeds = { heel: speedsOf(times, leg.heel, drift), ball: speedsOf(times, leg.ball, drift) };
  const isFlicker = (part: Part, gap: Run): boolean => {
    const seconds = times[gap.end] - times[gap.first];
    const furthest = FLICKER.distance + FLICKER.ofPace * drift.pace[gap.first] * seconds;
    return seconds < FLICKER.seconds && wander(times, leg[part], gap, drift) < furthest;
  };
  const [heel, ball] = PARTS.map((part) => {
    const flags = slowAndDown(leg, part, sole, speeds[part], drift);
    closeGaps(flags, (gap) => isFlicker(part, gap));
    for (const run of findRuns(flags)) dropLifted(flags, run, sole);
    for (const run of findRuns(flags)) trimEdges(times, flags, run, speeds[part], drift);
    for (const run of findRuns(flags))
      if (!isConvincing(times, run, speeds[part], drift)) flags.fill(0, run.first, run.end);
    closeGaps(flags, (gap) => isSkid(paths, side, gap, sole, drift) && isDownThrough(leg, part, sole, gap));
    return flags;
  });
  // A foot that turns on its heel swings its ball round, and holding the ball would drag the heel instead.
  for (let step = 0; step < ball.length; step++) {
    const isTurning = speeds.ball[step] > 2 * speeds.heel[step] + 0.06 + SURE.ofPace * drift.pace[step];
    if (heel[step] && isTurning) ball[step] = 0;
  }
  closeGaps(ball, (gap) => isFlicker('ball', gap));
  for (const run of findRuns(eitherPart({ heel, ball }))) {
    if (restsOnGround(paths, side, run, sole, drift, floor)) continue;
    for (const flags of [heel, ball]) flags.fill(0, run.first, run.end);
  }
  return { heel, ball };
}

function slowAndDown(
  leg: LegPaths,
  part: Part,
  sole: Float64Array,
  speed: Float64Array,
  { pace }: Drift,
): Uint8Array {
  const [heights, hips, raised] = [leg[part][1], leg.hip[1], RAISED[part]];
  const flags = new Uint8Array(speed.length);
  for (let step = 0; step < flags.length; step++) {
    const isDown = heights[step] - sole[step] < raised && heights[step + 1] - sole[step + 1] < raised;
    const isSlow = speed[step] < SLOW.speed + SLOW.ofPace * pace[step];
    if (isSlow && isDown && hips[step] - sole[step] > UPRIGHT) flags[step] = 1;
  }
  return flags;
}

function isDownThrough(leg: LegPaths, part: Part, sole: Float64Array, { first, end }: Run): boolean {
  return leg[part][1].subarray(first, end).every((height, i) => height - sole[first + i] < RAISED[part]);
}

export function eitherPart({ heel, ball }: Planted): Uint8Array {
  const either = ball.slice();
  for (let step = 0; step < either.length; step++) either[step] |= heel[step];
  return either;
}

/** Against the drift. Height counts for less: a foot that lands is already held while it settles. */
function speedsOf(times: Float64Array, path: Path, drift: Drift): Float64Array {
  const [x, y, z] = path.map((values) => ratesOf(times, values, JITTER_SECONDS));
  for (let step = 0; step < x.length; step++) {
    const left = x[step] - drift.left[step];
    const up = 0.45 * y[step];
    const forward = z[step] - drift.forward[step];
    x[step] = Math.sqrt(left * left + up * up + forward * forward);
  }
  return x;
}

function closeGaps(flags: Uint8Array, shouldClose: (gap: Run) => boolean): void {
  findRuns(flags).forEach(({ first }, i, runs) => {
    if (i > 0 && shouldClose({ first: runs[i - 1].end, end: first })) flags.fill(1, runs[i - 1].end, first);
  });
}

function dropLifted(flags: Uint8Array, { first, end }: Run, sole: Float64Array): void {
  const [low, high] = rangeOf(sole, first, end);
  if (high - low <= LIFTED) return;
  const ceiling = median(sole.subarray(first, end + 1)) + LIFTED;
  for (let step = first; step < end; step++)
    if (Math.min(sole[step], sole[step + 1]) > ceiling) flags[step] = 0;
}

/**
 * The thresholds allow for noisy motion, and so take in the step on which an exactly held foot lands or leaves.
 * Such a step stands out from the rest. A longer stretch of slow movement is a slip, and stays.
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

/** A sprint's contact lasts one step, so one that is brief still counts if the body passes far over it. */
function isConvincing(
  times: Float64Array,
  { first, end }: Run,
  speed: Float64Array,
  { pace }: Drift,
): boolean {
  const seconds = times[end] - times[first];
  const isCutShort = first === 0 || end === speed.length;
  if (seconds < BLIP_SECONDS && seconds * pace[first] < BLIP_DISTANCE && !isCutShort) return false;
  for (let step = first; step < end; step++)
    if (speed[step] < SURE.speed + SURE.ofPace * pace[step]) return true;
  return false;
}
