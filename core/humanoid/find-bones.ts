import { isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import { SIDES, type ArmBones, type BodyBones, type LegBones, type Side } from './body.js';
import { findFingers } from './fingers.js';
import { ARMS, findLimbs, LEGS, meetingBone } from './limbs.js';
import { labelBones, says, type Label } from './names.js';
import { checkChains, checkLegCount, checkLegs, checkSpine, notHumanoid } from './refusals.js';
import { declaredRoles, type Role, type Roles } from './roles.js';

/** Which bone plays which role. `mapped` comes first, then what the file declares, then names and hierarchy. */
export function findBodyBones(skeleton: Skeleton, mapped: Roles): BodyBones {
  const labels = labelBones(skeleton);
  const given = { ...declaredRoles(skeleton), ...mapped };
  const legs = findLimbs(skeleton, labels, LEGS, given);
  checkLegs(skeleton, labels, legs);
  const pelvis = meetingBone(skeleton, listBones(legs, 'leftUpperLeg', 'rightUpperLeg'));
  const limbs = { ...legs, ...findLimbs(skeleton, labels, ARMS, given, pelvis) };
  if (!given.leftUpperLeg) checkLegCount(skeleton, labels, limbs);
  const roles: Partial<Record<Role, readonly number[]>> = {
    ...limbs,
    ...findTorso(skeleton, labels, limbs, given),
  };
  for (const side of SIDES) {
    const [hand] = listBones(roles, `${side}Hand`);
    if (hand === undefined) continue;
    for (const [finger, bones] of findFingers(skeleton, labels, hand)) roles[`${side}${finger}`] = bones;
  }
  Object.assign(roles, given);
  checkChains(skeleton, roles);
  if (!given.spine) checkSpine(skeleton, labels, roles);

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
  return isOnlyLeaf ? children[0] : children.find((child) => labels[child].isEnd);
}

function listBones(roles: Roles, ...wanted: Role[]): number[] {
  return wanted.flatMap((role) => roles[role] ?? []);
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
    central('neck', 'spine').findLast(isAboveChest) ??
    chest;

  const column = lineage(skeleton, top)
    .filter((bone) => bone > hips)
    .reverse();
  // A Biped's arms hang from its neck, and Rigify calls its neck and head spine.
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
