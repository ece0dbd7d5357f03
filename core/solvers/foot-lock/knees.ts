import type { Side } from '../../humanoid/body.js';
import { clamp, hypot, toRadians } from '../../math/scalar.js';
import type { LegPaths, Path } from '../../analysis/contacts/paths.js';
import { ownFrames, repeatCycle, type Timeline } from '../../analysis/contacts/timeline.js';
import { nearbyMax, type Run } from '../../math/series.js';
import { soften } from '../two-bone.js';
import { planUnlock } from './locked-knee.js';
import { easyReach, type FootTarget, type LegSpans } from './reach.js';

/** A knee's angular acceleration may be `factor` times the clip's own peak within `seconds`, plus `radians` a frame². */
const ACCELERATION = { factor: 1.2, radians: toRadians(1), seconds: 0.7 };
/** How far a foot may be raised or lowered for that, in leg lengths. Near full reach that bends a knee by many degrees. */
const HEIGHT_TOLERANCE = { planted: 0.012, lifted: 0.03, down: 0.003 };
const MAX_SWEEPS = 60;

export interface KneePlan {
  /** What the thigh and the shin are multiplied by on each frame. */
  readonly stretch: Float64Array;
  /** How far the knee comes forward on each frame, 0 to 1, if the clip has it locked backward. */
  readonly unlocked: Float64Array;
}

/**
 * Changes a foot's offsets so that its knee neither snaps straight nor pops. The target is first eased into reach,
 * and then moved up or down a little where the knee would accelerate too sharply.
 */
export function easeKnee(
  timeline: Timeline,
  side: Side,
  foot: FootTarget,
  drop: Float64Array,
  { maxStretch, isTouchUp }: { readonly maxStretch: Float64Array; readonly isTouchUp: boolean },
): KneePlan {
  const { paths } = timeline;
  const { offset, spans, held } = foot;
  const frames = paths.times.length;
  const own = ownFrames(timeline);
  // A loop's seam needs one neighbour on each side.
  const run = { first: Math.max(own.first - 1, 0), end: Math.min(own.end + 1, frames) };
  const [stretch, was, now, level, height] = [0, 1, 2, 3, 4].map(() => new Float64Array(frames));
  const leg = { stretch, was, now, level, height };
  easeIntoReach(leg, run, paths[side], foot, drop, maxStretch);

  const maxRise = new Float64Array(frames).fill(HEIGHT_TOLERANCE.lifted);
  for (const plant of held) maxRise.fill(HEIGHT_TOLERANCE.planted, plant.first, plant.end + 1);
  const bendIfRaised = (frame: number, rise: number): number =>
    height[frame] < 0.3 * level[frame]
      ? now[frame]
      : bendAt(hypot(level[frame], height[frame] - rise), spans, frame);
  const eased = clampAccelerations(now, run, limitAccelerations(timeline, was, isTouchUp), (frame, bend) =>
    clamp(bend, bendIfRaised(frame, -HEIGHT_TOLERANCE.down), bendIfRaised(frame, maxRise[frame])),
  );
  raiseFoot(offset[1], leg, spans, eased);
  return { stretch, unlocked: planUnlock(timeline, was, eased) };
}

/** A leg on each frame, once its target is within reach. */
interface EasedLeg {
  readonly stretch: Float64Array;
  /** The knee's bend in the clip, and with the target. */
  readonly was: Float64Array;
  readonly now: Float64Array;
  /** How far the ankle is from the hip, along the ground and downward, without the stretch. */
  readonly level: Float64Array;
  readonly height: Float64Array;
}

function easeIntoReach(
  { stretch, was, now, level, height }: EasedLeg,
  { first, end }: Run,
  { hip, ankle }: LegPaths,
  { offset, spans }: FootTarget,
  drop: Float64Array,
  maxStretch: Float64Array,
): void {
  for (let frame = first; frame < end; frame++) {
    const x = ankle[0][frame] + offset[0][frame] - hip[0][frame];
    const y = ankle[1][frame] + offset[1][frame] - hip[1][frame] + drop[frame];
    const z = ankle[2][frame] + offset[2][frame] - hip[2][frame];
    const wanted = Math.sqrt(x * x + y * y + z * z);
    const span = softened(wanted, spans, frame);
    stretch[frame] = wanted > span ? Math.min(wanted / span, maxStretch[frame]) : 1;
    const kept = wanted > span ? (span * stretch[frame]) / wanted : 1;
    if (kept !== 1) shift(offset, frame, x * (kept - 1), y * (kept - 1), z * (kept - 1));
    level[frame] = (hypot(x, z) * kept) / stretch[frame];
    height[frame] = (-y * kept) / stretch[frame];
    was[frame] = bendAt(spans.span[frame], spans, frame);
    now[frame] = bendAt(span, spans, frame);
  }
}

