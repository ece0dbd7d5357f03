import { commonAncestor, isWithin, splitName } from '../../animation/skeleton.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { labelBones, says } from '../../humanoid/names.js';
import { ARM, FINGERS, LEG, ROLES, type Finger, type Role } from '../../humanoid/roles.js';
import { sum } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import { findTravelRoot, span, type RetargetRig } from './rig.js';

/** In leg lengths. Two links that differ by less are equally long. */
export const SAME_LENGTH = 1e-3;

/** What drives one bone of the target. */
export interface Pair {
  /** None for a bone that is paired by its name alone: a prop, a cape, a control. */
  readonly role?: Role;
  readonly source: number;
  /** A bone that stands for two of the source's, as in a spine of another length, takes `weight` of the second's rotation. */
  readonly toward?: { readonly source: number; readonly weight: number };
  /** For a finger that the source lacks: the target's bone on the neighbouring finger, whose curl it copies. */
  readonly like?: number;
}

/** By the target's bone. */
export type Pairs = ReadonlyMap<number, Pair>;

export function pairBones(source: RetargetRig, target: RetargetRig): Pairs {
  const pairs = new Map<number, Pair>();
  const [from, to] = [source.body, target.body];
  const limbs = SIDES.flatMap((side) => [...LEG, ...ARM].map((part) => `${side}${part}` as const));
  for (const role of ['root', 'hips', 'head', ...limbs] as const) {
    const [bone, driver] = [
      to.roles[role]?.[0],
      role === 'root' ? findTravelRoot(source) : from.roles[role]?.[0],
    ];
    if (bone !== undefined && driver !== undefined) pairs.set(bone, { role, source: driver });
  }

  // A target with one bone for both turns it as the source turns its legs' bone.
  const [pelvis, own] = [source, target].map(findPelvis);
  if (pelvis !== from.hips) pairs.set(own, { role: own === to.hips ? 'hips' : undefined, source: pelvis });

  const listSpine = ({ body }: RetargetRig): number[] => [body.hips, ...body.spine];
  const listNeck = ({ body }: RetargetRig): number[] => [
    body.spine.at(-1) ?? body.hips,
    ...body.neck,
    ...(body.roles.head ?? []),
  ];
  for (const [role, listChain] of [
    ['spine', listSpine],
    ['neck', listNeck],
  ] as const) {
    const shares = shareBend(source, listChain(source), target, listChain(target));
    to[role].forEach((bone, at) => pairs.set(bone, { role, ...shares[at + 1] }));
  }
  for (const side of SIDES) {
    pairPalm(pairs, source, target, side);
    pairFingers(pairs, source, target, side);
  }
  pairByName(pairs, source, target);
  return pairs;
}

/** The bone that both legs hang from. In Daz's and Character Creator's rigs it lies under the hips, beside the spine. */
function findPelvis({ skeleton, body: { hips, legs, spine } }: RetargetRig): number {
  const fork = commonAncestor(skeleton, legs.left.hip, legs.right.hip);
  return isWithin(skeleton, fork, hips) && !spine.includes(fork) ? fork : hips;
}

/** Whether the two are one body, apart from size, pose and bone axes: every link between roles is as long in both. */
export function isSameBuild(source: RetargetRig, target: RetargetRig): boolean {
  const measureLinks = (rig: RetargetRig): number[] => {
    const { roles, legLength } = rig.body;
    const chains = SIDES.flatMap((side): Role[][] => [
      LEG.map((part) => `${side}${part}` as const),
      ARM.map((part) => `${side}${part}` as const),
    ]);
    return [['hips', 'spine', 'neck', 'head'] as const, ...chains].flatMap((chain) => {
      const bones = chain.flatMap((role) => roles[role] ?? []);
      return bones.slice(1).map((bone, above) => vec3.length(span(rig, bones[above], bone)) / legLength);
    });
  };
  const [a, b] = [measureLinks(source), measureLinks(target)];
  return a.length === b.length && a.every((length, link) => Math.abs(length - b[link]) < SAME_LENGTH);
}

