import { restPose } from '../animation/playback.js';
import { isWithin, splitName, type Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES, type Side } from './body.js';
import { ARMS, findLimbs, LEGS, meetingBone, partsOn, type LimbKind } from './limbs.js';
import { labelBones, says, type Label } from './names.js';
import { listBones, type Roles } from './roles.js';

const SPINE_WORDS = ['spine', 'chest', 'torso', 'abdomen', 'neck'];
const TRUNK_WORDS = [...SPINE_WORDS, 'hips', 'hip', 'pelvis', 'head'];
/** In thigh lengths. A bone that is further than this from the hip joints is a root or an armature, and no hips. */
const HIPS_REACH = 1;
/** How far a loose foot, toe or hand may be from the joint before it, in lengths of its limb's upper bone. */
const LINK = { least: 0.1, most: 2.5 };

/**
 * The parent that each loose part of a body would have in an ordinary hierarchy. Baked IK leaves feet and hands under
 * the root, and Rigify joins its limbs to its spine by constraints, which no export keeps.
 */
export function findJoins(rig: Rig, given: Roles): ReadonlyMap<number, number> {
  const { skeleton } = rig;
  const labels = labelBones(skeleton);
  const legs = findLimbs(skeleton, labels, LEGS, given);
  const thighs = listBones(legs, 'leftUpperLeg', 'rightUpperLeg');
  if (thighs.length < 2 || listBones(legs, 'leftLowerLeg', 'rightLowerLeg').length < 2) return new Map();
  const limbs = { ...legs, ...findLimbs(skeleton, labels, ARMS, given, meetingBone(skeleton, thighs)) };
  const joiner = new Joiner(rig, labels, limbs, thighs);
  for (const side of SIDES) {
    joiner.joinEnds(side, LEGS);
    joiner.joinEnds(side, ARMS);
  }
  joiner.joinTrunk(given);
  return joiner.parents;
}

class Joiner {
  readonly parents = new Map<number, number>();
  private readonly skeleton: Skeleton;
  private readonly positions: Vec3[];

  constructor(
    rig: Rig,
    private readonly labels: readonly Label[],
    private readonly limbs: Roles,
    private readonly thighs: number[],
  ) {
    this.skeleton = rig.skeleton;
    this.positions = restPose(rig).map(({ translation }) => translation);
  }

  /** Hangs a foot from its shin and its toes from that, or a hand from its forearm. */
  joinEnds(side: Side, kind: LimbKind): void {
    const { skeleton } = this;
    const [upper, lower, ...ends] = kind.roles
      .slice(kind.parts.indexOf('upper'))
      .map((role) => this.limbs[`${side}${role}`]?.at(0));
    if (upper === undefined || lower === undefined) return;
    const parts = partsOn(side, this.labels, kind);
    const pelvis = meetingBone(skeleton, this.thighs);
    const isLoose = (bone: number): boolean =>
      !isWithin(skeleton, bone, pelvis) || (skeleton[bone].parent === pelvis && parts.has(bone));
    let previous = lower;
    for (const [at, known] of ends.entries()) {
      const isInReach = (bone: number): boolean => {
        const link = this.distance(previous, bone) / this.distance(upper, lower);
        return link > LINK.least && link < LINK.most;
      };
      const end =
        known ??
        [...parts.keys()].find(
          (bone) => parts.get(bone) === ['end', 'ball'][at] && this.isOwn(bone) && isInReach(bone),
        );
      if (end === undefined) return;
      const segments = [...parts.keys()].filter(
        (bone) => parts.get(bone) === parts.get(previous) && isWithin(skeleton, bone, previous),
      );
      if (!isWithin(skeleton, end, previous) && isLoose(end)) this.join(end, segments.at(-1) ?? previous);
      previous = end;
    }
  }

  /** Makes one tree of the spine, the limbs and the rest of the flesh, where they are not one. */
  joinTrunk(given: Roles): void {
    const { skeleton, thighs } = this;
    const trunk = given.spine?.length ? listBones(given, 'hips', 'spine', 'neck', 'head') : this.findTrunk();
    const spine = trunk.filter(
      (bone) => given.spine?.includes(bone) ?? says(this.labels[bone], ...SPINE_WORDS),
    );
    if (spine.length === 0) return;
    const arms = listBones(this.limbs, 'leftUpperArm', 'rightUpperArm');
    const looseArms = arms.filter((arm) => !spine.some((bone) => isWithin(skeleton, arm, bone)));
    const fork = meetingBone(skeleton, [...thighs, ...(arms.length > 0 ? arms : spine.slice(0, 1))]);
    const centre = vec3.lerp(this.positions[thighs[0]], this.positions[thighs[1]], 0.5);
    const fromCentre = (bone: number): number => vec3.distance(this.positions[bone], centre);
    const reach = HIPS_REACH * this.distance(thighs[0], this.limbs.leftLowerLeg![0]);
    const isHips =
      trunk.includes(fork) || given.hips?.[0] === fork || (fork >= 0 && fromCentre(fork) < reach);
    if (isHips && looseArms.length === 0) return;

    const column = trunk.toSorted((a, b) => fromCentre(a) - fromCentre(b));
    const tops = column.filter(
      (bone) => !column.some((other) => other < bone && isWithin(skeleton, bone, other)),
    );
    const hips = given.hips?.[0] ?? tops.find((top) => isWithin(skeleton, thighs[0], top)) ?? tops[0];
    for (const top of tops) {
      if (!isWithin(skeleton, top, hips))
        this.join(top, this.nearest(top, [hips, ...column.filter((bone) => this.hangsFrom(bone, hips))]));
    }
    for (const thigh of thighs) if (!this.hangsFrom(thigh, hips)) this.join(thigh, hips);
    for (const side of SIDES) this.joinArm(side, looseArms, spine);
    this.joinFlesh(hips, column);
  }

