import type { Skeleton } from '../../animation/skeleton.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import { measureTrunk } from '../../humanoid/pose.js';
import { ROLES } from '../../humanoid/roles.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { IDENTITY, relative, type Transform } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { basisBetween, toTargetSpace, span, type Basis, type RetargetRig } from './rig.js';
import { matchPose } from './matching-pose.js';
import { isSameBuild, pairBones, type Pair } from './pairing.js';
import { findTwistBones, type TwistBone } from './twist-bones.js';

/** Twist bones whose shares of the twist differ by less sit in the same place. */
const SAME_SHARE = 0.02;

/** A matrix as the images of X, Y and Z. */
export type Linear = readonly [Vec3, Vec3, Vec3];

/** A pair with the constants that its frames need. */
export interface Drive extends Pair {
  /** The source bone's rotation times this is the target bone's, apart from the basis. */
  readonly offset: Quat;
  readonly towardOffset: Quat;
  /** Takes a change in the source bone's translation to one in the target bone's. */
  readonly shift: Linear;
  /** How much each axis of the source bone's scale counts on each of the target bone's. */
  readonly scaleWeights: Linear;
  /** For a forearm that stands in for twist bones: the hand's drive, carried back to the forearm, and its own axis. */
  readonly roll?: { readonly source: number; readonly offset: Quat; readonly axis: Vec3 };
}

/** All of a retarget that does not depend on the clip. */
export interface RetargetPlan {
  readonly source: RetargetRig;
  readonly target: RetargetRig;
  readonly basis: Basis;
  readonly isSameBuild: boolean;
  /** Whether the bones' own axes agree too, so that every key carries over as it is. */
  readonly isSameSkeleton: boolean;
  readonly drives: ReadonlyMap<number, Drive>;
  readonly twists: ReadonlyMap<number, TwistBone>;
  /** Each bone's reference pose, relative to its parent. */
  readonly sourceLocals: readonly Transform[];
  readonly targetLocals: readonly Transform[];
}

const plans = new WeakMap<Body, WeakMap<Body, RetargetPlan>>();

export function planRetarget(
  source: RetargetRig,
  target: RetargetRig,
  isSameSkeleton: boolean,
): RetargetPlan {
  const known = plans.get(source.body) ?? new WeakMap<Body, RetargetPlan>();
  const plan = known.get(target.body) ?? makePlan(source, target, isSameSkeleton);
  plans.set(source.body, known.set(target.body, plan));
  return plan;
}

function makePlan(source: RetargetRig, target: RetargetRig, isSameSkeleton: boolean): RetargetPlan {
  refuseMirrored(source, 'source');
  refuseMirrored(target, 'target');
  const basis = basisBetween(source, target);
  const sameBuild = isSameSkeleton || isSameBuild(source, target);
  const pairs = pairBones(source, target);
  const rotations = matchPose(source, target, pairs, basis, sameBuild);
  const matched = target.body.referencePose.map((own, bone) => ({
    ...own,
    rotation: quat.multiply(rotations[bone], own.rotation),
  }));
  // A twist bone that the source has in the same place has its twist already worked out, perhaps by hand.
  const sourceTwists = findTwistBones(source);
  const hasTwin = ([bone, { share }]: [number, TwistBone]): boolean =>
    pairs.has(bone) &&
    (sameBuild ||
      Math.abs(share - (sourceTwists.get(pairs.get(bone)!.source)?.share ?? Infinity)) < SAME_SHARE);
  const twists = new Map([...findTwistBones(target)].filter((twist) => !hasTwin(twist)));

  // Translations above the hips, such as a shrug, scale with the trunk. Scaled by the legs, they would be far too large from a short-legged source.
  const [fromTrunk, toTrunk] = [source, target].map(({ body }) =>
    vec3.length(measureTrunk(body.referencePose, body)),
  );
  const trunkRatio = !sameBuild && fromTrunk > 0 && toTrunk > 0 ? toTrunk / fromTrunk : basis.size;
  const drives = new Map<number, Drive>();
  for (const [bone, pair] of pairs) {
    if (twists.has(bone)) continue;
    const offsetFrom = (driver: number): Quat =>
      quat.relative(
        quat.multiply(basis.rotation, source.body.referencePose[driver].rotation),
        matched[bone].rotation,
      );
    const offset = offsetFrom(pair.source);
    const from = source.body.referencePose[source.skeleton[pair.source].parent] ?? IDENTITY;
    const to = matched[target.skeleton[bone].parent] ?? IDENTITY;
    const size = limbRatio(source, target, pair) ?? (bone > target.body.hips ? trunkRatio : basis.size);
    drives.set(bone, {
      ...pair,
      offset,
      towardOffset: offsetFrom(pair.toward?.source ?? pair.source),
      shift: linear((axis) => {
        const moved = toTargetSpace(basis, quat.rotate(from.rotation, vec3.multiply(from.scale, axis)));
        return relative(
          { ...to, translation: vec3.ZERO },
          { ...IDENTITY, translation: vec3.scale(moved, size) },
        ).translation;
      }),
      scaleWeights: linear((axis) => {
        const rotated = quat.rotate(quat.invert(offset), axis);
        return vec3.multiply(rotated, rotated);
      }),
    });
  }
  if (!isSameSkeleton) for (const side of SIDES) rollForearm(drives, source, target, side);
  const [sourceLocals, targetLocals] = [source, target].map(({ skeleton, body }) =>
    toLocalPose(skeleton, body),
  );
  return {
    source,
    target,
    basis,
    isSameBuild: sameBuild,
    isSameSkeleton,
    drives,
    twists,
    sourceLocals,
    targetLocals,
  };
}

