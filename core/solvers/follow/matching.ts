import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { commonAncestor, findBones, lineage, splitName, type Skeleton } from '../../animation/skeleton.js';
import { TakeForgeError } from '../../errors.js';
import { MANNEQUIN_RULES } from './mannequin.js';

/** A rule, applied to one bone of a skeleton. */
export interface Pair {
  readonly rule: FollowRule;
  readonly bone: number;
  /** Undefined when the bone's own character has no such driver. */
  readonly driver?: number;
}

/**
 * Pairs every bone that a rule names with the driver in the same character. A driver that the bone itself
 * declares goes before the mannequin's, but not before a user's rule.
 */
export function matchRules(skeleton: Skeleton, rules: readonly FollowRule[]): Pair[] {
  return rules.flatMap((rule) => {
    const bones = findBones(skeleton, rule.bone);
    const mayCross = splitName(rule.driver).namespace !== '';
    return bones.map((bone) => {
      const declared = MANNEQUIN_RULES.includes(rule) ? skeleton[bone].declaredDriver : undefined;
      const [drivers = []] = [declared ?? rule.driver, rule.driver]
        .map((name) => findBones(skeleton, name))
        .filter(({ length }) => length > 0);
      const isOwn = (driver: number): boolean =>
        !areStrangers(skeleton, bone, driver) && closest(skeleton, driver, bones).includes(bone);
      const found = closest(skeleton, bone, mayCross ? drivers : drivers.filter(isOwn));
      if (found.length > 1) {
        throw new TakeForgeError(
          'ambiguous-bone',
          `${skeleton[bone].name} could follow any of ${found.length} bones named ${rule.driver}. ` +
            'Give each character its own root or namespace, or rename the duplicates.',
        );
      }
      return { rule, bone, driver: found[0] };
    });
  });
}

/** The candidates most closely related to `bone`: by namespace, then by hierarchy, then by skin. */
function closest(skeleton: Skeleton, bone: number, candidates: readonly number[]): readonly number[] {
  if (candidates.length < 2) return candidates;
  const measures = [
    (other: number) => Number(readNamespace(skeleton, other) === readNamespace(skeleton, bone)),
    (other: number) => commonAncestor(skeleton, bone, other),
    (other: number) => Number(skeleton[other].skin === skeleton[bone].skin),
  ];
  return measures.reduce((left, measure) => {
    const scores = left.map(measure);
    const best = scores.reduce((a, b) => Math.max(a, b));
    return left.filter((_, index) => scores[index] === best);
  }, candidates);
}

/** Whether two bones plainly belong to different characters, so that one must never borrow the other. */
function areStrangers(skeleton: Skeleton, a: number, b: number): boolean {
  const findRoot = (bone: number): number | undefined =>
    lineage(skeleton, bone).find((above) => splitName(skeleton[above].name).base === 'root');
  const [rootA, rootB] = [findRoot(a), findRoot(b)];
  if (rootA !== undefined && rootB !== undefined) return rootA !== rootB;
  const differ = <T>(first: T | undefined, second: T | undefined): boolean =>
    first !== undefined && second !== undefined && first !== second;
  return (
    differ(skeleton[a].skin, skeleton[b].skin) ||
    differ(readNamespace(skeleton, a) || undefined, readNamespace(skeleton, b) || undefined)
  );
}

function readNamespace(skeleton: Skeleton, bone: number): string {
  return splitName(skeleton[bone].name).namespace;
}
