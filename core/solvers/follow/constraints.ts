import { lineage, type Skeleton } from '../../animation/skeleton.js';
import type { Link } from './links.js';

/** Says which links a run-time constraint moves, since what is measured on their keys may not hold in a player. */
export function describeConstraints(skeleton: Skeleton, links: readonly Link[]): string[] {
  const constrainedIn = ({ bone, driver }: Link): number[] =>
    [...lineage(skeleton, driver), ...lineage(skeleton, bone)].filter((each) => skeleton[each].isConstrained);
  const affected = links.filter((link) => constrainedIn(link).length > 0);
  if (affected.length === 0) return [];
  const list = (bones: number[]): string => [...new Set(bones.map((bone) => skeleton[bone].name))].join(', ');
  return [
    `Constraints are not evaluated, and the file has one on ${list(affected.flatMap(constrainedIn))}. In a player, ` +
      `${list(affected.map(({ bone }) => bone))} may be out of sync. Bake the constraints to keys first.`,
  ];
}
