import { isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import { TakeForgeError } from '../errors.js';
import { SIDES } from './body.js';
import { LEGS, partsOn } from './limbs.js';
import type { Label } from './names.js';
import { ARM, FINGERS, LEG, ROLES, type Role, type Roles } from './roles.js';

const REQUIRED: Role[] = SIDES.flatMap((side) => LEG.slice(0, 3).map((part) => `${side}${part}` as const));

/** Roles of which each must lie below the one before. */
const CHAINS: Role[][] = SIDES.flatMap((side): Role[][] => [
  ['root', 'hips', 'spine', 'neck', 'head'],
  ['hips', ...LEG.map((part) => `${side}${part}` as const)],
  ...FINGERS.map((finger): Role[] => ['hips', ...[...ARM, finger].map((part) => `${side}${part}` as const)]),
]);

export function notHumanoid(cause: string): TakeForgeError {
  return new TakeForgeError('not-humanoid', `The rig is not a humanoid that TakeForge can use: ${cause}.`);
}

/** Refuses a rig without two whole legs, with the likeliest cause. */
export function checkLegs(skeleton: Skeleton, roles: Roles): void {
  const missing = REQUIRED.filter((role) => !roles[role]?.length);
  if (missing.length === 0) return;
  const list = `missing roles: ${missing.join(', ')}`;
  const has = (role: Role): boolean => !missing.includes(role);
  const bones = skeleton.filter(({ kind }) => kind !== 'mesh');
  if (bones.length > 0 && bones.filter(({ name }) => name.trim() === '').length > bones.length / 2) {
    throw notHumanoid(`its bones have no names (${list}). Name them and export it again`);
  }
  const isKneeless = SIDES.some((side) => has(`${side}UpperLeg`) && !has(`${side}LowerLeg`));
  throw notHumanoid(
    `${isKneeless ? 'its legs have no knees' : 'its legs were not found'} (${list}). ` +
      'If it has these bones under other names, give them in a bone map (--map)',
  );
}

/** Refuses an animal whose front limbs are named as legs: it has several on a side, and no hands. */
export function checkLegCount(skeleton: Skeleton, labels: readonly Label[], roles: Roles): void {
  if (SIDES.some((side) => roles[`${side}Hand`]?.length)) return;
  const { skin } = skeleton[roles.leftUpperLeg![0]];
  const parts = partsOn('left', labels, LEGS);
  const chains = [...parts.keys()].map((bone) => lineage(skeleton, bone).filter((above) => parts.has(above)));
  const legs = new Set(
    chains
      .filter((chain) => chain.length > 2 && skeleton[chain[0]].skin === skin)
      .map((chain) => chain.at(-1)),
  );
  if (legs.size > 1)
    throw notHumanoid(
      `it has ${2 * legs.size} legs and no hands, as a quadruped has. Only bodies that stand on two are handled`,
    );
}

/** Refuses roles that contradict each other or the hierarchy, as a mistaken bone map's do. */
export function checkChains(skeleton: Skeleton, roles: Roles): void {
  const refuse = (problem: string): never => {
    throw new TakeForgeError('bone-map', `${problem}. Correct these roles in a bone map (--map).`);
  };
  if (!roles.hips?.length) refuse('The role hips needs a bone');
  const owners = new Map<number, Role>();
  for (const role of ROLES) {
    for (const bone of roles[role] ?? []) {
      if (owners.has(bone)) refuse(`"${skeleton[bone].name}" cannot be both ${owners.get(bone)} and ${role}`);
      owners.set(bone, role);
    }
  }
  const describe = (bone: number): string => `${owners.get(bone)} ("${skeleton[bone].name}")`;
  for (const chain of CHAINS) {
    const bones = chain.flatMap((role) => roles[role] ?? []);
    bones.slice(1).forEach((bone, above) => {
      if (!isWithin(skeleton, bone, bones[above]))
        refuse(`The bone for ${describe(bone)} is not below ${describe(bones[above])}`);
    });
  }
}
