import type { SavedStance } from '../../../schemas/generated/leg-controls.js';
import type { Rig } from '../../animation/take.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES, type Body } from '../../humanoid/body.js';
import * as quat from '../../math/quat.js';
import { compose, relative, type Transform } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';

// Controls are measured from the reference pose. Where that was rebuilt from a clip, another clip would give another, so
// the controls carry their own.

export function saveReferencePose({ space }: Rig, body: Body): SavedStance {
  const joints = [...nameJoints(body)].map(([bone, name]) => {
    const { translation, rotation } = body.referencePose[bone];
    return [name, [...vec3.scale(translation, space.cmPerUnit), ...rotation]];
  });
  const { left, up, forward, ground } = body;
  return {
    left: [...left],
    up: [...up],
    forward: [...forward],
    ground: ground * space.cmPerUnit,
    joints: Object.fromEntries(joints),
  };
}

/** The body standing as it was saved. Bones that were not saved ride on those that were. */
export function withReferencePose({ space, skeleton }: Rig, body: Body, saved: SavedStance): Body {
  const { left, up, forward } = saved;
  const isSquare = [left, up, forward].every(
    (axis, i, axes) => Math.abs(vec3.length(axis) - 1) + Math.abs(vec3.dot(axis, axes[(i + 1) % 3])) < 1e-3,
  );
  if (!isSquare)
    throw new TakeForgeError(
      'controls',
      'the axes under "stance" are not square. Remove it, or extract the controls again.',
    );

  const names = nameJoints(body);
  const pose: Transform[] = [];
  body.referencePose.forEach((own, bone) => {
    const joint = saved.joints[names.get(bone) ?? ''] as readonly number[] | undefined;
    const { parent } = skeleton[bone];
    if (!joint)
      return void pose.push(
        parent < 0 ? own : compose(pose[parent], relative(body.referencePose[parent], own)),
      );
    const [x, y, z, qx, qy, qz, qw] = joint;
    pose.push({
      ...own,
      translation: vec3.scale([x, y, z], 1 / space.cmPerUnit),
      rotation: quat.normalize([qx, qy, qz, qw]),
    });
  });
  return { ...body, referencePose: pose, left, up, forward, ground: saved.ground / space.cmPerUnit };
}

function nameJoints({ hips, legs }: Body): Map<number, string> {
  const named = SIDES.flatMap((side) =>
    (['hip', 'knee', 'ankle', 'ball'] as const).flatMap((joint): [number, string][] => {
      const bone = legs[side][joint];
      return bone === undefined ? [] : [[bone, `${side}.${joint}`]];
    }),
  );
  return new Map([[hips, 'pelvis'], ...named]);
}
