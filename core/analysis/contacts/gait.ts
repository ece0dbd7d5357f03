import type { Contact } from '../../animation/take.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { hypot, mean } from '../../math/scalar.js';
import { changeOn, findRuns, type Run } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Thresholds } from '../thresholds.js';
import { detectPlanted, eitherPart, PARTS, type Planted } from './detect.js';
import {
  staysInPlace,
  steadyDrift,
  findSupport,
  travelDrift,
  treadmillVelocity,
  type Drift,
} from './drift.js';
import { pointAt, type LegPaths, type Paths } from './paths.js';
import { repeatCycle, type Timeline } from './timeline.js';

/** How a clip's feet meet the ground, step by step along its timeline. */
export interface Gait extends Timeline {
  /** The clip's own frames. */
  readonly clip: Paths;
  /** The floor's height, in the space of the paths. */
  readonly floor: number;
  readonly planted: Readonly<Record<Side, Planted>>;
  /** Whether the contacts were given, and not found. */
  readonly isKnown: boolean;
  /** The pose repeats, but a foot travels without ever lifting. That is a slide, and the clip is not taken to loop. */
  readonly isDrifting: boolean;
  /** Along the axes of the paths, in leg lengths a second. Zero unless the clip walks in place. */
  readonly groundVelocity: Vec3;
}

type Feet = Gait['planted'];

interface GaitHints {
  /** The floor's height, in the space of the paths. */
  readonly floor: number;
  /** Contacts to trust, in place of finding them. */
  readonly knownContacts?: readonly Contact[];
  readonly isStatedLoop: boolean;
  readonly thresholds: Thresholds;
}

/** In leg lengths a cycle. A foot that travels further without ever lifting is sliding. */
const DRIFT_DISTANCE = 0.03;
/** On moving ground, at least this share of the planted feet's movement is along the ground's own. */
const ALONG_GROUND_SHARE = 0.9;
/** A game moves a character straight ahead or sideways, so a direction within about 1° of those is taken for them. */
const NEARLY_STRAIGHT = 0.02;
/**
 * The share of its frames on which an in-place gait must have a foot down. A run has flight, so the share falls with
 * the speed in leg lengths a second. Legs that tread water sweep back like a walk's, but on too few frames.
 */
const LEAST_SUPPORT = { atRest: 0.9, perSpeed: 0.3, most: 0.7 };

export function analyseGait(clip: Paths, timeline: Timeline, hints: GaitHints): Gait {
  const { floor, knownContacts, isStatedLoop, thresholds } = hints;
  const along = (line: Timeline, isDrifting: boolean): Gait => {
    const planted = knownContacts ? flagContacts(knownContacts, line) : detectContacts(line, hints);
    const groundVelocity = measureGroundVelocity(line.paths, planted, thresholds);
    return {
      ...line,
      clip,
      floor,
      planted,
      isKnown: knownContacts !== undefined,
      isDrifting,
      groundVelocity,
    };
  };
  const gait = along(timeline, false);
  return !isStatedLoop && driftsAway(gait) ? along({ paths: clip, start: 0 }, true) : gait;
}

function driftsAway({ period, paths, planted }: Gait): boolean {
  const travel = ({ ball }: LegPaths): number => vec3.distance(pointAt(ball, 0), pointAt(ball, period ?? 0));
  return SIDES.some((side) => travel(paths[side]) > DRIFT_DISTANCE && !eitherPart(planted[side]).includes(0));
}

/** The gait's contacts within the clip, in order of time. One that spans a loop's seam is listed at both ends. */
export function listContacts(gait: Gait): Contact[] {
  const { clip, start, planted } = gait;
  const { first, end } = ownSteps(gait);
  const contacts = SIDES.flatMap((side) =>
    PARTS.flatMap((part) =>
      findRuns(planted[side][part].subarray(first, end)).map((run) => ({
        side,
        part,
        start: clip.times[first + run.first - start],
        end: clip.times[first + run.end - start],
      })),
    ),
  );
  return contacts.sort((a, b) => a.start - b.start);
}

function forBothFeet(plantedOn: (side: Side) => Planted): Feet {
  return { left: plantedOn('left'), right: plantedOn('right') };
}

/** A clip that may be walking in place is taken to be if that explains more of its steps. */
function detectContacts(timeline: Timeline, { floor, thresholds }: GaitHints): Feet {
  const { paths } = timeline;
  const plantedWith = (drift: Drift): Feet =>
    forBothFeet((side) => {
      const { heel, ball } = detectPlanted(paths, side, { drift, floor, thresholds });
      return { heel: repeatCycle(heel, timeline), ball: repeatCycle(ball, timeline) };
    });
  const support = findSupport(timeline);
  const onStillGround = plantedWith(travelDrift(paths, support));
  const velocity = treadmillVelocity(paths, support, thresholds.inPlaceSpeed);
  if (!velocity) return onStillGround;
  const inPlace = plantedWith(steadyDrift(paths, velocity));
  const speed = vec3.length(measureGroundVelocity(paths, inPlace, thresholds));
  const leastSupport = Math.min(LEAST_SUPPORT.atRest - LEAST_SUPPORT.perSpeed * speed, LEAST_SUPPORT.most);
  const walks = speed > 0 && supportedShare(inPlace) > leastSupport;
  return walks && plantedSteps(inPlace) >= plantedSteps(onStillGround) ? inPlace : onStillGround;
}

