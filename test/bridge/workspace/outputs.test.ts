import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { runOnFile } from '../../../bench/run-tool.js';
import { read, syncIk, trim, write } from '../../../bridge/api/index.js';
import { nameOutputs } from '../../../bridge/workspace/output-names.js';
import { readAsset } from '../../../bridge/workspace/read.js';
import { explained } from '../../../bridge/workspace/system-errors.js';
import { expandWildcards } from '../../../bridge/workspace/wildcards.js';
import { writeCopy, writeInPlace } from '../../../bridge/workspace/write-asset.js';
import { PROGRAM, scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { connectMcp } from '../../support/mcp.js';
import { loadOracle } from '../../support/oracle.js';
import {
  aboutZ,
  expectOnDrivers,
  keys,
  SMALL_RIG,
  SWAY,
  takeOf,
  writeRunner,
  writeTake,
} from '../../support/rigs.js';
import { describeUnless } from '../../support/shared.js';

const writeGltf = (path, tracks = SWAY) => writeTake(takeOf(SMALL_RIG, tracks), path);
const OTHER_SWAY = [keys('pelvis', 'rotation', [0, 0.5, 1], [aboutZ(0), aboutZ(-70), aboutZ(10)])];
const NEW_CLIP = [{ kind: 'add-clip', clip: takeOf(SMALL_RIG, SWAY).clip }] as any;

describe('a write over a file that was read', () => {
  test('is refused if another run wrote it meanwhile, even with --force', async () => {
    const hero = await writeRunner();
    const [first, second] = [await readAsset(hero), await readAsset(hero)];
    await writeCopy(first, NEW_CLIP, hero, { force: true, run: false });
    await expect(writeCopy(second, NEW_CLIP, hero, { force: true, run: false })).rejects.toMatchObject({
      code: 'stale',
    });
    expect((await loadOracle(hero)).clips).toHaveLength(2);
  });

  test('is refused if only its buffer changed', async () => {
    const path = await writeGltf(join(scratchFolder(), 'take.gltf'));
    const [asset, text] = [await readAsset(path), readFileSync(path, 'utf8')];
    appendFileSync(path.replace('.gltf', '.bin'), '\0\0\0\0');
    await expect(writeInPlace(asset, NEW_CLIP, { run: false })).rejects.toMatchObject({ code: 'stale' });
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('from the API may build on its own last write, and on no other', async () => {
    const path = await writeRunner();
    const original = await read(path);
    const feet = syncIk(original, { includeHands: false }).file;
    await write(feet);
    await write(syncIk(feet).file);
    await expectOnDrivers(path);
    await expect(write(trim(original, { frames: '2-9' }).file)).rejects.toMatchObject({ code: 'stale' });
  });
});

test.each([
  [
    ['walk/fast.bvh', 'walk_fast.bvh'],
    { target: 'hero.glb' },
    ['hero_walk_fast_R.glb', 'hero_walk_fast_2_R.glb'],
  ],
  [['a.glb', 'a.gltf'], { target: 'hero.glb' }, ['hero_a_R.glb', 'hero_a_gltf_R.glb']],
  [['Run.glb', 'run.glb', 'run_2.glb'], { out: 'o' }, ['o/Run_R.glb', 'o/run_3_R.glb', 'o/run_2_R.glb']],
  [['a.bvh', 'a.fbx', 'a_fbx.glb'], { extension: '.glb' }, ['a_bvh_R.glb', 'a_fbx_R.glb', 'a_fbx_glb_R.glb']],
])('the outputs of %j get names of their own', (paths, naming, names) => {
  const inputs = paths.map((path) => ({ path, mirror: path }));
  expect(nameOutputs(inputs, { suffix: '_R', ...naming })).toEqual(names.map((name) => join(name)));
});

describe('a copy of a .gltf', () => {
  test('stands alone after its buffer has changed, and so does the copy that undo brings back', async () => {
    const [source, out] = [scratchFolder(), scratchFolder()];
    const [path, copy] = [source, out].map((folder) => join(folder, 'take.gltf'));
    const footX = async () => (await loadOracle(copy)).clip(0).pose(0.5)('foot_l').position.x;
    await runOnFile('sync-ik', await writeGltf(path), { out });
    const before = await footX();
    await runOnFile('sync-ik', await writeGltf(path, OTHER_SWAY), { out, force: true });
    rmSync(source, { recursive: true });
    expect([before, await footX()].map(Math.sign)).toEqual([1, -1]);
    await expectOnDrivers(copy);
    takeforge(['undo', copy]);
    expect(await footX()).toBe(before);
  });

  test('takes along a buffer from outside its folder, and shares one with another copy made at once', async () => {
    const [source, out] = [scratchFolder(), scratchFolder()];
    const text = readFileSync(await writeGltf(join(source, 'take.gltf')), 'utf8').replace(
      'take.bin',
      '../take.bin',
    );
    mkdirSync(join(source, 'clips'));
    const paths = ['a', 'b'].map((name) => join(source, 'clips', `${name}.gltf`));
    for (const path of paths) writeFileSync(path, text);
    await Promise.all(paths.map((path) => runOnFile('sync-ik', path, { out })));
    rmSync(source, { recursive: true });
    expect(readdirSync(out)).toHaveLength(3);
    await expectOnDrivers(join(out, 'b.gltf'));
  });
});

test("a run says what it passed over, and takes a file that only looks like the tool's output", async () => {
  const cwd = scratchFolder();
  await writeRunner(join(cwd, 'a.glb'));
  writeFileSync(join(cwd, 'notes.txt'), '');
  scratchCopy(join(cwd, 'a.glb'), join(cwd, 'Jog_FootLock.fbx'));
  for (const inputs of [['*.glb'], ['*.glb'], ['a.glb', 'a_FootLock.glb']])
    takeforge(['foot-lock', ...inputs, '--force'], { cwd });
  expect(readdirSync(cwd).sort()).toEqual(['Jog_FootLock.fbx', 'a.glb', 'a_FootLock.glb', 'notes.txt']);
  const { files, passedOver } = takeforge(['foot-lock', '.', '--dry-run', '--json'], { cwd }).json;
  expect(files.map(({ file }) => file)).toEqual(['Jog_FootLock.fbx', 'a.glb']);
  expect(passedOver).toMatchObject([
    { code: 'other-type', count: 1 },
    { code: 'own-output', count: 1 },
  ]);
});

test('a run that finds nothing says so, and fails check --strict', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'run.blend'), '');
  expect(takeforge(['check', folder])).toMatchObject({
    status: 0,
    stdout: 'Found no file to work on.\nPassed over 1: 1 of other types.\n',
  });
  expect(takeforge(['check', folder, '--strict']).status).toBe(1);
});

