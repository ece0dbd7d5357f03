import { restPose } from '../../animation/playback.js';
import { findBones, lineage } from '../../animation/skeleton.js';
import type { Rig } from '../../animation/take.js';
import type { AddBones } from '../../animation/transaction.js';
import type { Body } from '../../humanoid/body.js';
import { compose, IDENTITY, relative } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';

/** A root for a body that has none. It neither moves nor rotates the bones that it adopts. */
export function createRoot(rig: Rig, body: Body): AddBones['bones'][number] {
  const adopts = findTopBones(rig, body);
  const { parent } = rig.skeleton[adopts[0]];
  const { skin, bind: hipsBind } = rig.skeleton[body.hips];
  const place = restPose(rig)[parent] ?? IDENTITY;
  const bind = hipsBind && compose(hipsBind, relative(body.referencePose[body.hips], place));
  return { name: findFreeName(rig, 'root'), parent, rest: IDENTITY, kind: 'joint', skin, bind, adopts };
}

/** What a new root carries: the hips with any joint or raised node above them, and the joints beside that. */
function findTopBones({ skeleton }: Rig, { hips, referencePose, up, ground, legLength }: Body): number[] {
  const isOfBody = (bone: number): boolean =>
    bone === hips ||
    skeleton[bone].kind === 'joint' ||
    vec3.dot(referencePose[bone].translation, up) - ground > 0.5 * legLength;
  const top = lineage(skeleton, hips).findLast(isOfBody)!;
  return skeleton.flatMap(({ parent, kind, skin }, bone) =>
    bone === top || (parent === skeleton[top].parent && kind === 'joint' && skin === skeleton[hips].skin)
      ? bone
      : [],
  );
}

/** Some rigs call their hips `root`. */
function findFreeName({ skeleton }: Rig, name: string): string {
  return findBones(skeleton, name).length === 0 ? name : `${name}_motion`;
}