/** A clip made for twist bones twists its hands far, which would wring the wrist of a rig that has none. */
function rollForearm(drives: Map<number, Drive>, source: RetargetRig, target: RetargetRig, side: Side): void {
  const [sourceHas, targetHas] = [source, target].map((rig) =>
    [...findTwistBones(rig).values()].some(({ joint }) => joint === rig.body.arms[side]?.wrist),
  );
  const { elbow = -1, wrist = -1 } = target.body.arms[side] ?? {};
  const [forearm, hand] = [drives.get(elbow), drives.get(wrist)];
  if (!sourceHas || targetHas || !forearm || !hand) return;
  const [own, beyond] = [elbow, wrist].map((bone) => target.body.referencePose[bone].rotation);
  const offset = quat.multiply(hand.offset, quat.relative(beyond, own));
  const axis = vec3.normalize(quat.rotate(quat.invert(own), span(target, elbow, wrist)));
  drives.set(elbow, { ...forearm, roll: { source: hand.source, offset, axis } });
}

function linear(map: (axis: Vec3) => Vec3): Linear {
  return [map(vec3.X), map(vec3.Y), map(vec3.Z)];
}

function toLocalPose(skeleton: Skeleton, { referencePose, referencePoseFrom, hips }: Body): Transform[] {
  return skeleton.map(({ parent, rest }, bone) =>
    referencePoseFrom === 'rest' && bone !== hips
      ? rest
      : { ...relative(referencePose[parent] ?? IDENTITY, referencePose[bone]), scale: rest.scale },
  );
}

/** A joint in a limb moves in proportion to the bone above it, so that the bone keeps its direction. */
function limbRatio(source: RetargetRig, target: RetargetRig, { role }: Pair): number | undefined {
  if (!role || !/Lower|Foot|Hand/.test(role)) return undefined;
  const [from, to] = [source, target].map((rig) => {
    const [above, own] = [ROLES[ROLES.indexOf(role) - 1], role].map((each) => rig.body.roles[each]?.[0]);
    return above === undefined || own === undefined ? 0 : vec3.length(span(rig, above, own));
  });
  return from > 0 && to > 0 ? to / from : undefined;
}

function refuseMirrored({ skeleton, body }: RetargetRig, which: string): void {
  const bone = ROLES.flatMap((role) => body.roles[role] ?? []).find(
    (each) => Math.min(...body.referencePose[each].scale) < 0,
  );
  if (bone === undefined) return;
  throw new TakeForgeError(
    'mirrored-rig',
    `the ${which}'s bone "${skeleton[bone].name}" is mirrored by a negative scale. Apply the scale and export it again.`,
  );
}
