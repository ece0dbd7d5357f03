import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadOracle } from '../support/oracle.js';
import { expectInSync, expectShape, FEET, HANDS, measureGap, readJson, workspace } from './release.js';

const COMMON = '--out= --force --json';
/** `=` marks a flag that takes a value. */
const FLAGS = {
  check: '--strict --ignore= --clip= --map= --rules= --jobs= --json',
  review: '--no-open --map=',
  'sync-ik': `--no-hands --only-parked --rules= --clip= --dry-run --jobs= ${COMMON}`,
  'foot-lock': `--clip= --stretch --speed= --map= --dry-run --jobs= ${COMMON}`,
  retarget: `--to= --clip= --name= --then= --root-motion= --drop-reference-pose --map= --save-map= --jobs= ${COMMON}`,
  'add-ik-bones': `--map= --jobs= ${COMMON}`,
  'leg extract': `--clip= --map= ${COMMON}`,
  'leg bake': `--controls= --clip= --map= ${COMMON}`,
  undo: '--json',
  serve: '--until-stdin-closes',
};

let w: ReturnType<typeof workspace>;
beforeEach(() => void (w = workspace()));

function fillFolder(files) {
  for (const [name, sample] of Object.entries<string>(files)) cpSync(w.at(sample), w.at(name));
}

test.each(Object.entries(FLAGS))('%s keeps its flags', (command, flags) => {
  const listed = [...w.run(`${command} --help`).matchAll(/(--[a-z-]+)(?=(?:, --[a-z-]+)*( <)?)/g)];
  const spellings = listed.map(([, flag, value]) => flag + (value ? '=' : ''));
  expect(flags.split(' ').filter((flag) => !spellings.includes(flag))).toEqual([]);
});

test('--version prints the bare number', () => {
  expect(w.run('--version')).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
});

describe('check', () => {
  test('exits 1 on an error, and names its repair', () => {
    const run = w.run('check walk.glb --clip Walk --jobs 1 --json', 1);
    expectShape('check', run);
    expect(run).toMatchObject({ tool: 'check', summary: { files: 1, failed: 0, clips: 1 } });
    expect(run.summary.errors).toBeGreaterThan(0);
    expect(run.files[0].clips[0]).toMatchObject({ clip: 'Walk', frames: 31, frameRate: 30 });
    expect(run.files[0].clips[0].findings.find(({ bone }) => bone === 'ik_foot_l')).toMatchObject({
      code: 'ik-parked',
      severity: 'error',
      measured: { value: expect.closeTo(31.38, 1), unit: 'cm' },
      repair: 'sync-ik',
      command: 'takeforge sync-ik walk.glb',
    });
  });

  test('exits 0 on a sound clip, even with --strict', () => void w.run('check hero.glb --strict'));

  test('exits 1 on a warning only with --strict', () => {
    const bvh = w.bytes('capture.bvh').toString();
    const farther = bvh.replace(/^0 0 ([\d.]+) /gm, (_, z) => `0 0 ${1.4 * z} `);
    writeFileSync(w.at('skate.bvh'), farther);
    expect(w.run('check skate.bvh --json').summary.warnings).toBeGreaterThan(0);
    w.run('check skate.bvh --strict', 1);
  });

  test('--ignore takes lists and repeats', () => {
    w.run('check walk.glb --ignore ik-parked,ik-drift --ignore foot-slide');
  });
});

