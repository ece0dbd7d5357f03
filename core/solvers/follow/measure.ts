import { agree, largestGap, largestValue, NO_GAP, PathLength } from '../../animation/gaps.js';
import { composeMotion, STRIDE, bakeTracks, relativeMotion, type Motion } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import { toRadians } from '../../math/scalar.js';
import type { Link } from './links.js';
import { solveLocal } from './solve.js';

/** Just inside the 0.01 cm and 0.01° that a bake promises. */
const EXACT = { cm: 0.008, degrees: 0.008 };

/** How a bone keeps up with its driver over a playback. */
export interface Tracking {
  readonly gapCm: number;
  readonly gapDegrees: number;
  /** As a share of the scale. */
  readonly gapScale: number;
  readonly travelCm: number;
  readonly driverTravelCm: number;
  /** A bake would not move it. Under a collapsed parent that can be so although a gap remains. */
  readonly isOnTarget: boolean;
  /** It does not move in its parent's space. */
  readonly isStill: boolean;
}

/** Measures the links in one pass, so that a long take evaluates the bones that they share only once. */
export function measureLinks(
  playback: Playback,
  links: readonly Link[],
  precision: Take['keyPrecision'],
): Tracking[] {
  const { cmPerUnit } = playback.rig.space;
  const start = playback.window(0, 1);
  const totals = links.map((link) => ({
    link,
    own: new PathLength(),
    driver: new PathLength(),
    gap: NO_GAP,
    isOnTarget: true,
    isStill: true,
    firstLocal: start.local(link.bone),
  }));
  for (const [window] of playback.windows()) {
    for (const total of totals) {
      const { link } = total;
      const cmPerLocalUnit = cmPerUnitUnder(window, window.rig.skeleton[link.bone].parent);
      const within = (other: Motion, { cm, degrees }: typeof EXACT): boolean =>
        agree(window.local(link.bone), other, cm / cmPerLocalUnit, degrees);
      total.isStill &&= within(total.firstLocal, precision ?? EXACT);
      total.isOnTarget &&= within(
        solveLocal(window, link),
        precision ? storedTolerance(window, link, precision) : EXACT,
      );
      total.gap = largestGap(window.component(link.bone), placeTarget(window, link), total.gap);
      total.own.follow(window.component(link.bone));
      total.driver.follow(window.component(link.driver));
    }
  }
  return totals.map(({ link, own, driver, gap, isOnTarget, isStill }) => ({
    gapCm: gap.distance * cmPerUnit,
    gapDegrees: link.rule.follow === 'position' ? 0 : gap.degrees,
    gapScale: link.rule.follow === 'position' ? 0 : gap.scale,
    travelCm: own.distance * cmPerUnit,
    driverTravelCm: driver.distance * cmPerUnit,
    isOnTarget,
    isStill,
  }));
}

export function isOnTarget(playback: Playback, link: Link, precision: Take['keyPrecision']): boolean {
  return measureLinks(playback, [link], precision)[0].isOnTarget;
}

/**
 * For each link, the largest gap halfway between two keys, in centimetres. The bone goes straight from key to key
 * while its driver swings on an arc, and the two are furthest apart about there.
 */
export function measureGapsBetweenKeys(playback: Playback, links: readonly Link[]): number[] {
  const { rig, times } = playback;
  const gaps = links.map(() => NO_GAP);
  if (times.length < 2) return links.map(() => 0);
  const halfway = new Float64Array(times.length - 1).map((_, key) => (times[key] + times[key + 1]) / 2);
  for (const [window] of playback.at(halfway).windows()) {
    links.forEach((link, index) => {
      gaps[index] = largestGap(window.component(link.bone), placeTarget(window, link), gaps[index]);
    });
  }
  return gaps.map(({ distance }) => distance * rig.space.cmPerUnit);
}

