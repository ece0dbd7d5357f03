import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import type { Numbers } from '../../animation/clip.js';
import { commonAncestor, isWithin, lineage, splitName, type Skeleton } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { bakeTimes } from '../../animation/timeline.js';
import { TakeForgeError } from '../../errors.js';
import { MANNEQUIN_RULES } from './mannequin.js';
import type { Pair } from './matching.js';

/** One follow constraint, ready to solve. */
export interface Link {
  readonly rule: FollowRule;
  readonly bone: number;
  readonly driver: number;
  /** The links that move this one's parent or driver, and so are solved before it. */
  readonly upstream: readonly Link[];
}

/** Links that share no bone with the others, in solving order. */
export interface Character {
  /** Empty when it is the only one. */
  readonly name: string;
  readonly top: number;
  readonly links: readonly Link[];
}

type Matched = Required<Pair>;

/** Orders the pairs by their dependencies, and refuses those that no order satisfies. */
export function linkPairs(skeleton: Skeleton, pairs: readonly Matched[]): Link[] {
  for (const pair of pairs) refuseUnsound(skeleton, pair, pairs);
  const links = new Map<Matched, Link>();
  const visit = (pair: Matched, path: readonly Matched[]): Link => {
    if (path.includes(pair)) throw cycleError(skeleton, path.slice(path.indexOf(pair)));
    let link = links.get(pair);
    if (!link) {
      const moves = (other: Matched): boolean =>
        isWithin(skeleton, pair.driver, other.bone) ||
        isWithin(skeleton, skeleton[pair.bone].parent, other.bone);
      link = { ...pair, upstream: pairs.filter(moves).map((other) => visit(other, [...path, pair])) };
      links.set(pair, link);
    }
    return link;
  };
  for (const pair of pairs) visit(pair, []);
  return [...links.values()];
}

/** The links by character. One that the clip does not animate is left out, or its own clips would fight this one. */
export function animatedCharacters(
  { skeleton, clip }: Pick<Take, 'skeleton' | 'clip'>,
  links: readonly Link[],
): Character[] {
  const characters = splitCharacters(skeleton, links);
  if (characters.length < 2) return characters;
  const animated = characters.filter(({ top }) =>
    clip.tracks.some(({ bone }) => isWithin(skeleton, bone, top)),
  );
  return animated.length > 0 ? animated : characters;
}

/** Groups links under the highest bone that joins a follower to its driver. */
function splitCharacters(skeleton: Skeleton, links: readonly Link[]): Character[] {
  const joints = links.map(({ bone, driver }) => commonAncestor(skeleton, bone, driver));
  const tops = [...new Set(joints)]
    .filter((joint, _, all) => !all.some((other) => other !== joint && isWithin(skeleton, joint, other)))
    .sort((a, b) => a - b);
  const formatPath = (top: number): string =>
    lineage(skeleton, top)
      .map((bone) => skeleton[bone].name)
      .filter(Boolean)
      .reverse()
      .join('/');
  const paths = tops.map(formatPath);
  const isUnique = new Set(paths).size === paths.length;
  return tops.map((top, index) => ({
    name: tops.length === 1 ? '' : isUnique ? paths[index] : `${paths[index]} #${index + 1}`,
    top,
    links: links.filter((_, link) => isWithin(skeleton, joints[link], top)),
  }));
}

/** The bones whose tracks decide the result, parents first. */
export function bonesInvolved(skeleton: Skeleton, links: readonly Link[]): number[] {
  const bones = new Set<number>();
  for (const { bone, driver } of links)
    for (const end of [bone, driver]) lineage(skeleton, end).forEach((each) => bones.add(each));
  return [...bones].sort((a, b) => a - b);
}

/** The times at which the links are baked, and so also judged. */
export function linkTimes(
  { skeleton, clip }: Pick<Take, 'skeleton' | 'clip'>,
  links: readonly Link[],
): Numbers {
  const involved = new Set(bonesInvolved(skeleton, links));
  return bakeTimes(
    clip,
    clip.tracks.filter(({ bone }) => involved.has(bone)),
  );
}

function refuseUnsound(skeleton: Skeleton, pair: Matched, pairs: readonly Matched[]): void {
  const [bone, driver] = [skeleton[pair.bone].name, skeleton[pair.driver].name];
  const refuse = (code: string, message: string): never => {
    throw new TakeForgeError(code, message);
  };
  if (pairs.some((other) => other !== pair && other.bone === pair.bone)) {
    refuse(
      'rules-conflict',
      `${bone} has more than one rule. A bone can follow one driver: remove the others.`,
    );
  }
  if (pair.bone === pair.driver)
    refuse('rules-cycle', `${bone} cannot follow itself. Give it another driver.`);
  const reversed = `the rule "${bone} follows ${driver}" is reversed`;
  if (isWithin(skeleton, pair.driver, pair.bone)) {
    refuse(
      'rules-reversed',
      `${reversed}: ${driver} hangs below ${bone} and moves with it. Swap bone and driver.`,
    );
  }
  const isPresetBackwards = MANNEQUIN_RULES.some(
    (rule) => rule.bone === splitName(driver).base && rule.driver === splitName(bone).base,
  );
  // In a chain, an IK bone that is itself driven may rightly drive the limb.
  if (isPresetBackwards && !pairs.some((other) => other.bone === pair.driver)) {
    refuse(
      'rules-reversed',
      `${reversed}: it would overwrite the animation with the IK bone's. Swap bone and driver.`,
    );
  }
}

function cycleError(skeleton: Skeleton, cycle: readonly Matched[]): TakeForgeError {
  const steps = cycle.map(({ bone, driver }) => `${skeleton[bone].name} follows ${skeleton[driver].name}`);
  return new TakeForgeError(
    'rules-cycle',
    `the rules form a cycle: ${steps.join(', ')}. Remove one of them.`,
  );
}
