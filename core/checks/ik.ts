import type { Measured } from '../../schemas/generated/check-report.js';
import { largestGap, type Gap } from '../animation/gaps.js';
import { composeMotion, STRIDE } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { splitName } from '../animation/skeleton.js';
import { TakeForgeError } from '../errors.js';
import { round } from '../math/scalar.js';
import { describeConstraints } from '../solvers/follow/constraints.js';
import { animatedCharacters, linkPairs, linkTimes, type Link } from '../solvers/follow/links.js';
import { MANNEQUIN_RULES } from '../solvers/follow/mannequin.js';
import { matchRules, type Pair } from '../solvers/follow/matching.js';
import { solveLocal } from '../solvers/follow/solve.js';
import {
  classifyLinks,
  DRIFT_LIMITS,
  driftLimitCm,
  driftLimitDegrees,
  startsAtRest,
} from '../solvers/follow/state.js';
import { findEpisodes, inCm, inDegrees, joined, measureFrames, spoken, type Fault } from './fault.js';
import type { ClipContext, RigContext } from './context.js';

/** In body sizes. A parked hand's IK bone is much further off than this. */
const NEAR_HAND = 0.12;
/** A shorter clip is a pose, such as one of an aim offset. */
const POSE_SECONDS = 0.5;

export function findNamingFaults(context: RigContext): Fault[] {
  const { pairs, ambiguity } = matchPairs(context);
  if (ambiguity) return [{ code: 'ik-naming', measured: { value: 1, unit: 'bones' }, says: ambiguity }];
  return pairs
    .filter(({ driver }) => driver === undefined)
    .map(({ bone, rule }) => ({
      code: 'ik-naming',
      bone,
      measured: { value: 1, unit: 'bones' },
      says: `has no ${rule.driver} to follow. Rename the bone that should drive it, or name that bone in follow rules.`,
    }));
}

export function findIkFaults(context: ClipContext): Fault[] {
  return animatedCharacters(context.take, findLinks(context)).flatMap(({ links }) =>
    checkCharacter(context, links),
  );
}

/** What the IK checks cannot vouch for: bones that a constraint moves at run time. */
export function noteIkConstraints(context: RigContext): string[] {
  const { skeleton } = context;
  return skeleton.some(({ isConstrained }) => isConstrained)
    ? describeConstraints(skeleton, findLinks(context))
    : [];
}

function findLinks(context: RigContext): Link[] {
  const matched = matchPairs(context).pairs.filter(
    (pair): pair is Required<Pair> => pair.driver !== undefined,
  );
  return linkPairs(context.skeleton, matched);
}

function matchPairs({ skeleton, rules = MANNEQUIN_RULES }: RigContext): {
  pairs: Pair[];
  ambiguity?: string;
} {
  try {
    return { pairs: matchRules(skeleton, rules) };
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    return { pairs: [], ambiguity: error.message };
  }
}

function checkCharacter(context: ClipContext, links: readonly Link[]): Fault[] {
  // On the keys, because between them even a perfect bake cuts the corners of an arc.
  const playback = context.analysis.play(linkTimes(context.take, links));
  const states = classifyLinks(playback, links, context);
  const isInSync = (link: Link): boolean => states.get(link)!.state === 'in-sync';
  // Epic's own clips move the gun away from the hand, and keep both hands in sync below it.
  const isOffsetGun = (link: Link): boolean => {
    const hands = links.filter(({ upstream }) => upstream.includes(link));
    return splitName(link.rule.bone).base === 'ik_hand_gun' && hands.length > 0 && hands.every(isInSync);
  };
  const faults = links
    .filter((link) => !isInSync(link) && !isOffsetGun(link))
    .flatMap((link) => locateFault(context, playback, link, states.get(link)!.state === 'parked'));
  return softenKeyedHands(context, playback, faults);
}

/**
 * A retarget parks the feet too. Where only the hands' IK bones hold still, they were keyed so if they are near their
 * hands, as in an aiming pose, or if the clip is a pose that has moved them.
 */
function softenKeyedHands({ skeleton, sizeCm }: ClipContext, playback: Playback, faults: Fault[]): Fault[] {
  const parked = faults.filter(({ code }) => code === 'ik-parked');
  if (!parked.every(({ bone }) => /hand/.test(splitName(skeleton[bone!].name).base))) return faults;
  const areNear = parked.every(
    ({ measured }) => measured.unit === 'cm' && measured.value < NEAR_HAND * sizeCm,
  );
  const isPose = playback.times[playback.times.length - 1] - playback.times[0] < POSE_SECONDS;
  if (!areNear && !(isPose && parked.some(({ bone }) => !startsAtRest(playback, bone!)))) return faults;
  return faults.map((fault) =>
    parked.includes(fault)
      ? {
          ...fault,
          code: 'ik-drift',
          says: fault.says.replace('is parked,', 'holds still'),
          isMinor: areNear,
        }
      : fault,
  );
}

/** When the bone is off its driver, and how far: in distance, else in angle, else in scale. */
function locateFault(context: ClipContext, playback: Playback, link: Link, isParked: boolean): Fault[] {
  const figures: [limit: number, read: (gap: Gap) => number, inUnit: (value: number) => Measured][] = [
    [driftLimitCm(context), (gap) => gap.distance * context.space.cmPerUnit, inCm],
    [driftLimitDegrees(context), (gap) => gap.degrees, inDegrees],
    [DRIFT_LIMITS.scale, (gap) => gap.scale, (value) => ({ value: round(value, 3), unit: 'ratio' })],
  ];
  for (const [least, read, inUnit] of figures) {
    const episode = joined(findEpisodes(playback.times, measureGaps(playback, link, read), least));
    if (!episode) continue;
    const measured = inUnit(episode.peak);
    const amount = measured.unit === 'ratio' ? `${round(100 * episode.peak, 0)}% in scale` : spoken(measured);
    const gap = `up to ${amount} from ${context.skeleton[link.driver].name}`;
    const { ikDrift, ikDriftDegrees } = context.limits;
    const limit = { cm: ikDrift * context.sizeCm, degrees: ikDriftDegrees }[measured.unit as string] ?? 0;
    const isSmall =
      episode.peak < limit &&
      !(
        measured.unit === 'cm' &&
        measureGaps(playback, link, (gap) => gap.degrees).some((gap) => gap > ikDriftDegrees)
      );
    const found = { bone: link.bone, seconds: episode.seconds, measured };
    return [
      isParked
        ? { ...found, code: 'ik-parked', says: `is parked, ${gap}.` }
        : { ...found, code: 'ik-drift', says: `drifts ${gap}.`, isMinor: isSmall },
    ];
  }
  return [];
}

function measureGaps(playback: Playback, link: Link, figure: (gap: Gap) => number): Float64Array {
  return measureFrames(playback, (window) => {
    const parent = window.component(window.rig.skeleton[link.bone].parent);
    const [is, should] = [window.local(link.bone), solveLocal(window, link)].map((local) =>
      composeMotion(parent, local),
    );
    return (frame) => {
      const [from, to] = [frame * STRIDE, (frame + 1) * STRIDE];
      return figure(largestGap(is.subarray(from, to), should.subarray(from, to)));
    };
  });
}