/** Adds to `rise` what gives the knee these bends. */
function raiseFoot(
  rise: Float64Array,
  { now, level, height, stretch }: EasedLeg,
  spans: LegSpans,
  bends: Float64Array,
): void {
  for (let frame = 0; frame < bends.length; frame++) {
    if (bends[frame] === now[frame]) continue;
    const squared = spanAt(bends[frame], spans, frame) ** 2 - level[frame] ** 2;
    rise[frame] += (height[frame] - Math.sqrt(Math.max(squared, 0))) * stretch[frame];
  }
}

function shift(path: Path, frame: number, x: number, y: number, z: number): void {
  path[0][frame] += x;
  path[1][frame] += y;
  path[2][frame] += z;
}

/** Soft IK: past its easy reach, a leg uses at most half of the length that it has left. */
function softened(wanted: number, spans: LegSpans, frame: number): number {
  const reach = easyReach(spans, frame);
  return soften(wanted, reach, (spans.thigh[frame] + spans.shin[frame] - reach) / 2);
}

/** In radians from straight. */
function bendAt(span: number, { thigh, shin }: LegSpans, frame: number): number {
  const a = thigh[frame];
  const b = shin[frame];
  return a * b > 0 ? Math.acos(clamp((span * span - a * a - b * b) / (2 * a * b), -1, 1)) : 0;
}

function spanAt(bend: number, { thigh, shin }: LegSpans, frame: number): number {
  return Math.sqrt(thigh[frame] ** 2 + shin[frame] ** 2 + 2 * thigh[frame] * shin[frame] * Math.cos(bend));
}

function accelerationAt(bends: Float64Array, frame: number): number {
  return bends[frame - 1] - 2 * bends[frame] + bends[frame + 1];
}

function allowAccelerations(bends: Float64Array, factor: number, radians: number): Float64Array {
  const allowed = new Float64Array(bends.length);
  for (let frame = 1; frame < bends.length - 1; frame++)
    allowed[frame] = factor * Math.abs(accelerationAt(bends, frame)) + radians;
  return allowed;
}

function limitAccelerations(timeline: Timeline, bends: Float64Array, isTouchUp: boolean): Float64Array {
  const { paths, period } = timeline;
  const { factor, radians } = isTouchUp ? { factor: 1, radians: 0 } : ACCELERATION;
  const allowed = allowAccelerations(bends, factor, radians);
  if (!period) return nearbyMax(paths.times, allowed, ACCELERATION.seconds);
  // A spike at a loop's seam may stay, but must not raise the limit on the frames around it.
  const atSeam = Math.max(allowed[period], allowed[2 * period]);
  allowed[period] = 0;
  const limits = nearbyMax(paths.times, repeatCycle(allowed, timeline), ACCELERATION.seconds);
  for (const frame of [period, 2 * period]) limits[frame] = Math.max(limits[frame], atSeam);
  return limits;
}

/** Relaxation: each acceleration's excess over its limit is spread over its three frames, within their ranges. */
function clampAccelerations(
  bends: Float64Array,
  { first, end }: Run,
  limits: Float64Array,
  keepInRange: (frame: number, bend: number) => number,
): Float64Array {
  const eased = bends.slice();
  let suspects: number[] = [];
  for (let frame = first + 1; frame < end - 1; frame++) suspects.push(frame);
  for (let sweep = 0; sweep < MAX_SWEEPS && suspects.length > 0; sweep++) {
    const next: number[] = [];
    for (const frame of suspects) {
      const acceleration = accelerationAt(eased, frame);
      if (Math.abs(acceleration) <= 1.02 * limits[frame]) continue;
      const excess = acceleration - Math.sign(acceleration) * limits[frame];
      for (let at = frame - 1; at <= frame + 1; at++) {
        eased[at] = keepInRange(at, eased[at] + (at === frame ? excess / 3 : -excess / 6));
      }
      const last = Math.min(frame + 2, end - 2);
      for (let at = Math.max(frame - 2, (next.at(-1) ?? first) + 1); at <= last; at++) next.push(at);
    }
    suspects = next;
  }
  return eased;
}
