import { isWithin, lineage } from '../../animation/skeleton.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { aim } from '../../humanoid/pose.js';
import { measureFold } from '../../humanoid/rebuild-pose.js';
import { FINGERS } from '../../humanoid/roles.js';
import { OUTWARD } from '../../humanoid/side.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { toTargetSpace, endBone, IN_HAND, span, type Basis, type RetargetRig } from './rig.js';
import { SAME_LENGTH, type Pairs } from './pairing.js';

/** In leg lengths. Joints that are closer than this have no direction between them. */
const SHORTEST_LINK = 0.005;

/** Which way a part points, and a second direction that fixes its roll. */
interface Bearing {
  readonly along: Vec3;
  readonly side: Vec3;
}

/**
 * For each bone of the target, the rotation in component space that takes its reference pose into the source's. Limbs,
 * hands and fingers are aimed. The trunk, the clavicles and the feet are not: their joints sit differently in
 * every body, so that aiming them would bend a straight back and tip a flat sole.
 */
export function matchPose(
  source: RetargetRig,
  target: RetargetRig,
  pairs: Pairs,
  basis: Basis,
  isSameBuild: boolean,
): Quat[] {
  const aimed = new Map<number, Quat>();
  for (const side of SIDES) aimLimbs(aimed, source, target, basis, side);
  const rotations: Quat[] = [];
  const fingerTips = fingerLinks(source, target, pairs);
  const landmarks = isSameBuild ? findLandmarks(source, target, pairs) : fingerTips;
  target.skeleton.forEach(({ parent }, bone) => {
    const pair = pairs.get(bone);
    const rotation = aimed.get(bone) ?? rotations[parent] ?? quat.IDENTITY;
    const links = (pair && pair.role !== 'root' && landmarks.get(bone)) || [];
    const wanted = links.map(([, driver]) => toTargetSpace(basis, span(source, pair!.source, driver)));
    rotations[bone] = fit(
      rotation,
      links.map(([child]) => span(target, bone, child)),
      wanted,
      SHORTEST_LINK * target.body.legLength,
    );
  });
  for (const [bone, { like }] of pairs) if (like !== undefined) rotations[bone] = rotations[like];
  for (const [bone, pair] of pairs) {
    const hand =
      pair.role || isWithin(target.skeleton, bone, target.body.hips)
        ? undefined
        : findHolder(source, pair.source, target, bone);
    if (hand !== undefined) rotations[bone] = rotations[hand];
  }
  return rotations;
}

/** The target's hand in which a prop rests on both rigs, though it hangs from elsewhere. It is aimed with that hand. */
function findHolder(
  source: RetargetRig,
  driver: number,
  target: RetargetRig,
  prop: number,
): number | undefined {
  const holds = (rig: RetargetRig, side: Side, bone: number): boolean => {
    const wrist = rig.body.arms[side]?.wrist;
    return wrist !== undefined && vec3.length(span(rig, wrist, bone)) < IN_HAND * rig.body.legLength;
  };
  const side = SIDES.find((each) => holds(source, each, driver) && holds(target, each, prop));
  return side && target.body.arms[side]?.wrist;
}

function aimLimbs(
  aimed: Map<number, Quat>,
  source: RetargetRig,
  target: RetargetRig,
  basis: Basis,
  side: Side,
): void {
  const [from, to] = [measureBearings(source, side), measureBearings(target, side)];
  const aimPart = (part: keyof typeof from): Quat | undefined => {
    const [wanted, own] = [from[part], to[part]];
    return (
      wanted &&
      own &&
      aim(own.along, toTargetSpace(basis, wanted.along), own.side, toTargetSpace(basis, wanted.side))
    );
  };
  const set = (bone: number | undefined, rotation: Quat | undefined): void => {
    if (bone !== undefined && rotation) aimed.set(bone, rotation);
  };
  const { hip, knee, ankle } = target.body.legs[side];
  set(hip, aimPart('thigh'));
  set(knee, aimPart('shin'));
  set(ankle, quat.IDENTITY);

  const { shoulder, elbow, wrist } = target.body.arms[side] ?? {};
  const [forearm, hand] = [aimPart('forearm'), aimPart('hand')];
  set(shoulder, aimPart('upperArm'));
  set(wrist, hand);
  if (!forearm || !hand || !from.forearm) return;
  // Where the palms face differently, the elbow and the wrist each take half of the difference.
  const axis = vec3.normalize(toTargetSpace(basis, from.forearm.along));
  const twist = quat.twistAngle(quat.multiply(hand, quat.invert(forearm)), axis);
  set(elbow, quat.multiply(quat.fromAxisAngle(axis, twist / 2), forearm));
}

type Bearings = Partial<Record<'thigh' | 'shin' | 'upperArm' | 'forearm' | 'hand', Bearing>>;

