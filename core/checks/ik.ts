import { largestGap, type Gap } from '../animation/gaps.js';
import { composeMotion, STRIDE } from '../animation/motion.js';
import { Playback } from '../animation/playback.js';
import { isWithin, splitName } from '../animation/skeleton.js';
import { TakeForgeError } from '../errors.js';
import { splitCharacters, linkPairs, linkTimes, type Link } from '../solvers/follow/links.js';
import { MANNEQUIN_RULES } from '../solvers/follow/mannequin.js';
import { matchRules, type Pair } from '../solvers/follow/matching.js';
import { measureLink } from '../solvers/follow/measure.js';
import { solveLocal } from '../solvers/follow/solve.js';
import { findEpisodes, inCm, inDegrees, joined, measureFrames, spoken, type Fault } from './fault.js';
import type { ClipContext, RigContext } from './context.js';

/** How far an IK bone may be from its driver. Authored clips that went through Blender are 0.3 cm off. */
const GAP = { legs: 0.01, degrees: 3 };

export function findNamingFaults(subject: RigContext): Fault[] {
  const { pairs, ambiguity } = pairsOf(subject);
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

export function findIkFaults(subject: ClipContext): Fault[] {
  const { skeleton, take } = subject;
  const matched = pairsOf(subject).pairs.filter((pair): pair is Required<Pair> => pair.driver !== undefined);
  const characters = splitCharacters(skeleton, linkPairs(skeleton, matched));
  return characters
    .filter(
      ({ top }) =>
        characters.length === 1 || take.clip.tracks.some(({ bone }) => isWithin(skeleton, bone, top)),
    )
    .flatMap(({ links }) => faultsOfCharacter(subject, links));
}

function pairsOf({ skeleton, rules = MANNEQUIN_RULES }: RigContext): { pairs: Pair[]; ambiguity?: string } {
  try {
    return { pairs: matchRules(skeleton, rules) };
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    return { pairs: [], ambiguity: error.message };
  }
}

function faultsOfCharacter(subject: ClipContext, links: readonly Link[]): Fault[] {
  const { skeleton, take } = subject;
  // Between keys even a perfect bake cuts the corners of an arc.
  const playback = Playback.of(take, linkTimes(take, links));
  const faults = new Map<Link, Fault | undefined>();
  for (const link of links) {
    const carrier = link.upstream.find(({ bone }) => bone === skeleton[link.bone].parent);
    // A still bone is not parked if the IK bone above it does its moving for it.
    const isCarried =
      carrier !== undefined &&
      faults.get(carrier)?.code !== 'ik-parked' &&
      (carrier.driver === link.driver || faults.get(carrier) !== undefined);
    faults.set(link, faultOf(subject, playback, link, isCarried));
  }
  const isOffsetGun = (link: Link): boolean => {
    const hands = links.filter(({ upstream }) => upstream.includes(link));
    const isGun = splitName(link.rule.bone).base === 'ik_hand_gun';
    return isGun && hands.length > 0 && hands.every((hand) => !faults.get(hand));
  };
  return links.flatMap((link) => (isOffsetGun(link) ? [] : (faults.get(link) ?? [])));
}

function faultOf(
  { skeleton, space, take, sizeCm }: ClipContext,
  playback: Playback,
  link: Link,
  isCarried: boolean,
): Fault | undefined {
  const { cm = 0, degrees = 0 } = take.keyPrecision ?? {};
  const limits = { cm: GAP.legs * sizeCm + cm, degrees: GAP.degrees + degrees };
  const past = (limit: number, figure: (gap: Gap) => number): ReturnType<typeof joined> =>
    joined(findEpisodes(playback.times, gapsOf(playback, link, figure), limit));
  const apart = past(limits.cm, (gap) => gap.distance * space.cmPerUnit);
  const episode = apart ?? past(limits.degrees, (gap) => gap.degrees);
  if (!episode) return undefined;
  const { isOnTarget, isStill } = measureLink(playback, link, take.keyPrecision);
  if (isOnTarget) return undefined;

  const measured = (apart ? inCm : inDegrees)(episode.peak);
  const gap = `up to ${spoken(measured)} from ${skeleton[link.driver].name}`;
  const found = { bone: link.bone, seconds: episode.seconds, measured };
  return isStill && !isCarried
    ? { ...found, code: 'ik-parked', says: `is parked, ${gap}.` }
    : { ...found, code: 'ik-drift', says: `drifts ${gap}.` };
}

function gapsOf(playback: Playback, link: Link, figure: (gap: Gap) => number): Float64Array {
  return measureFrames(playback, (stretch) => {
    const parent = stretch.component(stretch.rig.skeleton[link.bone].parent);
    const [is, should] = [stretch.local(link.bone), solveLocal(stretch, link)].map((local) =>
      composeMotion(parent, local),
    );
    return (frame) => {
      const [from, to] = [frame * STRIDE, (frame + 1) * STRIDE];
      return figure(largestGap(is.subarray(from, to), should.subarray(from, to)));
    };
  });
}