  private joinArm(side: Side, looseArms: number[], spine: number[]): void {
    const [arm] = listBones(this.limbs, `${side}UpperArm`);
    if (!looseArms.includes(arm)) return;
    const clavicle =
      listBones(this.limbs, `${side}Clavicle`).at(0) ??
      [...partsOn(side, this.labels, ARMS)].find(
        ([bone, part]) => bone !== arm && (part === 'clavicle' || part === 'girdle') && this.isOwn(bone),
      )?.[0];
    // The chest is the last bone that starts below the shoulder. Rigify calls its neck and head spine too.
    const [thigh] = listBones(this.limbs, `${side}UpperLeg`);
    const rise = vec3.subtract(this.positions[spine.at(-1)!], this.positions[thigh]);
    const trunkRise = vec3.reject(rise, vec3.normalize(this.between(this.thighs[0], this.thighs[1])));
    const chest = spine.findLast(
      (bone) => vec3.dot(this.between(bone, arm), trunkRise) > 0 && !says(this.labels[bone], 'neck'),
    );
    this.join(clavicle ?? arm, chest ?? spine[0]);
    if (clavicle !== undefined && !this.hangsFrom(arm, clavicle)) this.join(arm, clavicle);
  }

  /** A face, a breast or a knee's helper goes with the nearest part, or the skin would tear. */
  private joinFlesh(hips: number, trunk: number[]): void {
    const { labels } = this;
    const spell = (bone: number): string => labels[bone].words.slice(1).join();
    const head = trunk.find((bone) => says(labels[bone], 'head')) ?? trunk.at(-1)!;
    // A chin is nearer to the neck's joints than to the head's.
    const arms = listBones(this.limbs, 'leftUpperArm');
    const carriers = trunk.filter((bone) => bone === head || arms.every((arm) => this.hangsFrom(arm, bone)));
    labels.forEach((label, bone) => {
      if (this.hangsFrom(bone, hips) && !says(label, 'org')) return;
      // Rigify hangs its eyes and teeth from the `ORG-` twin of a deforming bone.
      const twin =
        says(label, 'org') && !label.side ? trunk.find((own) => spell(own) === spell(bone)) : undefined;
      if (twin !== undefined) return this.join(bone, twin);
      if ((label.isHelper && !label.isTwist) || !this.isOwn(bone) || !(label.side || says(label, 'def')))
        return;
      const isOfLimb = label.side && (LEGS.partOf(label) ?? ARMS.partOf(label));
      this.join(bone, this.nearest(bone, isOfLimb ? Object.values(this.limbs).flat() : [hips, ...carriers]));
    });
  }

  private join(bone: number, parent: number): void {
    if (!this.hangsFrom(parent, bone) && this.skeleton[bone].parent !== parent)
      this.parents.set(bone, parent);
  }

  /** `isWithin`, with the joins that have been made so far. */
  private hangsFrom(bone: number, ancestor: number): boolean {
    let at = bone;
    while (at >= 0 && at !== ancestor) at = this.parents.get(at) ?? this.skeleton[at].parent;
    return at === ancestor;
  }

  /** Whether a bone is of the same character as the thighs. */
  private isOwn(bone: number): boolean {
    const [own, thigh] = [this.skeleton[bone], this.skeleton[this.thighs[0]]];
    return own.skin === thigh.skin && splitName(own.name).namespace === splitName(thigh.name).namespace;
  }

  /** The bones that are named for the trunk. Where a spine hangs with the legs, any other is another character's. */
  private findTrunk(): number[] {
    const { skeleton } = this;
    const named = this.labels.flatMap((label, bone) =>
      !label.side && !label.isHelper && !label.isEnd && says(label, ...TRUNK_WORDS) && this.isOwn(bone)
        ? bone
        : [],
    );
    const pelvis = meetingBone(skeleton, this.thighs);
    const own = named.filter((bone) => isWithin(skeleton, bone, pelvis) || isWithin(skeleton, pelvis, bone));
    return own.some((bone) => says(this.labels[bone], ...SPINE_WORDS)) ? own : named;
  }

  private nearest(bone: number, others: number[]): number {
    return others.reduce((best, other) =>
      this.distance(bone, other) < this.distance(bone, best) ? other : best,
    );
  }

  private between(from: number, to: number): Vec3 {
    return vec3.subtract(this.positions[to], this.positions[from]);
  }

  private distance(a: number, b: number): number {
    return vec3.length(this.between(a, b));
  }
}
