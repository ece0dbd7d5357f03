import type { Analysis } from '../../../../core/analysis/analysis.js';
import { isWithin, lineage, splitName, type Skeleton } from '../../../../core/animation/skeleton.js';
import { TakeForgeError } from '../../../../core/errors.js';
import { SIDES, type Axes, type Body, type Side } from '../../../../core/humanoid/body.js';
import { MANNEQUIN_RULES } from '../../../../core/solvers/follow/mannequin.js';
import { matchRules } from '../../../../core/solvers/follow/matching.js';
import type { FollowRule } from '../../../../schemas/generated/follow-rules.js';

/** What has a colour and a plotted line of its own: each foot, and the hands together. */
export type Part = Side | 'hands';

/** Centimetres at each of a clock's `times`, for the parts that have such a value. */
export type Series = Partial<Record<Part, Float64Array>>;

export interface IkBone {
  readonly bone: number;
  readonly driver: number;
  readonly part: Part;
}

/** What the page needs to know of a rig in order to draw it. It is plain data, so that the worker can send it. */
export interface RigInfo extends Axes {
  readonly body?: Body;
  /** Why there is no body. */
  readonly refusal?: string;
  /** The floor's height along `up`, in component space. */
  readonly floor: number;
  readonly ikBones: readonly IkBone[];
  /** The bones that are drawn as the skeleton. */
  readonly drawnBones: readonly number[];
}

const HELPER_NAMES =
  /^(ik_|vb )|twist|corrective|footsteps$|_(out|scap|pec|latissimus|inner|outer|bck|fwd)_[lr]$/;
const FOOT_SIDES: Partial<Record<string, Side>> = { ik_foot_l: 'left', ik_foot_r: 'right' };

export function describeRig(analysis: Analysis, rules = MANNEQUIN_RULES): RigInfo {
  const { take, humanoid: body, refusal, axes } = analysis;
  return {
    ...axes,
    body,
    refusal,
    floor: body ? analysis.floor.level : 0,
    ikBones: findIkBones(take.skeleton, rules, body),
    drawnBones: chooseDrawnBones(take.skeleton, body),
  };
}

/** The IK bone that the game solves a limb toward. `ik_hand_r` follows the same wrist as its parent, and comes later. */
export function findIkGoal({ ikBones }: RigInfo, limbEnd: number | undefined): number | undefined {
  return ikBones.findLast(({ driver }) => driver === limbEnd)?.bone;
}

export function hasIkFeet(rig: RigInfo): boolean {
  return SIDES.some((side) => findIkGoal(rig, rig.body?.legs[side].ankle) !== undefined);
}

export function hasIkHands(rig: RigInfo): boolean {
  return SIDES.some((side) => findIkGoal(rig, rig.body?.arms[side]?.wrist) !== undefined);
}

/** The leg that a bone is part of, if any. */
export function findLeg(skeleton: Skeleton, body: Body | undefined, bone: number): Side | undefined {
  return body && SIDES.find((side) => isWithin(skeleton, bone, body.legs[side].hip));
}

function findIkBones(skeleton: Skeleton, rules: readonly FollowRule[], body?: Body): IkBone[] {
  try {
    return matchRules(skeleton, rules).flatMap(({ bone, driver, rule }) =>
      driver === undefined
        ? []
        : { bone, driver, part: FOOT_SIDES[rule.bone] ?? findLeg(skeleton, body, driver) ?? 'hands' },
    );
  } catch (error) {
    // The findings say which names are ambiguous.
    if (error instanceof TakeForgeError) return [];
    throw error;
  }
}

/** Leaves out the roots, IK bones and skinning helpers, whose links would cross the body or hide its limbs. */
function chooseDrawnBones(skeleton: Skeleton, body?: Body): number[] {
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const meshParents = new Set(skeleton.flatMap(({ kind, parent }) => (kind === 'object' ? parent : [])));
  const limbEnds = body ? SIDES.flatMap((side) => [body.legs[side].ankle, body.arms[side]?.wrist ?? -1]) : [];
  const inLimbs = new Set([...limbEnds, body?.head ?? -1].flatMap((end) => lineage(skeleton, end)));
  const helpers = new Set<number>();
  return skeleton.flatMap(({ kind, name, parent }, bone) => {
    const isNamedHelper = body && !inLimbs.has(bone) && HELPER_NAMES.test(splitName(name).base);
    if (isNamedHelper || helpers.has(parent)) helpers.add(bone);
    const isEnd = !kind && skeleton[parent]?.kind === 'joint';
    const isBone = hasJoints ? kind === 'joint' || isEnd : kind !== 'object' && !meshParents.has(bone);
    return isBone && !helpers.has(bone) && (!body || isWithin(skeleton, bone, body.hips)) ? bone : [];
  });
}
