import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import type { FollowReport, SyncIkReport } from '../../../schemas/generated/sync-ik-report.js';
import type { SyncIkOptions } from '../../../schemas/generated/sync-ik-request.js';
import { Analysis } from '../../analysis/analysis.js';
import { splitName, type Skeleton } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { replacing, type ReplaceTracks, type Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { describeConstraints } from './constraints.js';
import { follow } from './follow.js';
import { animatedCharacters, bonesInvolved, linkPairs, type Link } from './links.js';
import { HAND_RULES, MANNEQUIN_RULES } from './mannequin.js';
import { matchRules, type Pair } from './matching.js';

/**
 * Bakes each IK bone onto its driver: the mannequin's five, or the bones that `options.rules` names.
 * A clip that is already in sync gives no edits.
 */
export function syncIk(
  take: Take,
  options: SyncIkOptions = {},
  analysis = new Analysis(take),
): Transaction<SyncIkReport, ReplaceTracks> {
  const links = syncIkLinks(take.skeleton, options);
  const results = animatedCharacters(take, links).map(({ name, links }) => {
    const result = follow(analysis, links, options.onlyParked ?? false);
    return name ? { ...result, bones: result.bones.map((bone) => ({ ...bone, character: name })) } : result;
  });
  const bones = results.flatMap((result) => result.bones);
  const keys = results.reduce((most, result) => Math.max(most, result.keys), 0);
  return {
    label: 'Sync IK Bones',
    fingerprint: take.fingerprint,
    report: {
      clip: take.clip.name,
      status: decideStatus(bones),
      keys,
      bones,
      notes: [...writeNotes(bones, links, options), ...describeConstraints(take.skeleton, links)],
    },
    edits: replacing(results.flatMap((result) => result.tracks)),
  };
}

/** The bones that a host must export, and those of them that may be replaced. */
export function syncIkBones(
  skeleton: Skeleton,
  options: SyncIkOptions = {},
): { reads: number[]; writes: number[] } {
  const links = syncIkLinks(skeleton, options);
  return { reads: bonesInvolved(skeleton, links), writes: links.map((link) => link.bone) };
}

/** The constraints that the options put on this skeleton, in solving order. */
export function syncIkLinks(skeleton: Skeleton, options: SyncIkOptions = {}): Link[] {
  const pairs = matchRules(skeleton, activeRules(options));
  const matched = pairs.filter((pair): pair is Required<Pair> => pair.driver !== undefined);
  if (matched.length === pairs.length) return linkPairs(skeleton, matched);

  const orphans = pairs.filter((pair) => pair.driver === undefined);
  const missing = orphans.map(({ bone, rule }) => `${skeleton[bone].name} needs ${rule.driver}`).join(', ');
  throw new TakeForgeError(
    'ik-naming',
    options.rules
      ? `the rig lacks drivers that the rules name: ${missing}. Correct the names in the rules.`
      : `the rig is not following the mannequin's naming: ${missing}. Rename the bones, or name the drivers in follow rules.`,
  );
}

function activeRules({ rules, includeHands = true }: SyncIkOptions): readonly FollowRule[] {
  const isHand = (rule: FollowRule): boolean =>
    HAND_RULES.some(({ bone }) => bone === splitName(rule.bone).base);
  return (rules ?? MANNEQUIN_RULES).filter((rule) => includeHands || !isHand(rule));
}

function decideStatus(bones: readonly FollowReport[]): SyncIkReport['status'] {
  if (bones.length === 0) return 'no-ik-bones';
  if (bones.some(({ action }) => action === 'baked')) return 'repaired';
  return bones.some(({ action }) => action === 'kept') ? 'kept' : 'in-sync';
}

function writeNotes(
  bones: readonly FollowReport[],
  links: readonly Link[],
  options: SyncIkOptions,
): string[] {
  const note = (names: readonly string[], sentence: (list: string) => string): string[] =>
    names.length > 0 ? [sentence([...new Set(names)].join(', '))] : [];
  const named = (test: (bone: FollowReport) => boolean): string[] =>
    bones.filter(test).map(({ bone }) => bone);
  const unused = options.rules
    ? activeRules(options).filter((rule) => !links.some((link) => link.rule === rule))
    : [];
  return [
    ...(bones.length === 0 ? ['The rig has no IK bones, so there is nothing to drive.'] : []),
    ...note(
      unused.map((rule) => rule.bone),
      (list) => `The rules name bones that the rig lacks: ${list}.`,
    ),
    ...note(
      named((bone) => bone.replacedMotion),
      (list) =>
        `A moving track was replaced on ${list}. If its offset was on purpose, sync only parked bones.`,
    ),
    ...note(
      named(({ state, action }) => state === 'drifting' && action !== 'baked'),
      (list) => `Kept the motion of ${list}, which moves but is off its driver.`,
    ),
  ];
}