/** How far the bone moves during the clip as its driver sees it, in centimetres. 0 is a rigid offset. */
export function measureOffsetChange(playback: Playback, link: Link): number {
  let [first, gap]: [Motion | undefined, typeof NO_GAP] = [undefined, NO_GAP];
  let cmPerUnit = 0;
  for (const [window] of playback.windows()) {
    const driver = window.component(link.driver);
    const offset = relativeMotion(driver, window.component(link.bone));
    gap = largestGap(offset, (first ??= offset.subarray(0, STRIDE)), gap);
    cmPerUnit = Math.max(cmPerUnit, playback.rig.space.cmPerUnit * largestValue(driver, 'scale'));
  }
  return gap.distance * cmPerUnit;
}

/** How unsteady the bone is as its driver sees it: all that it moves from frame to frame, in centimetres plus degrees. */
export function measureOffsetTravel(playback: Playback, link: Link): number {
  let travel = 0;
  for (const [window] of playback.windows()) {
    const driver = window.component(link.driver);
    const offset = relativeMotion(driver, window.component(link.bone));
    const cmPerUnit = playback.rig.space.cmPerUnit * largestValue(driver, 'scale');
    for (let at = STRIDE; at < offset.length; at += STRIDE) {
      const { distance, degrees } = largestGap(
        offset.subarray(at, at + STRIDE),
        offset.subarray(at - STRIDE, at),
      );
      travel += distance * cmPerUnit + degrees;
    }
  }
  return travel;
}

/** Whether the driver differs in component space between two playbacks of the same times. */
export function hasDriverMoved(before: Playback, after: Playback, link: Link): boolean {
  return differs(before, after, (window) => window.component(link.driver), -1);
}

/** Whether the bone needs other keys to stay as it was to its driver: the driver moved, or its own parent did. */
export function hasTargetMoved(before: Playback, after: Playback, link: Link): boolean {
  return differs(before, after, (window) => solveLocal(window, link), before.rig.skeleton[link.bone].parent);
}

/** Compares a motion that is relative to the bone `space`. */
function differs(
  before: Playback,
  after: Playback,
  read: (window: Playback) => Motion,
  space: number,
): boolean {
  for (const [window, firstFrame] of after.windows()) {
    const was = read(before.window(firstFrame, window.times.length));
    if (!agree(was, read(window), EXACT.cm / cmPerUnitUnder(window, space), EXACT.degrees)) return true;
  }
  return false;
}

function cmPerUnitUnder(playback: Playback, parent: number): number {
  return playback.rig.space.cmPerUnit * (largestValue(playback.component(parent), 'scale') || 1);
}

/** Where the bone should be, in component space. */
function placeTarget(playback: Playback, link: Link): Motion {
  if (!link.rule.keepOffset) return playback.component(link.driver);
  const { parent } = playback.rig.skeleton[link.bone];
  const local = solveLocal(playback, link);
  return playback.shearsChildren(parent)
    ? playback.with(bakeTracks(link.bone, playback.times, local)).component(link.bone)
    : composeMotion(playback.component(parent), local);
}

/**
 * The tolerance in a host that compresses its keys. A tenth of a degree lost on `ik_hand_gun` moves `ik_hand_l` by
 * millimetres, so each upstream bone's measured error is added, times its distance from this bone.
 */
function storedTolerance(playback: Playback, link: Link, precision: typeof EXACT): typeof EXACT {
  const { cmPerUnit } = playback.rig.space;
  let { cm, degrees } = precision;
  for (const above of link.upstream) {
    const lost = largestGap(playback.component(above.bone), placeTarget(playback, above));
    const lever = largestGap(playback.component(above.bone), playback.component(link.bone)).distance;
    const lostDegrees = Math.min(lost.degrees, precision.degrees);
    cm += Math.min(lost.distance * cmPerUnit, precision.cm) + lever * cmPerUnit * toRadians(lostDegrees);
    degrees += lostDegrees;
  }
  return { cm, degrees };
}
