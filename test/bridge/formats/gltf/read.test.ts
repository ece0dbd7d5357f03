import { writeFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { transformAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import { scratchFolder } from '../../../support/cli.js';
import { editGlb } from '../../../support/gltf-file.js';
import { degreesBetween, loadOracle } from '../../../support/oracle.js';
import { SMALL_RIG, SWAY, takeOf, writeTake } from '../../../support/rigs.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { open } from './files.js';

describeWithData('real files', () => {
  test.each([
    'gltf-spec/InterpolationTest/interpolation_test.gltf',
    'gltf-spec/RiggedSimple/glTF-Embedded/RiggedSimple.gltf',
    'rigs/CesiumMan.glb',
    'rigs/RobotExpressive.glb',
    'rigs/mannequiny-meshopt.glb',
    'rigs/mannequiny-draco.glb',
    'rigs/test.vrma',
  ])('%s plays as it does in three.js', async (file) => {
    const [asset, oracle] = [await readAsset(sharedData(file)), await loadOracle(sharedData(file))];
    let [distance, degrees] = [0, 0];
    asset.clips.forEach((clip, index) => {
      const { start, end } = timeRange(clip);
      const times = Float32Array.from([0, 0.137, 0.51, 0.93, 1.2], (share) => start + share * (end - start));
      const playback = Playback.of({ ...asset, clip }, times);
      times.forEach((time, frame) => {
        const pose = oracle.clip(index).pose(time);
        asset.document.nodeOfBone.forEach((node, bone) => {
          const [ours, theirs] = [transformAt(playback.component(bone), frame), pose(node)];
          if (theirs.scale.length() === 0 || Math.min(...ours.scale) === 0) return;
          distance = Math.max(
            distance,
            theirs.position.distanceTo(theirs.position.clone().fromArray(ours.translation)),
          );
          degrees = Math.max(
            degrees,
            degreesBetween(theirs.rotation, theirs.rotation.clone().fromArray(ours.rotation)),
          );
        });
      });
    });
    expect(asset.clips.length).toBeGreaterThan(0);
    expect(distance).toBeLessThan(1e-4);
    expect(degrees).toBeLessThan(0.01);
  });

  test.each([
    ['parked/jog.glb', 100],
    ['parked/mocap-run.glb', 1],
    ['rigs/kenney-human.glb', 100],
    ['rigs/RobotExpressive.glb', 100],
    ['rigs/Fox.glb', 1],
  ])('a unit of %s is %d cm', async (file, cm) =>
    expect((await readAsset(sharedData(file))).space.cmPerUnit).toBe(cm),
  );

  test('VRM roles are read', async () => {
    const { skeleton } = await readAsset(sharedData('rigs/test.vrma'));
    expect(skeleton.find(({ declaredRole }) => declaredRole === 'leftUpperLeg').name).toBe('leftUpperLeg');
  });
});

test.each([
  [1, 100, []],
  [100, 1, [expect.stringContaining('taken to be in centimetres')]],
])('with bones of %d units, a unit is %d cm', async (length, cmPerUnit, notes) => {
  const path = editGlb(await writeTake(takeOf(SMALL_RIG, SWAY)), (json) => {
    json.asset.minVersion = '2.0';
    for (const node of json.nodes) node.translation &&= node.translation.map((value) => value * length);
  });
  expect(await open(path)).toMatchObject({ space: { cmPerUnit }, notes });
});

describe('bad input is named', () => {
  const small = () => writeTake(takeOf(SMALL_RIG, SWAY));
  const [TIMES, VALUES] = [0, 12];

  test.each<[string, any, RegExp]>([
    ['a cycle', (json) => (json.nodes[2].children = [0]), /cycle: node "\w+" is its own ancestor/],
    ['two parents', (json) => (json.nodes[2].children = [3]), /node "foot_r" has two parents/],
    [
      'a child out of range',
      (json) => json.nodes[1].children.push(99),
      /node "pelvis" refers to child node 99, which is out of range/,
    ],
    [
      'a target out of range',
      (json) => (json.animations[0].channels[0].target.node = -1),
      /clip "Clip" refers to node -1/,
    ],
    [
      'a NaN key',
      (_, bin) => bin.writeFloatLE(NaN, VALUES + 16),
      /the rotation of node "pelvis" has NaN at key 1/,
    ],
    ['backward times', (_, bin) => bin.writeFloatLE(0.25, TIMES + 8), /times that run backwards at key 2/],
    ['a billion seconds', (_, bin) => bin.writeFloatLE(1e9, TIMES + 8), /1000000000 seconds, past the limit/],
    ['a huge accessor', (json) => (json.accessors[0].count = 2e9), /accessor 0 claims 2000000000 elements/],
    [
      'a huge accessor with no data',
      (json) => (json.accessors[0] = { ...json.accessors[0], bufferView: undefined, count: 2e9 }),
      /far more data/,
    ],
    ['too few values', (json) => (json.accessors[1].count = 2), /3 times but 2 values/],
    [
      'a broken rest pose',
      (json) => (json.nodes[1].scale = [1, null, 1]),
      /the scale of node "pelvis" is not 3 finite numbers/,
    ],
    [
      'a missing buffer',
      (json) => (json.buffers[0].uri = 'gone.bin'),
      /its buffer "gone.bin" cannot be read: there is no such file/,
    ],
    ['a buffer with a URL', (json) => (json.buffers[0].uri = 'file:take.bin'), /is not a local file/],
    ['a later minVersion', (json) => (json.asset.minVersion = '2.1'), /needs a reader of glTF "2.1"/],
    ['glTF 1', (json) => (json.asset.version = '1.0'), /version "1.0". Export it as glTF 2.0/],
    [
      'too deep a hierarchy',
      (json) =>
        (json.nodes = Array.from({ length: 2000 }, (_, i) => ({ children: i < 1999 ? [i + 1] : [] }))),
      /1001 levels, past the limit/,
    ],
  ])('%s', async (_, edit, message) => {
    await expect(readAsset(editGlb(await small(), edit))).rejects.toThrow(message);
  });

  test.each<[string, any, RegExp]>([
    ['an empty file', () => '', /it is empty/],
    ['a truncated file', (bytes) => bytes.subarray(0, -9), /truncated/],
    [
      'a Git LFS pointer',
      () => 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n',
      /git lfs pull/,
    ],
    ['another format', () => '<html>', /not a glTF, FBX or BVH file/],
    ['other JSON', () => '{"name": 1}', /JSON, but not glTF/],
    ['truncated JSON', () => '{"asset": {', /JSON is cut short/],
  ])('%s', async (_, contentOf, message) => {
    const path = join(scratchFolder(), 'bad.glb');
    writeFileSync(path, contentOf(readFileSync(await small())));
    await expect(readAsset(path)).rejects.toThrow(message);
  });
});