/** Places each bone of the target's chain on the source's, by how far along its middle lies. The ends are pinned. */
function shareBend(
  source: RetargetRig,
  from: number[],
  target: RetargetRig,
  to: number[],
): Omit<Pair, 'role'>[] {
  if (from.length === to.length) return from.map((bone) => ({ source: bone }));
  if (from.length === 1) return to.map(() => ({ source: from[0] }));
  const along = placesAlong(source, from);
  return placesAlong(target, to).map((place) => {
    const below = along.findLastIndex((other) => other <= place);
    if (below === from.length - 1) return { source: from[below] };
    const weight = (place - along[below]) / (along[below + 1] - along[below]);
    return { source: from[below], toward: { source: from[below + 1], weight } };
  });
}

function placesAlong(rig: RetargetRig, chain: number[]): number[] {
  const lengths = chain.slice(1).map((bone, below) => vec3.length(span(rig, chain[below], bone)));
  const total = sum(lengths);
  let start = 0;
  const middles = lengths.map((length) => ((start += length) - length / 2) / (total || 1));
  return [...middles.map((place, at) => (at === 0 ? 0 : place)), 1];
}

/** Where only the source has a hand bone beyond its wrist bone, the target's hand takes the rotation of both. */
function pairPalm(pairs: Map<number, Pair>, source: RetargetRig, target: RetargetRig, side: Side): void {
  const [palm, own] = [source, target].map(({ skeleton, body }) => {
    const [wrist, labels] = [body.arms[side]?.wrist, labelBones(skeleton)];
    if (wrist === undefined || !says(labels[wrist], 'wrist')) return -1;
    return labels.findIndex(
      (label, bone) => skeleton[bone].parent === wrist && label.words.at(-1) === 'hand',
    );
  });
  const hand = target.body.arms[side]?.wrist ?? -1;
  if (palm >= 0 && own < 0 && pairs.has(hand))
    pairs.set(hand, { ...pairs.get(hand)!, toward: { source: palm, weight: 1 } });
}

function pairFingers(pairs: Map<number, Pair>, source: RetargetRig, target: RetargetRig, side: Side): void {
  const listPhalanges = ({ body }: RetargetRig, finger: Finger): readonly number[] =>
    body.roles[`${side}${finger}`] ?? [];
  const [, ...fingers] = FINGERS;
  for (const finger of FINGERS) {
    const role = `${side}${finger}` as const;
    const distanceTo = (other: Finger): number => Math.abs(FINGERS.indexOf(other) - FINGERS.indexOf(finger));
    const lender = (finger === 'Thumb' ? [finger] : fingers)
      .filter((other) => listPhalanges(source, other).length > 0 && listPhalanges(target, other).length > 0)
      .toSorted((a, b) => distanceTo(a) - distanceTo(b))
      .at(0);
    if (!lender) continue;
    const [from, to] = [listPhalanges(source, lender), listPhalanges(target, finger)];
    // A thumb of two bones lacks the one in the palm.
    const skipped = finger === 'Thumb' && Math.min(from.length, to.length) > 1 ? from.length - to.length : 0;
    to.forEach((bone, at) => {
      const like = lender === finger ? undefined : listPhalanges(target, lender).at(at);
      if (from[at + skipped] !== undefined && (like !== undefined || lender === finger))
        pairs.set(bone, { role, source: from[at + skipped], like });
    });
  }
}

/** Bones without a role that have the same name, and hang from the same place, in both rigs. */
function pairByName(pairs: Map<number, Pair>, source: RetargetRig, target: RetargetRig): void {
  const listRoleBones = ({ body }: RetargetRig): Set<number> =>
    new Set(ROLES.flatMap((role) => body.roles[role] ?? []));
  const [taken, kept] = [listRoleBones(source), listRoleBones(target)];
  const toKey = (parent: number, name: string): string => `${parent} ${splitName(name).base}`;
  const free = new Map<string, number>();
  source.skeleton.forEach(({ parent, name }, bone) => {
    if (!taken.has(bone) && name !== '') free.set(toKey(parent, name), bone);
  });
  target.skeleton.forEach(({ parent, name }, bone) => {
    const above = pairs.get(parent);
    if (
      kept.has(bone) ||
      pairs.has(bone) ||
      (parent >= 0 && (!above || above.toward || above.like !== undefined))
    )
      return;
    const twin = free.get(toKey(above?.source ?? -1, name));
    if (twin !== undefined) pairs.set(bone, { source: twin });
  });
}
