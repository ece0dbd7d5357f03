import { isWithin, splitName, type Skeleton } from '../../animation/skeleton.js';
import { findBodyChain } from '../../humanoid/parts.js';
import { aim } from '../../humanoid/pose.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { toRadians } from '../../math/scalar.js';
import { relative, type Transform } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { SAME_LENGTH } from './pairing.js';
import { restingIn } from './rest-pose.js';
import { basisBetween, findTravelRoot, toTargetSpace, type RetargetRig } from './rig.js';

/** Two standing poses of one skeleton twist no bone against each other by this much. Another bone roll does. */
const OTHER_ROLL = toRadians(30);

/** The ways in which a format may turn every bone's own axes. With a change of sign, these are also its mirrors. */
const AXIS_CHANGES: readonly Quat[] = [vec3.X, vec3.Y, vec3.Z]
  .flatMap((axis) => [axis, vec3.scale(axis, -1)])
  .flatMap((x, _, axes) => axes.filter((y) => vec3.dot(x, y) === 0).map((y) => aim(vec3.X, x, vec3.Y, y)));

/**
 * If the clip was made for the target's own skeleton, the source's bones resting as the target stands. Between those
 * two every key carries over as it is, as when Unreal imports a clip onto a skeleton and ignores the file's rest pose.
 *
 * It is the same skeleton if the body's bones have the same names, parents and axes, and the same lengths at rest or
 * as keyed. Either may have more bones than the other.
 * @param keyed Each source bone's place on its parent in the clip.
 */
export function adoptTargetPose(
  source: RetargetRig,
  target: RetargetRig,
  keyed: readonly Vec3[],
): Skeleton | undefined {
  const twins = findTwins(source, target);
  const links = listLinks(source, target);
  if (!links.every((bone) => twins.has(bone))) return undefined;
  const atRest = source.skeleton.map(({ rest }) => rest.translation);
  const axes = AXIS_CHANGES.find((change) =>
    [keyed, atRest].some((offsets) =>
      links.every((bone) => sitsAlike(source, target, bone, twins, offsets, change)),
    ),
  );
  if (!axes) return undefined;
  const known = adopted.get(source.body) ?? new WeakMap<object, Skeleton>();
  const skeleton = known.get(target.body) ?? standAsTarget(source, target, twins, axes);
  adopted.set(source.body, known.set(target.body, skeleton));
  return skeleton;
}

/** A library's clips share one skeleton, and with it one plan. */
const adopted = new WeakMap<object, WeakMap<object, Skeleton>>();

/** The target's bone of the same name and place, by the source's bone. The hips and the roots are twins by role. */
function findTwins(source: RetargetRig, target: RetargetRig): Map<number, number> {
  const toKey = (parent: number | undefined, name: string): string => `${parent} ${splitName(name).base}`;
  const byPlace = new Map(target.skeleton.map(({ parent, name }, bone) => [toKey(parent, name), bone]));
  const twins = new Map([[source.body.hips, target.body.hips]]);
  const [from, to] = [source.body.root, target.body.root];
  source.skeleton.forEach(({ parent, name }, bone) => {
    const twin = byPlace.get(toKey(parent === from ? to : twins.get(parent), name));
    if (twin !== undefined && name !== '' && !twins.has(bone)) twins.set(bone, twin);
  });
  return twins;
}

/** The source's bones that must match: its body's, but for fingers, which one export of a skeleton may lack. */
function listLinks({ skeleton, body }: RetargetRig, target: RetargetRig): number[] {
  const wrists = Object.values(body.arms).flatMap(({ wrist }) => wrist ?? []);
  const isLink = (bone: number): boolean =>
    !isWithin(skeleton, body.hips, bone) &&
    !wrists.some((wrist) => isWithin(skeleton, skeleton[bone].parent, wrist));
  const links = [...findBodyChain(skeleton, body)].filter(isLink);
  // A map that gives a role to another bone asks for something else than a copy.
  const isMappedAlike = Object.entries(body.roles).every(([role, bones]) => {
    const others = target.body.roles[role as keyof typeof body.roles] ?? [];
    return bones.every(
      (bone, at) =>
        !isLink(bone) ||
        splitName(skeleton[bone].name).base === splitName(target.skeleton[others[at]]?.name ?? '').base,
    );
  });
  return isMappedAlike ? links : [-1];
}

/** Whether a bone sits on its parent as its twin does, given how the target's bone axes differ from the source's. */
function sitsAlike(
  source: RetargetRig,
  target: RetargetRig,
  bone: number,
  twins: ReadonlyMap<number, number>,
  offsets: readonly Vec3[],
  axes: Quat,
): boolean {
  const twin = twins.get(bone)!;
  const [parent, above] = [source.skeleton[bone].parent, target.skeleton[twin].parent];
  const inCm = ({ body, space }: RetargetRig, under: number, offset: Vec3): Vec3 =>
    vec3.scale(offset, body.referencePose[under].scale[0] * space.cmPerUnit);
  const own = vec3.scale(
    quat.rotate(axes, inCm(source, parent, offsets[bone])),
    basisBetween(source, target).sign,
  );
  const wanted = inCm(target, above, target.skeleton[twin].rest.translation);
  if (vec3.distance(own, wanted) > SAME_LENGTH * target.body.legLength * target.space.cmPerUnit) return false;

  if (!twins.has(source.skeleton[parent].parent) || [source, target].some(isRebuilt)) return true;
  const from = quat.multiply(quat.multiply(axes, standing(source, parent).rotation), quat.invert(axes));
  const difference = quat.relative(from, standing(target, above).rotation);
  return Math.abs(quat.twistAngle(difference, vec3.normalize(wanted))) < OTHER_ROLL;
}

function isRebuilt({ body }: RetargetRig): boolean {
  return body.referencePoseFrom === 'rebuilt';
}

function standing({ skeleton, body: { referencePose } }: RetargetRig, bone: number): Transform {
  return relative(referencePose[skeleton[bone].parent], referencePose[bone]);
}

function standAsTarget(
  source: RetargetRig,
  target: RetargetRig,
  twins: ReadonlyMap<number, number>,
  axes: Quat,
): Skeleton {
  const back = basisBetween(target, source);
  const [here, there] = [source, target].map(
    (rig) => rig.body.referencePose[findTravelRoot(rig) ?? -1]?.translation ?? vec3.ZERO,
  );
  const units = target.space.cmPerUnit / source.space.cmPerUnit;
  const [ownScale, otherScale] = [source, target].map(({ body }) => body.referencePose[body.hips].scale[0]);
  return restingIn(source, (bone) => {
    const twin = target.body.referencePose[twins.get(bone) ?? -1];
    if (!twin) return undefined;
    const offset = toTargetSpace(back, vec3.subtract(twin.translation, there));
    const [x, y, z] = quat.rotate(quat.invert(axes), twin.scale).map(Math.abs);
    return {
      translation: vec3.addScaled(here, offset, units),
      rotation: quat.multiply(quat.multiply(back.rotation, twin.rotation), axes),
      scale: vec3.scale([x, y, z], ownScale / otherScale),
    };
  });
}