test('wildcards match in any letter case, and brackets are letters', async () => {
  const folder = join(scratchFolder(), 'takes (old) [1]');
  mkdirSync(join(folder, 'deep'), { recursive: true });
  for (const name of ['run[2].GLB', 'run2.glb', 'deep/run[2].glb']) writeFileSync(join(folder, name), '');
  const found = await expandWildcards([join(folder, '**', 'r?n[2].glb')]);
  expect(found.map(({ path }) => path)).toEqual([
    join(folder, 'deep/run[2].glb'),
    join(folder, 'run[2].GLB'),
  ]);
});

test('a dry run refuses a read-only file as the real one would', async () => {
  const path = await writeRunner();
  chmodSync(path, 0o444);
  await expect(runOnFile('sync-ik', path, { dryRun: true })).rejects.toMatchObject({ code: 'read-only' });
});

test('a rename that an access list refuses gets the read-only advice', () => {
  const refuse = () => {
    throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename' });
  };
  expect(() => explained(refuse)).toThrow(/read-only.*Check it out/);
});

test('a short clip that starts at ten hours is repaired', async () => {
  const path = await writeTake(takeOf(SMALL_RIG, [{ ...SWAY[0], times: [36000, 36000.5, 36001] }]));
  await runOnFile('sync-ik', path);
  await expectOnDrivers(path);
});

test('a cancelled MCP call stops writing', async () => {
  const folder = scratchFolder();
  const runner = await writeRunner();
  for (let at = 0; at < 100; at++) scratchCopy(runner, join(folder, `${at}.glb`));
  const { client, call } = await connectMcp(folder);
  const cancel = new AbortController();
  await expect(
    call('sync_ik', { path: '.' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow();
  const { summary } = await call('sync_ik', { path: '.', dryRun: true });
  await client.close();
  expect(summary.repaired).toBeGreaterThan(0);
});

describeUnless(
  process.platform !== 'linux' && 'it needs /dev/full, links and names that are not UTF-8',
  'on Linux',
  () => {
    const shell = (script, cwd) =>
      spawnSync('sh', ['-c', script, process.execPath, PROGRAM], { cwd, encoding: 'utf8' });

    test('a reader that stops early does not stop the run, and a lost report fails it', async () => {
      const cwd = scratchFolder();
      const runner = await writeRunner();
      for (let at = 0; at < 30; at++) {
        scratchCopy(runner, join(cwd, `${at}.glb`));
        writeFileSync(join(cwd, `${at}b.glb`), 'broken');
      }
      shell('"$0" "$1" sync-ik . 2>&1 | head -1', cwd);
      expect(takeforge(['sync-ik', cwd, '--dry-run', '--json']).json.summary).toMatchObject({ inSync: 30 });
      expect(shell('"$0" "$1" sync-ik 0.glb --json > /dev/full', cwd)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('the report could not be written'),
      });
    });

    test('a Latin-1 name is named as the cause', () => {
      const folder = scratchFolder();
      writeFileSync(Buffer.from(join(folder, 'caf\xe9.glb'), 'latin1'), 'x');
      expect(takeforge(['check', folder, '--json']).json.files[0].error.code).toBe('bad-name');
    });

    test('MCP writes and clears nothing outside its folder, whatever the links', async () => {
      const [project, outside] = [scratchFolder(), scratchFolder()];
      mkdirSync(join(outside, 'inner'));
      symlinkSync(join(outside, 'inner'), join(project, 'link'));
      await writeRunner(join(project, 'run.glb'));
      const leftover = join(outside, '.takeforge-4194305-0.tmp');
      writeFileSync(leftover, '');
      const { client, call } = await connectMcp(project);
      const results = [
        await call('sync_ik', { path: 'run.glb', out: 'link/../o.glb' }),
        await call('sync_ik', { path: 'run.glb', out: 'missing/../link/o.glb' }),
        await call('sync_ik', { path: await writeRunner(join(outside, 'run.glb')) }),
      ];
      await client.close();
      expect(results.map(({ files }) => files[0].error.code)).toEqual(Array(3).fill('outside-folder'));
      expect([
        existsSync(leftover),
        readdirSync(outside).length,
        readdirSync(join(outside, 'inner')),
      ]).toEqual([true, 3, []]);
    });
  },
);
