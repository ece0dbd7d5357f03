import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readBvh } from '../../../../bridge/formats/bvh/read.js';
import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { scratchFolder } from '../../../support/cli.js';
import { describeUnless, describeWithData, sharedData } from '../../../support/shared.js';
import { jointsAt } from '../scenes.js';
import { assimpJoints, blenderJoints, reasonToSkip } from './peers.js';

const BVH_FILES = ['cmu/02_01_walk.bvh', 'bvh/fair_zombie.bvh', 'bvh/rokoko_jesse_dance.bvh'];
const FBX_FILES = [
  'fbx/pab_walk.fbx',
  'fbx/pab_run.fbx',
  'fbx/pab_arnaud.fbx',
  'fbx/maya_kenney_character_7700_binary.fbx',
  'fbx/maya_game_sausage_7500_binary_combined.fbx',
  'fbx/maya_game_sausage_7500_ascii_combined.fbx',
];
/** The run has sparse cubic keys, which the peers join with straight lines. */
const toleranceCm = (name) => (name === 'fbx/pab_run.fbx' ? 2 : 0.01);
const real = (name) => sharedData(`mocap/${name}`);
const read = (path) =>
  path.endsWith('.bvh') ? readBvh(readFileSync(path), 'take') : readFbx(readFileSync(path));

/** The furthest that a joint lies from the peer's, over all poses. `toPeer` converts one of our positions. */
function worstGap(scene, clip, poses, toPeer = (position) => position) {
  const names = scene.skeleton.filter(({ kind }) => kind === 'joint').map(({ name }) => name);
  const gaps = poses.flatMap(({ frame, seconds = frame / (clip?.frameRate ?? 1), joints }) => {
    const ours = jointsAt(scene, clip, seconds);
    return names
      .filter((name) => joints[name])
      .map((name) => vec3.distance(toPeer(ours[name]), joints[name]));
  });
  expect(gaps.length).toBeGreaterThanOrEqual((poses.length * names.length) / 2);
  return Math.max(...gaps);
}

/** Into Blender's metres and Z-up by what `space` says, and then some quarter turns, for a space has no front. */
const toBlender =
  ({ up, cmPerUnit }, quarterTurns) =>
  (position) => {
    const axis = 'xyz'.indexOf(up);
    let [x, y] = [position[(axis + 1) % 3], position[(axis + 2) % 3]];
    for (let turn = 0; turn < quarterTurns; turn++) [x, y] = [-y, x];
    return vec3.scale([x, y, position[axis]], cmPerUnit / 100);
  };
const worstGapInBlenderCm = (scene, poses) =>
  100 *
  Math.min(
    ...[0, 1, 2, 3].map((turns) => worstGap(scene, scene.clips[0], poses, toBlender(scene.space, turns))),
  );

describeWithData('real files', () => {
  describeUnless(reasonToSkip('assimp'), 'beside assimp', () => {
    test.each([...BVH_FILES, ...FBX_FILES.filter((name) => !/arnaud|run/.test(name))])('%s', (name) => {
      const scene = read(real(name));
      const clips = assimpJoints(real(name));
      expect(scene.clips).toHaveLength(clips.length);
      clips.forEach(({ name: take, poses }, index) => {
        // This take scales its joints, and assimp knows no segment scale compensation.
        if (take === 'deform') return;
        const clip = scene.clips[index];
        const onTimeline = poses.map((pose) => ({ ...pose, seconds: pose.seconds + timeRange(clip).start }));
        expect(worstGap(scene, clip, onTimeline) * scene.space.cmPerUnit).toBeLessThan(0.01);
      });
    });
  });

  describeUnless(reasonToSkip('blender'), 'beside Blender', () => {
    // Blender reads no ASCII FBX.
    const names = [...BVH_FILES, ...FBX_FILES.filter((name) => !name.includes('ascii'))];
    let results;
    beforeAll(() => void (results = blenderJoints(names.map((name) => ({ path: real(name) })))));

    test.each(names)('%s', (name) => {
      const [scene, poses] = [read(real(name)), results[names.indexOf(name)]];
      const gap = name.endsWith('.bvh')
        ? worstGap(scene, scene.clips[0], poses) * scene.space.cmPerUnit
        : worstGapInBlenderCm(scene, poses);
      expect(gap).toBeLessThan(toleranceCm(name));
    });
  });
});

describeUnless(reasonToSkip('blender'), 'files that Blender writes', () => {
  const exports = {
    'default.fbx': {},
    'z-up.fbx': { axis_up: 'Z', axis_forward: 'Y' },
    'x-forward.fbx': { axis_up: 'Z', axis_forward: 'X' },
    'x-up.fbx': { axis_up: 'X', axis_forward: '-Y' },
    'metres.fbx': { apply_scale_options: 'FBX_SCALE_ALL' },
    'baked-space.fbx': { bake_space_transform: true, apply_scale_options: 'FBX_SCALE_UNITS' },
    'bone-axes.fbx': { primary_bone_axis: 'X', secondary_bone_axis: '-Y', add_leaf_bones: false },
    'scene-take.fbx': {
      bake_anim_use_all_actions: false,
      bake_anim_use_nla_strips: false,
      armature_nodetype: 'ROOT',
    },
    'metres.bvh': {},
    'centimetres.bvh': { global_scale: 100, rotate_mode: 'ZXY' },
    'inches.bvh': { global_scale: 100 / 2.54, rotate_mode: 'YZX', root_transform_only: true },
    'millimetres.bvh': { global_scale: 1000, rotate_mode: 'XZY' },
  };
  const names = Object.keys(exports);
  const folder = scratchFolder();
  let results;
  beforeAll(() => {
    results = blenderJoints(names.map((name) => ({ path: join(folder, name), write: exports[name] })));
  });

  test.each(names)('%s comes back upright, at its size and not mirrored', (name) => {
    const scene = read(join(folder, name));
    expect(scene.clips.map(({ frameRate }) => frameRate)).toEqual([24]);
    expect(worstGapInBlenderCm(scene, results[names.indexOf(name)])).toBeLessThan(0.01);
  });
});