describe('sync-ik', () => {
  test('repairs in place, once, and undo takes it back', async () => {
    const before = w.bytes('walk.glb');
    const run = w.run('sync-ik walk.glb --json');
    expectShape('sync-ik', run);
    expect(run).toMatchObject({
      tool: 'sync-ik',
      files: [
        { file: 'walk.glb', output: 'walk.glb', clips: [{ clip: 'Walk', status: 'repaired', keys: 31 }] },
      ],
      summary: { files: 1, failed: 0, written: 1, repaired: 1, inSync: 0, kept: 0, noIkBones: 0 },
    });
    expect(run.files[0].clips[0].bones[0]).toMatchObject({
      bone: 'ik_foot_l',
      driver: 'foot_l',
      state: 'parked',
      action: 'baked',
      gapCm: { before: expect.closeTo(31.38, 1), after: expect.closeTo(0, 2) },
    });
    await expectInSync(w.at('walk.glb'));

    const again = w.run('sync-ik walk.glb hero.glb --json');
    const statuses = Object.fromEntries(again.files.map(({ file, clips }) => [file, clips[0].status]));
    expect(statuses).toEqual({ 'walk.glb': 'in-sync', 'hero.glb': 'no-ik-bones' });
    expect(again.summary).toMatchObject({ written: 0, inSync: 1, noIkBones: 1 });

    const undo = w.run('undo walk.glb --json');
    expectShape('undo', undo);
    expect(undo).toMatchObject({
      tool: 'undo',
      files: [{ file: 'walk.glb', restored: true }],
      summary: { restored: 1 },
    });
    expect(w.bytes('walk.glb')).toEqual(before);
  });

  test('--dry-run and --out leave the input alone, and --no-hands the hands', async () => {
    const before = w.bytes('walk.glb');
    expect(w.run('sync-ik walk.glb --dry-run --json').summary).toMatchObject({ repaired: 1, written: 0 });
    w.run('sync-ik walk.glb --no-hands --only-parked --clip Walk --out feet.gltf');
    expect(w.bytes('walk.glb')).toEqual(before);
    await expectInSync(w.at('feet.gltf'), FEET);
    expect((await measureGap(w.at('feet.gltf'), HANDS)).cm).toBeGreaterThan(10);
  });

  test('--out mirrors a folder, and one bad file does not stop the rest', async () => {
    fillFolder({ 'in/a.glb': 'walk.glb', 'in/deep/b.fbx': 'export.fbx' });
    writeFileSync(w.at('in/empty.glb'), '');
    const run = w.run('sync-ik in --out out --jobs 2 --json', 2);
    expect(run.summary).toMatchObject({ files: 3, failed: 1, written: 2 });
    expect(run.files.map(({ output, error }) => output ?? error.code).sort()).toEqual(
      ['empty-file', join('out', 'a.glb'), join('out', 'deep', 'b.glb')].sort(),
    );
    await expectInSync(w.at('out/deep/b.glb'));
  });

  test('expands wildcards, and undo takes a folder', () => {
    fillFolder({ 'in/a1.glb': 'walk.glb', 'in/deep/a2.glb': 'walk.glb', 'in/b.glb': 'walk.glb' });
    expect(w.run('sync-ik in/**/a?.glb --json').summary).toMatchObject({ files: 2, written: 2 });
    expect(w.run('undo in --json').summary).toMatchObject({ failed: 0, restored: 2 });
  });
});

describe('foot-lock', () => {
  test('writes a _FootLock copy, and replaces one only with --force', async () => {
    const run = w.run('foot-lock slide.glb --json');
    expectShape('foot-lock', run);
    expect(run).toMatchObject({
      tool: 'foot-lock',
      files: [{ output: 'slide_FootLock.glb', clips: [{ clip: 'Walk', status: 'locked', inPlace: false }] }],
      summary: { files: 1, failed: 0, written: 1, locked: 1, still: 0, noContacts: 0 },
    });
    const { pose } = (await loadOracle(w.at('slide_FootLock.glb'))).clip('Walk');
    expect(pose(0.1)('ball_l').position.distanceTo(pose(0.4)('ball_l').position)).toBeLessThan(0.002);
    await expectInSync(w.at('slide_FootLock.glb'), FEET);

    expect(w.run('foot-lock slide.glb --json', 2).files[0].error.code).toBe('exists');
    w.run('foot-lock slide.glb --force --stretch --clip Walk');
  });

  test('the copy of an FBX or a BVH is a .glb', () => {
    const outputs = w.run('foot-lock capture.bvh export.fbx --json').files.map(({ output }) => output);
    expect(outputs).toEqual(['capture_FootLock.glb', 'export_FootLock.glb']);
  });

  test('--speed fits an in-place clip, and --dry-run writes nothing', () => {
    writeFileSync(
      w.at('spot.bvh'),
      w
        .bytes('capture.bvh')
        .toString()
        .replace(/^0 0 [\d.]+ /gm, '0 0 0 '),
    );
    const [clip] = w.run('foot-lock spot.bvh --speed 105 --dry-run --json').files[0].clips;
    expect(clip).toMatchObject({
      status: 'locked',
      inPlace: true,
      groundSpeedCmPerSecond: expect.closeTo(105, 0),
    });
    expect(existsSync(w.at('spot_FootLock.glb'))).toBe(false);
  });
});

