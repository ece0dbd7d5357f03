import { isWithin, lineage } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import * as vec3 from '../math/vec3.js';
import { SIDES } from './body.js';
import { meetingBone } from './limbs.js';
import { between } from './pose.js';
import { ARM, FINGERS, listBones, PHALANGES, type Finger, type Role, type Roles } from './roles.js';
import { Shape } from './shape.js';

// Roles for bones whose names say nothing. They go by forks and lengths, which no pose changes.

/** From shoulder to wrist, as a share of the way from the ankle to the shoulder: usually, and at least. */
const ARM_LENGTH = { usual: 0.4, least: 0.2 };
/** Two branches mirror each other if their lengths differ by less than this share. */
const MIRROR_SLACK = 0.15;
/** A bone from which this many chains start is a hand. */
const FEWEST_FINGERS = 3;
/** What counts against a reading of an arm, beside its lengths: each extra joint in it, and each finger after the first. */
const COST = { skippedJoint: 0.05, finger: -0.4 };

/** The toes, the arms and the head of a rig whose legs are known, apart from those that `known` or `given` has. */
export function guessRoles(rig: Rig, known: Roles, given: Roles): Roles {
  const { skeleton } = rig;
  const shape = new Shape(rig);
  const thighs = listBones(known, 'leftUpperLeg', 'rightUpperLeg');
  const [hip, knee, ankle] = listBones(known, 'leftUpperLeg', 'leftLowerLeg', 'leftFoot');
  const legLength = shape.distance(hip, knee) + shape.distance(knee, ankle);
  const isOfLeg = (bone: number): boolean =>
    thighs.some((thigh) => isWithin(skeleton, thigh, bone) || isWithin(skeleton, bone, thigh));
  // The spine may start beside the pelvis, from a bone above it.
  const hips = lineage(skeleton, meetingBone(skeleton, thighs)).find((bone) =>
    shape.branches(bone).some((child) => !isOfLeg(child)),
  );
  if (hips === undefined) return {};
  const trunk = [...skeleton.keys()].filter(
    (bone) => bone === hips || (isWithin(skeleton, bone, hips) && !isOfLeg(bone)),
  );

  const roles: Partial<Record<Role, number[]>> = {};
  for (const side of SIDES) {
    const [foot, toes] = listBones(known, `${side}Foot`, `${side}Toes`);
    const ball = shape.longestChain(foot).at(1);
    if (toes === undefined && ball !== undefined && !given[`${side}Toes`]) roles[`${side}Toes`] = [ball];
  }
  let arms = listBones(known, 'leftUpperArm', 'rightUpperArm');
  if (arms.length === 0 && !given.leftUpperArm && !given.rightUpperArm) {
    const pairs = trunk.flatMap((bone) =>
      findMirrored(
        shape,
        shape.branches(bone).filter((child) => !isOfLeg(child)),
      ),
    );
    const height = (top: number): number => legLength + shape.distance(hip, top);
    const weigh = ([top]: number[]): number => shape.reach[top] * Math.sqrt(shape.size[top]);
    const tops =
      pairs
        .filter(([top]) => shape.reach[top] > ARM_LENGTH.least * height(top))
        .sort((a, b) => weigh(b) - weigh(a))
        .at(0) ?? [];
    // Shoulder joints are further apart than hip joints are.
    const hasClavicles =
      tops.length > 0 && shape.distance(tops[0], tops[1]) < shape.distance(thighs[0], thighs[1]);
    const chains = tops.map((top) => readArm(shape, top, ARM_LENGTH.usual * height(top), hasClavicles));
    arms = chains.map(([, shoulder]) => shoulder!);
    if (
      arms.length > 0 &&
      vec3.dot(between(shape.pose, arms[0], arms[1]), between(shape.pose, thighs[0], thighs[1])) < 0
    )
      chains.reverse();
    chains.forEach((chain, at) =>
      chain.forEach((bone, part) => {
        const role = `${SIDES[at]}${ARM[part]}` as const;
        if (bone !== undefined && !given[role]) roles[role] = [bone];
      }),
    );
  }
  const chest = arms.length === 2 ? meetingBone(skeleton, arms) : hips;
  const [neck] = (shape.children[chest] ?? [])
    .filter((bone) => !isOfLeg(bone) && !arms.some((arm) => isWithin(skeleton, arm, bone)))
    .sort(
      (a, b) =>
        shape.distance(hips, shape.longestChain(b).at(-1)!) -
        shape.distance(hips, shape.longestChain(a).at(-1)!),
    );
  if (neck !== undefined && !given.head) {
    const chain = shape.longestChain(neck);
    // A rig with a leaf beyond its toes has one on top of its head too.
    const hasLeaves = shape.longestChain(ankle).length > 2 && chain.length > 1;
    const fork = arms.length === 2 ? chain.find((bone) => shape.children[bone].length > 1) : undefined;
    roles.head = [fork ?? chain.at(hasLeaves ? -2 : -1)!];
  }
  return roles;
}

