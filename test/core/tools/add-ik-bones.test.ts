import { restPose } from '../../../core/animation/playback.js';
import { addIkBones } from '../../../core/tools/add-ik-bones/add-ik-bones.js';
import { runner } from '../../support/takes.js';

test('a new bone has the very bind pose of the joint that it sits on', () => {
  const take = runner();
  const bones = take.skeleton.filter(({ name }) => !name.startsWith('ik_'));
  // A quantised mesh's offset is in every bind pose, and this rest pose is not the bind pose.
  const binds = restPose({ ...take, skeleton: bones }).map(({ translation: [x, y, z], ...rest }) => ({
    ...rest,
    translation: [x + 0.3, y - 0.9, z],
  }));
  const skeleton = bones.map((bone, index) => ({
    ...bone,
    skin: 0,
    bind: binds[index],
    rest: bone.name === 'pelvis' ? { ...bone.rest, translation: [0.02, 0.97, 0] } : bone.rest,
  }));
  const [{ bones: added }] = addIkBones({ ...take, skeleton }).edits;
  const bindOf = (list, name) => list.find((bone) => bone.name === name).bind;
  for (const [bone, joint] of [
    ['ik_foot_root', 'root'],
    ['ik_hand_root', 'root'],
    ['ik_foot_l', 'foot_l'],
    ['ik_hand_gun', 'hand_r'],
  ])
    expect(bindOf(added, bone)).toBe(bindOf(skeleton, joint));
});
