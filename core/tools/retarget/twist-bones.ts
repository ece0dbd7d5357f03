import { isWithin, lineage } from '../../animation/skeleton.js';
import { SIDES } from '../../humanoid/body.js';
import { labelBones } from '../../humanoid/names.js';
import * as quat from '../../math/quat.js';
import { clamp } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { span, type RetargetRig } from './rig.js';

/** A bone that spreads a joint's twist along a limb's segment. */
export interface TwistBone {
  readonly segment: number;
  /** The joint whose twist is shared: the hand or foot beyond a lower segment, or an upper segment itself. */
  readonly joint: number;
  /** The bone that the joint twists against. */
  readonly base: number;
  /** Along the segment, in its own frame. */
  readonly axis: Vec3;
  /** Negative on an upper segment, where the twist is undone toward the body. */
  readonly share: number;
}

export function findTwistBones(rig: RetargetRig): Map<number, TwistBone> {
  const { skeleton, body } = rig;
  const labels = labelBones(skeleton);
  const found = new Map<number, TwistBone>();
  const search = (segment: number | undefined, end: number | undefined, isUpper: boolean): void => {
    if (segment === undefined || end === undefined) return;
    const along = span(rig, segment, end);
    const axis = vec3.normalize(quat.rotate(quat.invert(body.referencePose[segment].rotation), along));
    const links = lineage(skeleton, skeleton[end].parent).filter((bone) => bone > segment);
    skeleton.forEach(({ parent }, bone) => {
      const isBeside =
        labels[bone].isTwist &&
        !labels[bone].isEnd &&
        (parent === segment || found.get(parent)?.segment === segment);
      // A link in an upper segment already lies beyond the bone that the twist is on, so it has nothing to undo.
      if (links.includes(bone) ? isUpper : !isBeside || isWithin(skeleton, bone, end)) return;
      const place = clamp(vec3.dot(span(rig, segment, bone), along) / vec3.dot(along, along), 0, 1);
      const [joint, base] = isUpper ? [segment, skeleton[segment].parent] : [end, segment];
      found.set(bone, { segment, joint, base, axis, share: isUpper ? place - 1 : place });
    });
  };
  for (const side of SIDES) {
    const [{ hip, knee, ankle }, { shoulder, elbow, wrist } = {}] = [body.legs[side], body.arms[side]];
    search(hip, knee, true);
    search(knee, ankle, false);
    search(shoulder, elbow, true);
    search(elbow, wrist, false);
  }
  return found;
}