function findMirrored(shape: Shape, bones: number[]): number[][] {
  return bones.flatMap((a, at) =>
    bones
      .slice(at + 1)
      .filter((b) => Math.abs(shape.reach[a] - shape.reach[b]) < MIRROR_SLACK * shape.reach[a])
      .map((b) => [a, b]),
  );
}

/** The clavicle, shoulder, elbow and wrist that make the two bones most alike, and nearest to the usual length. */
function readArm(
  shape: Shape,
  top: number,
  usualLength: number,
  hasClavicle: boolean,
): (number | undefined)[] {
  const chain = shape.longestChain(top);
  const along = chain.map((bone) => shape.reach[top] - shape.reach[bone]);
  let [best, least]: [(number | undefined)[], number] = [[undefined, chain[0], chain[1]], Infinity];
  for (let wrist = 2; wrist < chain.length; wrist++) {
    // Twist and corrective bones fork an arm too, so fingers only speak for a wrist.
    const forks = Math.max(0, shape.branches(chain[wrist]).length - 1);
    for (let elbow = 1; elbow < wrist; elbow++) {
      for (let shoulder = Number(hasClavicle); shoulder < Math.min(elbow, 3); shoulder++) {
        const [upper, lower] = [along[elbow] - along[shoulder], along[wrist] - along[elbow]];
        const misfit = Math.abs(Math.log(upper / lower)) + Math.abs(Math.log((upper + lower) / usualLength));
        const cost = misfit + COST.skippedJoint * (wrist - shoulder - 2) + COST.finger * forks;
        if (cost < least)
          [best, least] = [
            [shoulder > 0 ? top : undefined, chain[shoulder], chain[elbow], chain[wrist]],
            cost,
          ];
      }
    }
  }
  return best;
}

/** The thumb starts nearest to the wrist, and the others follow along the knuckles. Undefined for too few chains. */
export function guessFingers(rig: Rig, hand: number): Map<Finger, number[]> | undefined {
  const shape = new Shape(rig);
  const palm = shape.longestChain(hand).find((bone) => shape.branches(bone).length >= FEWEST_FINGERS);
  if (palm === undefined) return undefined;
  const whole = shape.branches(palm).map((bone) => shape.longestChain(bone));
  // No thumb has a bone to spare, so what the shortest chain has beyond three are leaves, and the rest metacarpals.
  const leaves = Math.max(0, Math.min(...whole.map(({ length }) => length)) - PHALANGES);
  const [thumb, ...others] = whole
    .map((chain) => chain.slice(0, chain.length - leaves).slice(-PHALANGES))
    .sort(([a], [b]) => shape.distance(hand, a) - shape.distance(hand, b));
  const [[outer]] = others
    .flatMap(([a]) => others.map(([b]) => [a, b]))
    .filter(([a, b]) => shape.distance(thumb[1], a) >= shape.distance(thumb[1], b))
    .sort(([a, b], [c, d]) => shape.distance(c, d) - shape.distance(a, b));
  others.sort(([a], [b]) => shape.distance(outer, b) - shape.distance(outer, a));
  return new Map(FINGERS.map((finger, at) => [finger, [thumb, ...others][at] ?? []]));
}
