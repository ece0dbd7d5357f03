import { isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import * as vec3 from '../math/vec3.js';
import { SIDES, type ArmBones, type BodyBones, type LegBones, type Side } from './body.js';
import { findFingers } from './fingers.js';
import { guessRoles } from './guess-roles.js';
import { ARMS, findLimbs, LEGS, meetingBone } from './limbs.js';
import { labelBones, says, type Label } from './names.js';
import { checkChains, checkLegCount, checkLegs, notHumanoid } from './refusals.js';
import { listBones, type Role, type Roles } from './roles.js';

const GUESSED =
  'The rig has names that are not known, so the roles that the map leaves out were guessed from its shape. ' +
  'Correct any that is wrong in the bone map (--map).';

/** Which bone plays which role. What is `given` comes first, then names and hierarchy, then the rig's shape. */
export function findBodyBones(rig: Rig, given: Roles): BodyBones {
  const { skeleton } = rig;
  const labels = labelBones(skeleton);
  const legs = findLimbs(skeleton, labels, LEGS, given);
  checkLegs(skeleton, legs);
  const pelvis = meetingBone(skeleton, listBones(legs, 'leftUpperLeg', 'rightUpperLeg'));
  const named = { ...legs, ...findLimbs(skeleton, labels, ARMS, given, pelvis) };
  const isUnnamed = !LEGS.partOf(labels[legs.leftUpperLeg![0]]);
  const guessed = isUnnamed ? guessRoles(rig, named, given) : {};
  const limbs = { ...named, ...guessed };
  if (!given.leftUpperLeg) checkLegCount(skeleton, labels, limbs);
  const roles: Partial<Record<Role, readonly number[]>> = {
    ...limbs,
    ...findTorso(skeleton, labels, limbs, { ...guessed, ...given }),
  };
  for (const side of SIDES) {
    const [hand] = listBones(roles, `${side}Hand`);
    if (hand === undefined) continue;
    for (const [finger, bones] of findFingers(rig, hand)) roles[`${side}${finger}`] = bones;
  }
  Object.assign(roles, given);
  checkChains(skeleton, roles);
  return gatherBones(skeleton, roles, Object.keys(guessed).length > 0 ? [GUESSED] : []);
}

/** The roles as limbs. */
export function gatherBones(skeleton: Skeleton, roles: Roles, notes: readonly string[]): BodyBones {
  const labels = labelBones(skeleton);
  const one = (role: Role): number | undefined => roles[role]?.[0];
  const legOn = (side: Side): LegBones => {
    const [hip, knee, ankle] = listBones(roles, `${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`);
    const ball = one(`${side}Toes`);
    return { hip, knee, ankle, ball, tip: findEndBone(skeleton, labels, ball) };
  };
  const armOn = (side: Side): Partial<Record<Side, ArmBones>> => {
    const shoulder = one(`${side}UpperArm`);
    if (shoulder === undefined) return {};
    return {
      [side]: {
        clavicle: one(`${side}Clavicle`),
        shoulder,
        elbow: one(`${side}LowerArm`),
        wrist: one(`${side}Hand`),
      },
    };
  };
  return {
    roles,
    notes,
    root: one('root'),
    hips: listBones(roles, 'hips')[0],
    spine: listBones(roles, 'spine'),
    neck: listBones(roles, 'neck'),
    head: one('head'),
    legs: { left: legOn('left'), right: legOn('right') },
    arms: { ...armOn('left'), ...armOn('right') },
  };
}

/** The marker at the far end of a last bone: a child named as one, or an only child with none of its own. */
export function findEndBone(
  skeleton: Skeleton,
  labels: readonly Label[],
  bone: number | undefined,
): number | undefined {
  const children = skeleton.flatMap(({ parent }, child) =>
    parent === bone && !labels[child].isHelper ? child : [],
  );
  const isOnlyLeaf = children.length === 1 && skeleton.every(({ parent }) => parent !== children[0]);
  const end = isOnlyLeaf ? children[0] : children.find((child) => labels[child].isEnd);
  return end !== undefined && showsDirection(skeleton, end) ? end : undefined;
}

/** A marker may have no length. Blender puts its own along Y, even on bones that it imported lying along X. */
function showsDirection(skeleton: Skeleton, end: number): boolean {
  const [own, ...above] = lineage(skeleton, end)
    .slice(0, 3)
    .map((bone) => vec3.normalize(skeleton[bone].rest.translation));
  const isStrayLeaf = own[1] > 0.9999 && above.some(([x]) => Math.abs(x) > 0.95);
  return vec3.length(own) > 0 && !isStrayLeaf;
}

/** The torso is whatever joins the limbs. Names only say where the spine ends and the neck begins. */
function findTorso(skeleton: Skeleton, labels: readonly Label[], limbs: Roles, given: Roles): Roles {
  const thighs = listBones(limbs, 'leftUpperLeg', 'rightUpperLeg');
  const arms = listBones(limbs, 'leftUpperArm', 'rightUpperArm');
  const hips =
    given.hips?.[0] ?? findHips(skeleton, labels, meetingBone(skeleton, [...thighs, ...arms]), thighs);
  const central = (...words: string[]): number[] =>
    labels.flatMap((label, bone) =>
      !label.side &&
      !label.isEnd &&
      (label.isTwist || !label.isHelper) &&
      says(label, ...words) &&
      isWithin(skeleton, bone, hips)
        ? bone
        : [],
    );
  const shoulders = arms.length === 2 ? meetingBone(skeleton, arms) : undefined;
  const chest =
    shoulders ?? central('spine', 'chest', 'torso').at(-1) ?? skeleton[given.head?.[0] ?? -1]?.parent ?? hips;
  const isAboveChest = (bone: number): boolean => bone !== chest && isWithin(skeleton, bone, chest);
  const top =
    given.head?.[0] ??
    central('head').find(isAboveChest) ??
    central('hub').find(isAboveChest) ??
    central('neck', 'spine').findLast(isAboveChest) ??
    chest;

  const column = lineage(skeleton, top)
    .filter((bone) => bone > hips)
    .reverse();
  // A Biped's arms hang from its neck, Rigify calls its neck and head spine, and CAT calls its head a hub.
  const named = column.find((bone) => says(labels[bone], 'neck')) ?? Infinity;
  const neckStart = Math.min(
    named,
    column.find((bone) => bone > chest && !says(labels[bone], 'spine', 'chest')) ?? Infinity,
  );
  const above = column.filter((bone) => (neckStart < top ? bone >= neckStart : bone > chest));
  const root = lineage(skeleton, skeleton[hips].parent).find(
    (bone) => says(labels[bone], 'root', 'reference', 'trajectory') && !says(labels[bone], 'node', 'scene'),
  );
  return {
    root: root === undefined ? [] : [root],
    hips: [hips],
    spine: column.filter((bone) => !above.includes(bone)),
    neck: above.slice(0, -1),
    head: above.slice(-1),
  };
}

/** The fork of the legs and the spine, unless that is a spine bone with the hips above it, as in a Biped. */
function findHips(skeleton: Skeleton, labels: readonly Label[], fork: number, thighs: number[]): number {
  if (fork < 0) {
    throw notHumanoid(
      `no bone carries both "${skeleton[thighs[0]].name}" and the rest of the body, so the hips are missing. ` +
        'Export it with its hierarchy joined',
    );
  }
  const isHips = (bone: number): boolean =>
    !labels[bone].isHelper && says(labels[bone], 'hips', 'hip', 'pelvis');
  return lineage(skeleton, fork).slice(0, 3).find(isHips) ?? fork;
}