describe('retarget', () => {
  const measureTravel = async (name, bone) => {
    const { pose } = (await loadOracle(w.at(name))).clips.at(-1);
    return Math.round(100 * pose(0)(bone).position.distanceTo(pose(1)(bone).position));
  };

  test('writes a _Retarget copy of the target, with the IK bones baked', async () => {
    const run = w.run('retarget hero.glb --to walk.glb --json');
    expectShape('retarget', run);
    expect(run).toMatchObject({ tool: 'retarget', summary: { files: 1, failed: 0, written: 1, clips: 1 } });
    expect(run.files[0]).toMatchObject({ file: 'hero.glb', output: 'walk_hero_Retarget.glb' });
    expect(run.files[0].clips[0]).toMatchObject({
      clip: 'Walk',
      name: 'Walk_Retarget',
      rootMotion: 'keep',
      then: expect.arrayContaining(['foot-lock', 'sync-ik']),
      map: { version: 1, source: { leftFoot: 'LeftFoot' }, target: { leftFoot: 'foot_l' } },
    });
    const output = w.at('walk_hero_Retarget.glb');
    expect((await loadOracle(output)).clips.map(({ name }) => name)).toEqual(['Walk', 'Walk_Retarget']);
    expect(
      (await measureGap(output, { foot_l: 'foot_l', hand_r: 'hand_r' }, w.at('walk.glb'))).cm,
    ).toBeLessThan(0.5);
    await expectInSync(output);
  });

  test('takes its options, from FBX and BVH too', async () => {
    const line = 'retarget export.fbx --to hero.glb --clip Walk --name Spot --then none --root-motion remove';
    const [clip] = w.run(`${line} --drop-reference-pose --save-map m.json --json`).files[0].clips;
    expect(clip).toMatchObject({ name: 'Spot', then: [], rootMotion: 'remove', keys: 31 });
    expect(await measureTravel('hero_export_Retarget.glb', 'Hips')).toBe(0);
    expect(readJson(w.at('m.json'))).toMatchObject({ source: { hips: 'pelvis' }, target: { hips: 'Hips' } });

    w.run('retarget capture.bvh --to walk.glb --then sync-ik,foot-lock --root-motion extract --out o.glb');
    expect(await measureTravel('o.glb', 'root')).toBe(100);
  });
});

test('add-ik-bones writes an _IkBones copy', async () => {
  const run = w.run('add-ik-bones hero.glb --json');
  expectShape('add-ik-bones', run);
  expect(run).toMatchObject({
    tool: 'add-ik-bones',
    files: [{ output: 'hero_IkBones.glb' }],
    summary: { written: 1 },
  });
  expect(run.files[0].added.toSorted()).toEqual(
    ['ik_foot_root', 'ik_hand_root', ...Object.keys({ ...FEET, ...HANDS })].sort(),
  );
  await expectInSync(w.at('hero_IkBones.glb'), { ik_foot_l: 'LeftFoot', ik_hand_gun: 'RightHand' });
});

test('leg extract and leg bake write _Legs files', async () => {
  const extracted = w.run('leg extract walk.glb --json');
  expectShape('leg-extract', extracted);
  expect(extracted).toMatchObject({
    tool: 'leg-extract',
    files: [{ output: 'walk_Legs.json', clip: 'Walk' }],
  });
  const baked = w.run('leg bake frozen.glb --controls walk_Legs.json --json');
  expectShape('leg-bake', baked);
  expect(baked).toMatchObject({
    tool: 'leg-bake',
    files: [{ output: 'frozen_Legs.glb' }],
    summary: { written: 1 },
  });
  await expectInSync(w.at('frozen_Legs.glb'), FEET);
});

test('install-plugin installs and enables the plugin', () => {
  mkdirSync(w.at('Game'));
  writeFileSync(w.at('Game/Game.uproject'), '{ "FileVersion": 3, "EngineAssociation": "5.4" }');
  w.run('install-plugin Game');
  expect(existsSync(w.at('Game/Plugins/TakeForge/TakeForge.uplugin'))).toBe(true);
  expect(readJson(w.at('Game/Game.uproject')).Plugins).toContainEqual(
    expect.objectContaining({ Name: 'TakeForge', Enabled: true }),
  );
});

describe('errors exit 2, and keep their codes', () => {
  test('of files', () => {
    const bad = {
      'empty-file': '',
      'unknown-format': '{ "not": "glTF" }',
      'lfs-pointer': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12\n`,
      'damaged-file': w.bytes('walk.glb').subarray(0, 2000),
    };
    for (const [code, content] of Object.entries(bad)) writeFileSync(w.at(`${code}.glb`), content);
    writeFileSync(
      w.at('ik-naming.glb'),
      w.bytes('walk.glb').toString('latin1').replace('"foot_l"', '"pied_g"'),
      'latin1',
    );
    const names = [...Object.keys(bad), 'ik-naming', 'not-found'].map((code) => `${code}.glb`);
    const run = w.run(`sync-ik ${names.join(' ')} --json`, 2);
    expectShape('failed-file', run);
    expect(run.summary).toMatchObject({ files: names.length, failed: names.length });
    for (const { file, error } of run.files) expect(`${error.code}.glb`).toBe(file);
  });

  test.each([
    ['no-such-clip', 'check walk.glb --clip Run'],
    ['not-humanoid', 'foot-lock numbered.glb'],
    ['no-undo', 'undo walk.glb'],
  ])('%s', (code, line) => expect(w.run(`${line} --json`, 2).files[0].error.code).toBe(code));

  test.each([
    ['usage', 'sync-ik walk.glb --no-such-flag'],
    ['usage', 'retarget walk.glb'],
    ['usage', 'retarget walk.glb --to hero.glb --root-motion sideways'],
    ['invalid-file', 'sync-ik walk.glb --rules map.json'],
  ])('%s, for the wrong call "%s"', (code, line) => {
    expect(w.run(`${line} --json`, 2)).toMatchObject({ error: { code, message: expect.any(String) } });
  });
});
