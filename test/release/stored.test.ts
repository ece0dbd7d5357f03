import { createHash } from 'node:crypto';
import { readdirSync, renameSync } from 'node:fs';
import { Vector3 } from 'three';
import { readGltfFile } from '../support/gltf-file.js';
import { loadOracle } from '../support/oracle.js';
import { expectInSync, expectShape, FRAMES, measureGap, readJson, workspace } from './release.js';

const LEG_BONES = [
  'pelvis',
  ...['thigh', 'calf', 'foot', 'ball'].flatMap((name) => [`${name}_l`, `${name}_r`]),
];
const LEGS = Object.fromEntries(LEG_BONES.map((name) => [name, name]));

let w: ReturnType<typeof workspace>;
beforeEach(() => void (w = workspace()));

describe('follow rules', () => {
  test('with each field', async () => {
    w.run('sync-ik walk.glb --rules rules.json');
    await expectInSync(w.at('walk.glb'), { ik_foot_l: 'foot_r' });
    const { clips, rest } = await loadOracle(w.at('walk.glb'));
    const offset = (pose) => pose('ball_r').matrix.clone().invert().multiply(pose('ik_foot_r').matrix);
    const shift = (pose) => new Vector3().setFromMatrixPosition(offset(pose));
    for (const pose of FRAMES.map(clips[0].pose)) {
      expect(shift(pose).distanceTo(shift(rest))).toBeLessThan(1e-4);
      expect(pose('ik_hand_gun').position.distanceTo(pose('head').position)).toBeLessThan(1e-4);
    }
    expect(w.run('check walk.glb --rules rules.json --json').summary.errors).toBe(0);
  });

  test('as a bare list, in UTF-16, with comments and any letter case', async () => {
    w.run('sync-ik walk.glb --rules rules-utf16.json');
    await expectInSync(w.at('walk.glb'), { ik_foot_l: 'foot_r' });
  });
});

describe('bone maps', () => {
  test('one written by hand gives a nameless rig its roles', async () => {
    const [clip] = w.run('retarget numbered.glb --to walk.glb --map map.json --out o.glb --json').files[0]
      .clips;
    expect(clip.map.source).toMatchObject(readJson(w.at('map.json')).bones);
    expect((await measureGap(w.at('o.glb'), LEGS, w.at('walk.glb'))).cm).toBeLessThan(0.5);
  });

  test('one from --save-map is obeyed in full', () => {
    const [clip] = w.run('retarget walk.glb --to hero.glb --map saved-map.json --json').files[0].clips;
    const { source, target } = readJson(w.at('saved-map.json'));
    expect(clip.map).toMatchObject({ source, target });
  });
});

describe('leg controls', () => {
  test.each([
    ['extracted', 'frozen.glb --controls legs.json', 'walk.glb'],
    [
      'with a saved stance',
      'frozen-capture.bvh --controls legs-with-stance.json --clip frozen-capture',
      'walk.glb',
    ],
    ['written by hand', 'walk.glb --controls legs-by-hand.json', 'legs-by-hand-baked.glb'],
  ])('%s, they give the same joints', async (_, line, expected) => {
    w.run(`leg bake ${line} --out o.glb`);
    expect((await measureGap(w.at('o.glb'), LEGS, w.at(expected))).cm).toBeLessThan(0.05);
  });
});

describe('provenance', () => {
  const readRecord = (name) =>
    readGltfFile(w.at(name)).json.animations.find(({ name }) => name === 'Stroll').extras.takeforge;

  test('a record outlives an edit of its clip', () => {
    w.run('add-ik-bones provenance.glb --out o.glb');
    expect(readRecord('o.glb')).toMatchObject(readRecord('provenance.glb'));
  });

  test('a new record has the same fields', () => {
    w.run('retarget walk.glb --to hero.glb --name Stroll --out o.glb');
    expectShape('provenance', readRecord('o.glb'));
    const { source, target, clip, tool } = readRecord('provenance.glb');
    expect(readRecord('o.glb')).toMatchObject({ source, target, clip, tool });
  });
});

test('driver marks say what each added IK bone follows', async () => {
  const drivers = {
    ik_foot_l: 'LeftFoot',
    ik_foot_r: 'RightFoot',
    ik_hand_gun: 'RightHand',
    ik_hand_l: 'LeftHand',
    ik_hand_r: 'RightHand',
  };
  const [clip] = w.run('sync-ik driver-marks.glb --json').files[0].clips;
  expect(clip.status).toBe('in-sync');
  expect(Object.fromEntries(clip.bones.map(({ bone, driver }) => [bone, driver]))).toEqual(drivers);
  w.run('retarget slide.glb --to driver-marks.glb --out o.glb');
  await expectInSync(w.at('o.glb'), drivers);
});

describe('undo copies', () => {
  // A copy's name holds a hash of its file's real path, which differs from one run of the test to the next.
  beforeEach(() => {
    const pathHash = createHash('sha256').update(w.at('written-twice.glb')).digest('hex').slice(0, 32);
    for (const name of readdirSync(w.at('home/undo/v1')))
      renameSync(
        w.at('home/undo/v1', name),
        w.at('home/undo/v1', name.split('-').with(2, pathHash).join('-')),
      );
  });

  test('restore one write at a time, byte for byte', () => {
    w.run('undo written-twice.glb');
    expect(w.bytes('written-twice.glb')).toHaveLength(14908);
    w.run('undo written-twice.glb');
    expect(w.bytes('written-twice.glb')).toEqual(w.bytes('walk.glb'));
  });

  test('are found through a folder, below a newer write', () => {
    w.run('sync-ik written-twice.glb --rules rules.json');
    for (let write = 0; write < 3; write++) w.run('undo .');
    expect(w.bytes('written-twice.glb')).toEqual(w.bytes('walk.glb'));
  });
});
