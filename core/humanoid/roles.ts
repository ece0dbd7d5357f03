import type { BoneMap, RoleNames } from '../../schemas/generated/bone-map.js';
import { findBones, type Skeleton } from '../animation/skeleton.js';
import { TakeForgeError } from '../errors.js';
import { SIDES } from './side.js';

export type Role = keyof RoleNames;

/** Each role's bones, from the body outward. Only the spine, the neck and a finger have more than one. */
export type Roles = Readonly<Partial<Record<Role, readonly number[]>>>;

export const LEG = ['UpperLeg', 'LowerLeg', 'Foot', 'Toes'] as const;
export const ARM = ['Clavicle', 'UpperArm', 'LowerArm', 'Hand'] as const;
export const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'] as const;
/** The bones of one finger. */
export const PHALANGES = 3;

export type Finger = (typeof FINGERS)[number];

export const ROLES: readonly Role[] = [
  ...(['root', 'hips', 'spine', 'neck', 'head'] as const),
  ...SIDES.flatMap((side) => [...LEG, ...ARM, ...FINGERS].map((part) => `${side}${part}` as const)),
];

function isChain(role: Role): boolean {
  return role === 'spine' || role === 'neck' || FINGERS.some((finger) => role.endsWith(finger));
}

/** The bones of these roles, in their order. */
export function listBones(roles: Roles, ...wanted: Role[]): number[] {
  return wanted.flatMap((role) => roles[role] ?? []);
}

/** What need not be detected: the roles of the map, and else those that the file declares. */
export function givenRoles(skeleton: Skeleton, map: BoneMap | undefined): Roles {
  return { ...declaredRoles(skeleton), ...mappedRoles(skeleton, map) };
}

/** The roles that a map gives a lone rig: those of the first of its sections whose bones the rig has. */
function mappedRoles(skeleton: Skeleton, map: BoneMap | undefined): Roles {
  const sections = [map?.bones, map?.target, map?.source].filter((names) => names !== undefined);
  const names = sections.find((section) => hasBones(skeleton, section)) ?? sections[0] ?? {};
  const roles: Partial<Record<Role, number[]>> = {};
  for (const role of ROLES) {
    if (names[role] === undefined) continue;
    roles[role] = [names[role] ?? []].flat().map((name) => boneNamed(skeleton, name, role));
  }
  return roles;
}

/** Whether the rig has every bone that a section of a map names. */
export function hasBones(skeleton: Skeleton, names: RoleNames): boolean {
  return Object.values(names)
    .flat()
    .every((name) => name === null || findBones(skeleton, name).length > 0);
}

/** Every role with its bones' names, as a bone map holds them. */
export function roleNames(skeleton: Skeleton, roles: Roles): RoleNames {
  return Object.fromEntries(
    ROLES.map((role) => {
      const names = (roles[role] ?? []).map((bone) => skeleton[bone].name).filter((name) => name !== '');
      return [role, isChain(role) ? names : (names[0] ?? null)];
    }),
  );
}

/** The roles that a VRM file declares. Its spine and neck are left to the hierarchy, which knows every link. */
function declaredRoles(skeleton: Skeleton): Roles {
  const roles: Partial<Record<Role, number[]>> = {};
  skeleton.forEach(({ declaredRole }, bone) => {
    const word = declaredRole
      ?.replace('Shoulder', 'Clavicle')
      .replace(/Metacarpal|Proximal|Intermediate|Distal/, '');
    const role = ROLES.find((known) => known === word);
    if (!role || role === 'spine' || role === 'neck') return;
    if (isChain(role) || !roles[role]) (roles[role] ??= []).push(bone);
  });
  return roles;
}

function boneNamed(skeleton: Skeleton, name: string, role: Role): number {
  const found = findBones(skeleton, name);
  if (found.length > 0) return found.find((bone) => skeleton[bone].name === name) ?? found[0];
  throw new TakeForgeError(
    'bone-map',
    `The bone map gives "${name}" for ${role}, but the rig has no such bone. ` +
      'Correct the name, or leave the role out to have it detected.',
  );
}
