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
import {
  findEpisodes,
  inCm,
  inDegrees,
  mergeEpisodes,
  measureFrames,
  spoken,
  type Episode,
  type Fault,
} from './fault.js';
import type { ClipContext, RigContext } from './context.js';

/** In body sizes. A parked hand's IK bone is much further off than this. */
const NEAR_HAND = 0.12;
/** A shorter clip is a pose, such as one of an aim offset. */
const POSE_SECONDS = 0.5;

/** An IK bone that is off its driver. */
interface Stray extends Episode {
  readonly link: Link;
  readonly measured: Measured;
  /** `up to 4.0 cm from foot_l` */
  readonly howFar: string;
}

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
  const strays = links
    .filter((link) => !isInSync(link) && !isOffsetGun(link))
    .flatMap((link) => measureStray(context, playback, link) ?? []);
  const still = strays.filter(({ link }) => states.get(link)!.state === 'parked');
  const keyedAs = findKeyedHands(context, playback, still);
  return strays.map((stray): Fault => {
    const { link, seconds, measured, howFar } = stray;
    const found = { bone: link.bone, seconds, measured };
    if (!still.includes(stray))
      return {
        ...found,
        code: 'ik-drift',
        says: `drifts ${howFar}.`,
        isMinor: isSmall(context, playback, stray),
      };
    return keyedAs
      ? { ...found, code: 'ik-drift', says: `holds still ${howFar}.`, isMinor: keyedAs === 'near' }
      : { ...found, code: 'ik-parked', says: `is parked, ${howFar}.` };
  });
}

/**
 * A retarget parks the feet too. Where only the hands' IK bones hold still, they were keyed so if they are near their
 * hands, as in an aiming pose, or if the clip is a pose that has moved them.
 */
function findKeyedHands(
  { skeleton, sizeCm }: ClipContext,
  playback: Playback,
  still: readonly Stray[],
): 'near' | 'posed' | undefined {
  if (!still.every(({ link }) => /hand/.test(splitName(skeleton[link.bone].name).base))) return undefined;
  if (still.every(({ measured }) => measured.unit === 'cm' && measured.value < NEAR_HAND * sizeCm))
    return 'near';
  const isPose = playback.times[playback.times.length - 1] - playback.times[0] < POSE_SECONDS;
  return isPose && still.some(({ link }) => !startsAtRest(playback, link.bone)) ? 'posed' : undefined;
}

/** When the bone is off its driver, and how far: in distance, else in angle, else in scale. */
function measureStray(context: ClipContext, playback: Playback, link: Link): Stray | undefined {
  const figures: [limit: number, read: (gap: Gap) => number, inUnit: (value: number) => Measured][] = [
    [driftLimitCm(context), (gap) => gap.distance * context.space.cmPerUnit, inCm],
    [driftLimitDegrees(context), (gap) => gap.degrees, inDegrees],
    [DRIFT_LIMITS.scale, (gap) => gap.scale, (value) => ({ value: round(value, 3), unit: 'ratio' })],
  ];
  for (const [least, read, inUnit] of figures) {
    const episode = mergeEpisodes(findEpisodes(playback.times, measureGaps(playback, link, read), least));
    if (!episode) continue;
    const measured = inUnit(episode.peak);
    const amount = measured.unit === 'ratio' ? `${round(100 * episode.peak, 0)}% in scale` : spoken(measured);
    return {
      ...episode,
      link,
      measured,
      howFar: `up to ${amount} from ${context.skeleton[link.driver].name}`,
    };
  }
  return undefined;
}

/** A drift is too small to see only if it is so in both distance and angle. One in scale never is. */
function isSmall(
  { limits, sizeCm }: ClipContext,
  playback: Playback,
  { link, measured, peak }: Stray,
): boolean {
  if (measured.unit !== 'cm') return measured.unit === 'degrees' && peak < limits.ikDriftDegrees;
  return (
    peak < limits.ikDrift * sizeCm &&
    !measureGaps(playback, link, (gap) => gap.degrees).some((degrees) => degrees > limits.ikDriftDegrees)
  );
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
