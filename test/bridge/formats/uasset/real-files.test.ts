import { readdirSync } from 'node:fs';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { openPackage, type OpenedPackage } from '../../../../bridge/workspace/unreal/open-package.js';
import { positionAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import { keyTimes } from '../../../../core/animation/timeline.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { describeWithData, sharedData } from '../../../support/shared.js';

function play(engine, name) {
  const folder = sharedData(`uasset/ue-${engine}`);
  const file = readdirSync(folder, { recursive: true }).find((path: string) =>
    path.endsWith(`${name}.uasset`),
  );
  const opened = openPackage(`${folder}/${file}`) as OpenedPackage;
  const [clip] = opened.clips;
  return { ...opened, clip, playback: Playback.of({ ...opened, clip }, keyTimes(clip.tracks)) };
}

describeWithData('packages saved by real editors', () => {
  // The figures are those of the data's README, which another reader gave.
  test.each([
    ['4.24', 'run_Root_Run', 17, 24, 339.9, [17.38, 34.94, 21.78]],
    ['5.2', 'run_Root_Run', 17, 24, 339.9, [17.38, 34.94, 21.78]],
    ['5.7', 'runRoot_Run', 17, 24, 339.9, [17.38, 34.94, 21.78]],
    ['4.27', 'Barbarian_Anim_Walking_A', 33, 30, 10.58, [1.71, -1.29, 1.4]],
    ['4.27', 'Barbarian_Anim_Dodge_Left', 13, 30, 6.41, [6.24, 0.57, 2.16]],
    ['5.4', 'Knight_Running_A', 25, 30, 148.36, [17.09, -20.81, 35.83]],
    ['5.5', 'Barbarian_Anim_Walking_A', 33, 30, 105.78, [17.09, -12.89, 14.01]],
    ['5.6', 'Knight_Anim_Walking_A', 33, 30, 105.78, [17.09, -12.89, 14.01]],
  ])('%s %s has the known keys and foot path', (engine, name, keys, rate, travel, atFrame8) => {
    const { clip, skeleton, playback, assetPath, notes } = play(engine, name);
    expect([clip.name, playback.times.length, clip.frameRate, notes]).toEqual([name, keys, rate, []]);
    expect(assetPath).toMatch(new RegExp(`^/Game/(\\w+/)+${name}$`));
    const foot = playback.component(skeleton.findIndex((bone) => /^(foot_l|LeftFoot)$/.test(bone.name)));
    const path = Array.from(playback.times, (_, frame) => positionAt(foot, frame));
    expect(path.slice(1).reduce((sum, point, at) => sum + vec3.distance(point, path[at]), 0)).toBeCloseTo(
      travel,
      1,
    );
    expect(vec3.distance(path[8], atFrame8 as any)).toBeLessThan(0.01);
  });

  test.each([
    ['4.27', 'Barbarian_Anim_', 'Walking_A', 10],
    ['4.27', 'Barbarian_Anim_', 'Dodge_Left', 10],
    ['5.4', 'Knight_', 'Walking_A', 1],
    ['5.4', 'Knight_', 'Running_A', 1],
    ['5.4', 'Knight_', 'Dodge_Left', 1],
    ['5.5', 'Barbarian_Anim_', 'Walking_A', 1],
    ['5.6', 'Knight_Anim_', 'Walking_A', 1],
  ])('%s %s%s agrees with its glTF twin to 0.1 cm', async (engine, prefix, name, scale) => {
    const { skeleton, playback } = play(engine, prefix + name);
    const gltf = await readAsset(sharedData('rigs/kaykit-knight.glb'));
    const twin = Playback.of(
      { ...gltf, clip: gltf.clips.find((clip) => clip.name === name) },
      playback.times,
    );
    const gaps = gltf.skeleton.flatMap(({ name: twinName, kind }, twinBone) => {
      const bone = skeleton.findIndex((each) => each.name === twinName.replaceAll('.', '_'));
      if (bone < 0 || kind !== 'joint') return [];
      return Array.from(playback.times, (_, frame) => {
        const [x, y, z] = positionAt(twin.component(twinBone), frame);
        return vec3.distance(vec3.scale(positionAt(playback.component(bone), frame), scale), [
          100 * x,
          100 * z,
          100 * y,
        ]);
      });
    });
    expect(gaps.length).toBeGreaterThan(30 * playback.times.length);
    expect(Math.max(...gaps)).toBeLessThan(0.1);
  });
});
