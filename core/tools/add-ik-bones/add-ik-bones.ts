import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import { restPose } from '../../animation/playback.js';
import { findBones, splitName, type Bone } from '../../animation/skeleton.js';
import type { Rig } from '../../animation/take.js';
import type { AddBones } from '../../animation/transaction.js';
import { describeBody } from '../../humanoid/describe.js';
import { compose, IDENTITY, relative, type Transform } from '../../math/transform.js';
import { MANNEQUIN_RULES } from '../../solvers/follow/mannequin.js';
import { DRIVER_ROLES, findIkRules } from '../../solvers/follow/ik-bones.js';
import { createRoot } from '../../solvers/root/create.js';

/** The mannequin's IK bones, each after its parent. */
const PARENTS = {
  ik_foot_root: 'root',
  ik_foot_l: 'ik_foot_root',
  ik_foot_r: 'ik_foot_root',
  ik_hand_root: 'root',
  ik_hand_gun: 'ik_hand_root',
  ik_hand_l: 'ik_hand_gun',
  ik_hand_r: 'ik_hand_gun',
};

export interface NewIkBones {
  /** Empty if the rig lacks none. */
  readonly edits: readonly AddBones[];
  /** What the new bones follow. Sync IK Bones bakes them with these, on the skeleton with the new bones at its end. */
  readonly rules: FollowRule[];
  readonly notes: string[];
}

/** Gives a humanoid those of the mannequin's IK bones that it lacks, and a root if it has none. */
export function addIkBones(rig: Rig, map?: BoneMap): NewIkBones {
  const { skeleton, space } = rig;
  const body = describeBody({ skeleton, space }, map);
  const { skin, bind: hipsBind } = skeleton[body.hips];
  const pose = restPose(rig);
  const added: AddBones['bones'][number][] = [];
  const add = (
    name: string,
    parent: number,
    place: Transform,
    more: Partial<(typeof added)[number]>,
  ): number => {
    const bind = hipsBind && compose(hipsBind, relative(body.referencePose[body.hips], place));
    const rest = place === pose[parent] ? IDENTITY : relative(pose[parent] ?? IDENTITY, place);
    added.push({ name, parent, rest, kind: 'joint', skin, bind, ...more });
    return pose.push(place) - 1;
  };

  const known = new Map(Object.keys(PARENTS).map((name) => [name, findBones(skeleton, name).at(0)]));
  if (body.root !== undefined) known.set('root', body.root);
  else {
    const root = createRoot(rig, body);
    known.set('root', add(root.name, root.parent, pose[root.parent] ?? IDENTITY, root));
  }
  const hasHands = [body.arms.left, body.arms.right].every((arm) => arm?.wrist !== undefined);
  for (const [name, parentName] of Object.entries(PARENTS)) {
    if (known.get(name) !== undefined || (name.startsWith('ik_hand') && !hasHands)) continue;
    const parent = known.get(parentName)!;
    const rule = MANNEQUIN_RULES.find(({ bone }) => bone === name);
    const driver = rule && body.roles[DRIVER_ROLES[rule.driver]]![0];
    // A bone that sits on a joint shares its bind pose exactly, with any quantisation offset that is in it.
    const twin = [...skeleton, ...added][driver ?? parent];
    const bound = twin.skin === skin && (driver !== undefined || twin.bind) ? { bind: twin.bind } : {};
    const isRenamed = driver !== undefined && splitName(skeleton[driver].name).base !== rule?.driver;
    const declaredDriver = isRenamed ? skeleton[driver].name : undefined;
    known.set(name, add(name, parent, pose[driver ?? parent], { ...bound, declaredDriver }));
  }

  const names = added.map(({ name }) => name);
  const grown: Bone[] = [...skeleton, ...added];
  const ownRules = findIkRules({ skeleton: grown, body });
  const rules = (ownRules ?? MANNEQUIN_RULES).filter(({ bone }) => names.includes(bone));
  const notes = [
    !hasHands && 'The rig lacks a hand, so it gets no ik_hand bones.',
    ownRules &&
      rules.length > 0 &&
      "Its feet and hands do not have the mannequin's names, so each IK bone records what it follows. In Unreal, " +
        `Sync IK Bones needs these rules: ${JSON.stringify(ownRules)}`,
  ].filter((note) => typeof note === 'string');
  return { edits: added.length > 0 ? [{ kind: 'add-bones', bones: added }] : [], rules, notes };
}
