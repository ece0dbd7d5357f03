import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { createFbx } from '../../../../bridge/formats/fbx/write/create.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { scratchFolder, takeforge } from '../../../support/cli.js';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { describeUnless, describeWithData, sharedData } from '../../../support/shared.js';
import { repaired } from '../fbx/parked.js';
import { measureSdkGap } from './agreement.js';
import { blenderJoints, reasonToSkip } from './peers.js';
import { IK_DRIVERS, measureIkGap, measureOthersGap, playInSdk } from './sdk.js';

describeUnless(reasonToSkip('blender'), 'parked files that Blender writes', () => {
  const exports = {
    default: {},
    'for-unreal': {
      axis_up: 'Z',
      axis_forward: 'Y',
      add_leaf_bones: false,
      apply_scale_options: 'FBX_SCALE_ALL',
    },
    'unkeyed-ik': {
      bake_anim_use_all_bones: false,
      bake_anim_force_startend_keying: false,
      bake_anim_simplify_factor: 1,
      primary_bone_axis: 'X',
      secondary_bone_axis: '-Y',
    },
  };
  const names = Object.keys(exports);
  const folder = scratchFolder();
  const pathOf = (name, stage) => join(folder, `${name}-${stage}.fbx`);
  let inBlender;
  beforeAll(() => {
    blenderJoints(
      names.map((name) => ({ path: pathOf(name, 'parked'), write: { ...exports[name], parked: true } })),
    );
    for (const name of names) {
      const bytes = repaired(readFileSync(pathOf(name, 'parked')));
      writeFileSync(pathOf(name, 'repaired'), bytes);
      writeFileSync(pathOf(name, 'new'), Buffer.concat(createFbx(readFbx(bytes)).parts));
    }
    const paths = names.flatMap((name) => ['parked', 'repaired', 'new'].map((stage) => pathOf(name, stage)));
    inBlender = new Map(
      blenderJoints(paths.map((path) => ({ path }))).map((poses, index) => [paths[index], poses]),
    );
  });

  test.each(names)('%s is repaired for the FBX SDK', (name) => {
    const [before, after] = ['parked', 'repaired'].map((stage) =>
      playInSdk(readFileSync(pathOf(name, stage)), 24),
    );
    expect(measureIkGap(before).cm).toBeGreaterThan(10);
    expect(measureIkGap(after)).toEqual({ cm: expect.closeTo(0, 2), degrees: expect.closeTo(0, 2) });
    expect(measureOthersGap(before, after).cm).toBe(0);
  });

  test.each(names)('%s is repaired for Blender, in place and as a new file', (name) => {
    const worstGapCm = (stage) => {
      const poses = inBlender.get(pathOf(name, stage));
      expect(poses).toHaveLength(11);
      return (
        100 *
        Math.max(
          ...poses.flatMap(({ joints }) =>
            Object.entries(IK_DRIVERS).map(([bone, driver]) => vec3.distance(joints[bone], joints[driver])),
          ),
        )
      );
    };
    expect(worstGapCm('parked')).toBeGreaterThan(10);
    expect(worstGapCm('repaired')).toBeLessThan(0.01);
    expect(worstGapCm('new')).toBeLessThan(0.01);
    const heights = (stage) => inBlender.get(pathOf(name, stage)).map(({ joints }) => joints.head[2]);
    expect(heights('new')).toEqual(heights('parked').map((metres) => expect.closeTo(metres, 4)));
  });
});

describeWithData('real files', () => {
  test('a clip that is retargeted onto an FBX plays in the FBX SDK as its glTF twin does', async () => {
    const folder = scratchFolder();
    const [target, fbx, glb] = ['target.fbx', 'walk.fbx', 'walk.glb'].map((name) => join(folder, name));
    expect(takeforge(['convert', sharedData('parked/mannequin.glb'), '--out', target]).status).toBe(0);
    for (const out of [fbx, glb])
      expect(
        takeforge(['retarget', sharedData('mocap/fbx/pab_walk.fbx'), '--to', target, '--out', out]).status,
      ).toBe(0);
    const [twin, played] = [await readAsset(glb), playInSdk(readFileSync(fbx))];
    expect(played.clips).toHaveLength(1);
    expect(played.parents.get('root')).toBeUndefined();
    expect(measureSdkGap(twin, twin.clips.at(-1), played.clips[0]).cm).toBeLessThan(0.01);
  });
});