/** The share of the steps on which some foot is planted. */
function supportedShare({ left, right }: Feet): number {
  const supported = eitherPart({ heel: eitherPart(left), ball: eitherPart(right) });
  return mean(supported);
}

function plantedSteps(feet: Feet): number {
  return SIDES.flatMap((side) => findRuns(eitherPart(feet[side]))).reduce(
    (sum, run) => sum + run.end - run.first,
    0,
  );
}

/** Both feet come down, and both are lifted. */
export function takesSteps(feet: Feet): boolean {
  return SIDES.map((side) => eitherPart(feet[side])).every((flags) => flags.includes(1) && flags.includes(0));
}

function flagContacts(contacts: readonly Contact[], timeline: Timeline): Feet {
  const {
    paths: { times },
    start,
    period,
  } = timeline;
  return forBothFeet((side) => {
    const [heel, ball] = PARTS.map((part) => {
      const spans = contacts
        .filter((c) => c.side === side && c.part === part)
        .sort((a, b) => a.start - b.start);
      const flags = new Uint8Array(times.length - 1);
      const [first, end] = period ? [start, start + period] : [0, flags.length];
      flagSpans(flags, { first, end }, times, spans);
      if (!period) return flags;
      // Where a loop's last frame was left out, its closing step lies past the clip's end, and so past any contact.
      flags[end - 1] |= flags[end - 2] & flags[first];
      return repeatCycle(flags, timeline);
    });
    return { heel, ball };
  });
}

/** Flags the steps whose middles lie in one of the spans, which are in order of time. */
function flagSpans(
  flags: Uint8Array,
  { first, end }: Run,
  times: Float64Array,
  spans: readonly Contact[],
): void {
  for (let step = first, next = 0; step < end; step++) {
    const middle = (times[step] + times[step + 1]) / 2;
    while (next < spans.length && spans[next].end < middle) next++;
    if (next < spans.length && spans[next].start <= middle) flags[step] = 1;
  }
}

/** Zero, unless the body steps on the spot and its planted feet agree on one velocity. */
function measureGroundVelocity(paths: Paths, feet: Feet, { inPlaceSpeed }: Thresholds): Vec3 {
  if (!takesSteps(feet)) return vec3.ZERO;
  const moved = { left: 0, forward: 0, distance: 0, seconds: 0 };
  for (const side of SIDES) addPlantedMoves(moved, paths.times, paths[side], feet[side]);
  const { left, forward, distance, seconds } = moved;
  // The mean is the velocity that leaves the least to correct.
  const mean: Vec3 = [left / seconds, 0, forward / seconds];
  const isSteady = vec3.length(mean) > Math.max(inPlaceSpeed, (ALONG_GROUND_SHARE * distance) / seconds);
  if (!isSteady || !staysInPlace(paths, mean)) return vec3.ZERO;
  const straighten = (along: number): number =>
    Math.abs(along) < NEARLY_STRAIGHT * vec3.length(mean) ? 0 : along;
  return [straighten(mean[0]), 0, straighten(mean[2])];
}

function addPlantedMoves(
  moved: Record<'left' | 'forward' | 'distance' | 'seconds', number>,
  times: Float64Array,
  leg: LegPaths,
  { heel, ball }: Planted,
): void {
  for (let step = 0; step < ball.length; step++) {
    if (!ball[step] && !heel[step]) continue;
    const path = ball[step] ? leg.ball : leg.heel;
    const left = changeOn(path[0], step);
    const forward = changeOn(path[2], step);
    moved.left += left;
    moved.forward += forward;
    moved.distance += hypot(left, forward);
    moved.seconds += changeOn(times, step);
  }
}

/** The steps of a gait's timeline that are the clip's own, and not a repeat of its loop. */
export function ownSteps({ start, clip }: Gait): Run {
  return { first: Math.max(start, 0), end: start + clip.times.length - 1 };
}

/** The clip's own frames on which a foot is planted. */
export function listPlantedFrames(gait: Gait): number[] {
  const { first, end } = ownSteps(gait);
  const [left, right] = SIDES.map((side) => eitherPart(gait.planted[side]));
  return [...left.keys()]
    .filter((step) => step >= first && step < end && (left[step] || right[step]))
    .map((step) => step - gait.start);
}
