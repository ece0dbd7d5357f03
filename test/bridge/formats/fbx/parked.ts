import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { patchFbx } from '../../../../bridge/formats/fbx/write/patch.js';
import { toChanges } from '../../../../core/animation/revision.js';
import { syncIk } from '../../../../core/solvers/follow/sync-ik.js';
import { FbxBuilder } from './builder.js';

const BONES = [
  ['root', undefined, [0, 0, 0]],
  ['pelvis', 'root', [0, 95, 0]],
  ['thigh_l', 'pelvis', [10, -5, 0]],
  ['foot_l', 'thigh_l', [0, -82, 3]],
  ['thigh_r', 'pelvis', [-10, -5, 0]],
  ['foot_r', 'thigh_r', [0, -82, 3]],
  ['hand_l', 'pelvis', [60, 40, 0]],
  ['hand_r', 'pelvis', [-60, 40, 0]],
  ['ik_foot_root', 'root', [0, 0, 0]],
  ['ik_foot_l', 'ik_foot_root', [10, 8, 3]],
  ['ik_foot_r', 'ik_foot_root', [-10, 8, 3]],
  ['ik_hand_root', 'root', [0, 0, 0]],
  ['ik_hand_gun', 'ik_hand_root', [-60, 135, 0]],
  ['ik_hand_l', 'ik_hand_gun', [120, 0, 0]],
  ['ik_hand_r', 'ik_hand_gun', [0, 0, 0]],
] as const;
export const ZEROS = { X: 0, Y: 0, Z: 0 };

/** A key on each of the frames 0 to `last`, at 30 fps. */
export function keyed(valueAt, last = 12, more = {}) {
  const frames = Array.from({ length: last + 1 }, (_, frame) => frame);
  return { times: frames.map((frame) => frame / 30), values: frames.map((frame) => valueAt(frame)), ...more };
}

/** A small mannequin with no take yet. `properties` gives more for a bone, by its name. */
export function mannequin({
  properties = (() => ({})) as (name: string) => object,
  settings = {},
  version = 7400,
} = {}) {
  const fbx = new FbxBuilder({ TimeMode: 6, ...settings }, version);
  const ids: any = {};
  for (const [name, parent, offset] of BONES) {
    const own = {
      RotationActive: 1,
      InheritType: 1,
      DefaultAttributeIndex: 0,
      'Lcl Translation': offset,
      ...properties(name),
    };
    ids[name] = fbx.model(name, ids[parent], own);
    fbx.connect(fbx.object('NodeAttribute', name, 'LimbNode', {}, [['TypeFlags', ['Skeleton']]]), ids[name]);
  }
  /** Moves the body on a layer, and leaves the IK bones parked. The hands spin past 360°. */
  const move = (layer, phase = 0) => {
    fbx.animate(
      layer,
      ids.root,
      'Lcl Translation',
      { X: keyed((f) => f), Z: keyed((f) => 5 * f + phase) },
      ZEROS,
    );
    ['pelvis', 'thigh_l', 'thigh_r', 'hand_l', 'hand_r'].forEach((name, index) => {
      const swing = (axis) => keyed((f) => 35 * Math.sin(f / 3 + phase + index * axis));
      const Y = name.startsWith('hand') ? keyed((f) => 40 * f) : swing(2);
      fbx.animate(layer, ids[name], 'Lcl Rotation', { X: swing(1), Y, Z: swing(3) }, ZEROS);
    });
    return layer;
  };
  return { fbx, ids, move };
}

/** The mannequin with one parked take of 12 frames. */
export function parked(options?) {
  const rig = mannequin(options);
  return { ...rig, layer: rig.move(rig.fbx.take('Run', [0, 0.4])) };
}

export const patched = (bytes, changes, options?) =>
  Buffer.concat(patchFbx(readFbx(bytes), changes, options).parts);

/** The file after Sync IK Bones on its clips, or on those that `only` numbers. */
export function repaired(bytes, only?) {
  const opened = readFbx(bytes);
  const changes = opened.clips.flatMap((clip, index) =>
    only && !only.includes(index) ? [] : toChanges(index, syncIk({ ...opened, clip, fingerprint: '' }).edits),
  );
  return Buffer.concat(patchFbx(opened, changes).parts);
}
