import type { BoneMap } from '../../schemas/generated/bone-map.js';
import { Reparenting } from '../animation/reparent.js';
import type { Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import type { Body } from './body.js';
import { gatherBones } from './find-bones.js';
import { findJoins } from './joins.js';
import { givenRoles } from './roles.js';

/** For each skeleton, by space and map. */
const known = new WeakMap<Skeleton, Map<string, Reparenting | undefined>>();

/** The rig as one ordinary hierarchy, or undefined if it is one already, or has no legs to go by. */
export function joinRig({ space, skeleton }: Rig, map?: BoneMap): Reparenting | undefined {
  const joined = known.get(skeleton) ?? new Map<string, Reparenting | undefined>();
  const key = JSON.stringify([space, map]);
  if (!joined.has(key)) {
    const parents = findJoins({ space, skeleton }, givenRoles(skeleton, map));
    joined.set(key, parents.size > 0 ? new Reparenting({ space, skeleton }, parents) : undefined);
    known.set(skeleton, joined);
  }
  return joined.get(key);
}

const restored = new WeakMap<Body, Body>();

/** The body of a joined rig, by the bone numbers of the original. */
export function restoreBody(body: Body, joined: Reparenting): Body {
  if (!restored.has(body)) {
    const restore = (bone: number): number => joined.restoreBone(bone);
    const roles = Object.fromEntries(
      Object.entries(body.roles).map(([role, bones]) => [role, bones.map(restore)]),
    );
    const referencePose = body.referencePose.map((_, bone) => body.referencePose[joined.convertBone(bone)]);
    restored.set(body, {
      ...body,
      ...gatherBones(joined.original.skeleton, roles, body.notes),
      referencePose,
    });
  }
  return restored.get(body)!;
}
