import type { Skeleton } from '../../../../core/animation/skeleton.js';
import type { Rig } from '../../../../core/animation/take.js';
import { TakeForgeError } from '../../../../core/errors.js';
import { describeBody } from '../../../../core/humanoid/describe.js';
import { FINGERS, hasBones, roleNames, type Role } from '../../../../core/humanoid/roles.js';
import { targetOption, type Tool } from '../../../../core/pipeline/tool.js';
import type { BoneMap, RoleNames } from '../../../../schemas/generated/bone-map.js';
import { chosenOptions, setOptions, store, type MappedRig } from './state.js';

const FINGER_BONES = 3;

/** The roles that the chosen tool would use for a rig: those that the map gives, and the rest as they are detected. */
export function resolveRoles(rig: Rig, which: MappedRig): RoleNames {
  const map = currentMap();
  const shared = map.bones && hasBones(rig.skeleton, map.bones) ? map.bones : {};
  const given = { ...shared, ...map[findSection(which)] };
  // Halfway through a correction the map may make no sense, and the user still needs to see the other roles.
  for (const bones of [given, {}]) {
    try {
      return { ...roleNames(rig.skeleton, describeBody(rig, { version: 1, bones }).roles), ...given };
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
    }
  }
  return given;
}

/** Gives a role to a bone, or to none. For a chain, the bone is its last. */
export function assignRole(rig: Rig, which: MappedRig, role: Role, bone: number | undefined): void {
  const { skeleton } = rig;
  const base = findChainBase(role, resolveRoles(rig, which));
  const chain = bone === undefined ? [] : listChain(skeleton, bone, base);
  const value =
    base === undefined ? (chain.at(-1) ?? null) : findFinger(role) ? chain.slice(-FINGER_BONES) : chain;
  const [map, section] = [currentMap(), findSection(which)];
  // With both sections present, neither rig is taken for the other.
  const sections = section === 'bones' ? {} : { source: {}, target: {} };
  setOptions({
    [findMapOption(store.state.tool)!]: {
      ...sections,
      ...map,
      [section]: { ...map[section], [role]: value },
    },
  });
}

/** The section of a bone map that is for this rig, under the chosen tool. */
export function findSection(which: MappedRig): 'bones' | MappedRig {
  return targetOption(store.state.tool) === undefined ? 'bones' : which;
}

/** The name of the tool's option that takes a bone map. */
export function findMapOption({ options }: Tool): string | undefined {
  return Object.entries(options).find(
    ([, spec]) => spec.type === 'document' && spec.format === 'bone-map',
  )?.[0];
}

function currentMap(): BoneMap {
  const { state } = store;
  const name = findMapOption(state.tool)!;
  return (chosenOptions(state)[name] ?? state.shown?.stated[name] ?? { version: 1 }) as BoneMap;
}

function findFinger(role: Role): string | undefined {
  return FINGERS.find((finger) => role.endsWith(finger));
}

/** The name of the bone that a chain hangs from, or null if that is unknown. Undefined for a role that is one bone. */
function findChainBase(role: Role, roles: RoleNames): string | null | undefined {
  if (role === 'spine') return roles.hips ?? null;
  if (role === 'neck') return roles.spine?.at(-1) ?? roles.hips ?? null;
  return findFinger(role) && ((role.startsWith('left') ? roles.leftHand : roles.rightHand) ?? null);
}

/** From below `base` down to `last`. Where `last` is not under `base`, it stands alone. */
function listChain(skeleton: Skeleton, last: number, base: string | null | undefined): string[] {
  const names: string[] = [];
  for (let bone = last; bone >= 0; bone = skeleton[bone].parent) {
    if (bone !== last && skeleton[bone].name === base) return names;
    names.unshift(skeleton[bone].name);
  }
  return names.slice(-1);
}