function measureBearings(rig: RetargetRig, side: Side): Bearings {
  const { legs, arms, up, left, forward, roles } = rig.body;
  const { hip, knee, ankle } = legs[side];
  const [thigh, shin] = hinged(rig, [hip, knee, ankle], {
    along: vec3.scale(up, -1),
    side: vec3.scale(forward, -1),
  });
  const { shoulder, elbow, wrist } = arms[side] ?? {};
  if (shoulder === undefined) return { thigh, shin };

  const middle = elbow ?? endBone(rig, shoulder);
  if (middle === undefined) return { thigh, shin };
  const end = wrist ?? endBone(rig, middle);
  const inT = { along: vec3.scale(left, OUTWARD[side]), side: forward };
  if (end === undefined) return { thigh, shin, upperArm: swung(inT, span(rig, shoulder, middle)) };
  const [upperArm, forearm] = hinged(rig, [shoulder, middle, end], inT);

  const knuckles = FINGERS.slice(1).flatMap((finger) => roles[`${side}${finger}`]?.slice(0, 1) ?? []);
  const reach = knuckles.reduce((sum, knuckle) => vec3.add(sum, span(rig, end, knuckle)), vec3.ZERO);
  // A lone finger lies off to one side of the palm, so it shows only how far the hand is raised or lowered.
  const centred = knuckles.length > 2 ? reach : vec3.reject(reach, vec3.normalize(forearm.side));
  const hand = swung(forearm, vec3.normalize(centred, forearm.along));
  const thumbward = knuckles.length > 2 ? span(rig, knuckles.at(-1)!, knuckles[0]) : hand.side;
  return { thigh, shin, upperArm, forearm, hand: { ...hand, side: thumbward } };
}

/** A limb's two bones, each with the direction in which the joint folds. A straight limb folds as is `usual`. */
function hinged(rig: RetargetRig, [upper, middle, end]: number[], usual: Bearing): [Bearing, Bearing] {
  const { referencePose } = rig.body;
  const straight = swung(usual, span(rig, upper, middle));
  const fold = measureFold([(bone) => referencePose[bone]], upper, middle, end);
  const first = fold ? { ...straight, side: quat.rotate(referencePose[upper].rotation, fold) } : straight;
  return [first, swung(first, span(rig, middle, end))];
}

function swung(bearing: Bearing, along: Vec3): Bearing {
  return { along, side: quat.rotate(quat.swing(bearing.along, along), bearing.side) };
}

/** For each bone of the target, joints that it carries rigidly, each with the same joint of the source. */
type Landmarks = Map<number, [target: number, source: number][]>;

/** Each finger bone's next joint. A finger of one bone is only a stub, and shows no direction worth taking. */
function fingerLinks(source: RetargetRig, target: RetargetRig, pairs: Pairs): Landmarks {
  const links: Landmarks = new Map();
  for (const [bone, { role, source: driver, like }] of pairs) {
    if (!role || like !== undefined || !FINGERS.some((finger) => role.endsWith(finger))) continue;
    const findNextJoint = (rig: RetargetRig, phalanx: number): number | undefined => {
      const chain = rig.body.roles[role]!;
      return chain.length > 1 ? (chain[chain.indexOf(phalanx) + 1] ?? endBone(rig, phalanx)) : undefined;
    };
    const [own, wanted] = [findNextJoint(target, bone), findNextJoint(source, driver)];
    if (own !== undefined && wanted !== undefined) links.set(bone, [[own, wanted]]);
  }
  return links;
}

/** On one and the same body the joints sit alike, so every bone can be aimed at the joints below it. */
function findLandmarks(source: RetargetRig, target: RetargetRig, pairs: Pairs): Landmarks {
  const landmarks = fingerLinks(source, target, pairs);
  const lengthOn = (rig: RetargetRig, from: number, to: number): number =>
    vec3.length(span(rig, from, to)) / rig.body.legLength;
  for (const [child, { role, source: driver, like }] of pairs) {
    if (like !== undefined || role === 'hips') continue;
    const { parent } = target.skeleton[child];
    const owner = lineage(target.skeleton, parent).find((above) => pairs.get(above)?.role) ?? -1;
    for (const bone of new Set(role ? [owner] : [owner, parent])) {
      const pair = pairs.get(bone);
      if (!pair || !isWithin(target.skeleton, bone, target.body.hips)) continue;
      if (Math.abs(lengthOn(target, bone, child) - lengthOn(source, pair.source, driver)) > SAME_LENGTH)
        continue;
      landmarks.set(bone, [...(landmarks.get(bone) ?? []), [child, driver]]);
    }
  }
  return landmarks;
}

/** Corrects `rotation` so that it takes the longest of `own` onto its `wanted`, and the one most across that as well. */
function fit(rotation: Quat, own: Vec3[], wanted: Vec3[], tiny: number): Quat {
  const rotated = own.map((offset) => quat.rotate(rotation, offset));
  const findLongest = (offsets: Vec3[]): number => {
    const lengths = offsets.map(vec3.length);
    return Math.max(...lengths) > tiny ? lengths.indexOf(Math.max(...lengths)) : -1;
  };
  const first = findLongest(rotated);
  if (first < 0) return rotation;
  const second = findLongest(rotated.map((offset) => vec3.reject(offset, vec3.normalize(rotated[first]))));
  const correction =
    second < 0
      ? quat.swing(rotated[first], wanted[first])
      : aim(rotated[first], wanted[first], rotated[second], wanted[second]);
  return quat.multiply(correction, rotation);
}
