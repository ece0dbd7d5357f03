import { commonAncestor, isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import { SIDES, type Side } from './body.js';
import { says, type Label } from './names.js';
import { ARM, LEG, type Role, type Roles } from './roles.js';

/**
 * Where a name puts a bone along a limb. Two parts need the hierarchy to settle them: a `girdle` (`LeftShoulder`,
 * `LeftHip`) is the upper bone only if no other is, and a plain `limb` (`LeftLeg`) is whichever bone is wanting.
 */
type Part = 'clavicle' | 'girdle' | 'upper' | 'limb' | 'lower' | 'end' | 'ball';

export type Limb = Partial<Record<Exclude<Part, 'girdle' | 'limb'>, number>>;

export interface LimbKind {
  readonly roles: typeof LEG | typeof ARM;
  readonly parts: readonly (keyof Limb)[];
  partOf(label: Label): Part | undefined;
}

export const LEGS: LimbKind = {
  roles: LEG,
  parts: ['upper', 'lower', 'end', 'ball'],
  partOf(label) {
    if (says(label, 'toe', 'toes', 'ball', 'toebase', 'digit')) return 'ball';
    if (says(label, 'foot', 'ankle')) return 'end';
    if (says(label, 'calf', 'shin', 'knee', 'tibia', 'shank')) return 'lower';
    if (says(label, 'thigh', 'femur')) return 'upper';
    if (says(label, 'leg')) return readSegment(label);
    return says(label, 'hip') ? 'girdle' : undefined;
  },
};

export const ARMS: LimbKind = {
  roles: ARM,
  parts: ['clavicle', 'upper', 'lower', 'end'],
  partOf(label) {
    if (says(label, 'digit')) return undefined;
    if (says(label, 'hand', 'wrist') || label.words.at(-1) === 'palm') return 'end';
    if (says(label, 'elbow', 'radius')) return 'lower';
    if (says(label, 'clavicle', 'clav', 'collar', 'collarbone', 'scapula')) return 'clavicle';
    if (says(label, 'humerus', 'bicep')) return 'upper';
    if (says(label, 'arm')) return readSegment(label);
    return says(label, 'shoulder', 'shldr') ? 'girdle' : undefined;
  },
};

function readSegment(label: Label): Part {
  if (says(label, 'up', 'upper', 'upr')) return 'upper';
  return says(label, 'low', 'lower', 'lwr', 'fore', 'lo') ? 'lower' : 'limb';
}

/** Both legs or both arms: on each side the most complete chain, and of equals the one nearest to `near`. */
export function findLimbs(
  skeleton: Skeleton,
  labels: readonly Label[],
  kind: LimbKind,
  given: Roles,
  near = -1,
): Roles {
  const roles: Partial<Record<Role, number[]>> = {};
  for (const side of SIDES) {
    const pinned = kind.roles.map((role) => given[`${side}${role}`]);
    const parts = partsOn(side, labels, kind);
    pinned.forEach((bones, at) => bones?.forEach((bone) => parts.set(bone, kind.parts[at])));
    const score = (limb: Limb): number =>
      kind.parts.reduce((sum, part, at) => {
        const bone = limb[part];
        if (bone === undefined) return sum;
        const isPinned = pinned[at]?.[0] === bone;
        const deforms = skeleton[bone].skin !== undefined && !says(labels[bone], 'org');
        const isNear = near >= 0 && isWithin(skeleton, bone, near);
        return (
          sum +
          (isPinned ? 100 : 10) +
          (isNear ? 2 : 0) +
          (deforms ? 1 : 0) +
          (says(labels[bone], 'def') ? 0.5 : 0)
        );
      }, 0);
    let best: Limb = {};
    for (const bone of parts.keys()) {
      const path = lineage(skeleton, bone).filter((above) => parts.has(above));
      const limb = readChain(path.reverse(), parts, labels);
      if (score(limb) > score(best)) best = limb;
    }
    if (kind === LEGS) best.ball ??= unnamedBall(skeleton, labels, pinned[2]?.[0] ?? best.end);
    kind.roles.forEach((role, at) => {
      const bone = best[kind.parts[at]];
      roles[`${side}${role}`] = [...(pinned[at] ?? (bone === undefined ? [] : [bone]))];
    });
    if (near < 0 && best.upper !== undefined) near = skeleton[best.upper].parent;
  }
  return roles;
}

/** The deepest bone that all of `bones` are within, or -1. */
export function meetingBone(skeleton: Skeleton, bones: readonly number[]): number {
  return bones.reduce((a, b) => commonAncestor(skeleton, a, b), bones[0] ?? -1);
}

/** The bones of one side whose names belong to this kind of limb. */
export function partsOn(side: Side, labels: readonly Label[], kind: LimbKind): Map<number, Part> {
  const parts = new Map<number, Part>();
  labels.forEach((label, bone) => {
    const part = label.side === side && !label.isHelper && !label.isEnd ? kind.partOf(label) : undefined;
    if (part) parts.set(bone, part);
  });
  return parts;
}

/** A foot's only child is its ball, whatever it is called (`LeftFootThumb1`), unless it is called something else. */
function unnamedBall(skeleton: Skeleton, labels: readonly Label[], ankle?: number): number | undefined {
  const children = labels.flatMap((label, bone) =>
    skeleton[bone].parent === ankle &&
    label.side === labels[ankle].side &&
    !label.isHelper &&
    !label.isEnd &&
    !says(label, 'heel', 'ankle')
      ? bone
      : [],
  );
  return children.length === 1 ? children[0] : undefined;
}

/** 3ds Max CAT splits the bone `Arm1` into the twist segments `Arm11` and `Arm12`. */
function isNextSegment(first: Label, second: Label): boolean {
  const [a, b] = [first, second].map(({ words }) => words.at(-1) ?? '');
  return /^[1-9]1$/.test(a) && /^[1-9]\d$/.test(b) && a[0] === b[0] && a !== b;
}

/** Hands out the roles along one path from the body outward. Of several segments with one name, the first counts. */
function readChain(path: number[], parts: ReadonlyMap<number, Part>, labels: readonly Label[]): Limb {
  const all = (part: Part, after = -1, before = Infinity): number[] =>
    path.filter((bone) => parts.get(bone) === part && bone > after && bone < before);

  let end = all('end').at(0);
  let lower = all('lower', -1, end).at(0);
  const plain = all('limb', -1, lower ?? end);
  const girdle = all('girdle', -1, plain.at(0) ?? lower ?? end).at(-1);
  const isPlainUpper = plain.length > (lower === undefined ? 1 : 0);
  const upper = all('upper', -1, lower ?? end).at(0) ?? (isPlainUpper ? plain[0] : (girdle ?? plain.at(0)));
  if (upper === undefined) return { lower, end };

  const findNextLimb = (after: number, before?: number): number | undefined =>
    all('limb', after, before).find((bone) => !isNextSegment(labels[after], labels[bone]));
  lower ??= findNextLimb(upper, end);
  if (lower !== undefined) end ??= findNextLimb(lower);
  const clavicle = all('clavicle', -1, upper).at(0) ?? all('girdle', -1, upper).at(0);
  if (end === undefined) return { clavicle, upper, lower };

  // Where the joint is called the ankle, the bone called the foot starts at the ball.
  const footBelowAnkle = all('end', end).find(
    (bone) => says(labels[end], 'ankle') && says(labels[bone], 'foot'),
  );
  return {
    clavicle,
    upper,
    lower,
    end,
    ball: all('ball', end).at(0) ?? footBelowAnkle ?? all('limb', end).at(0),
  };
}
