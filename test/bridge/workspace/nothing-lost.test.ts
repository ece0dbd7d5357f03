import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { toChanges } from '../../../core/animation/revision.js';
import { selectTakes } from '../../../core/pipeline/scene.js';
import { readAsset } from '../../../bridge/workspace/read.js';
import { writeInPlace } from '../../../bridge/workspace/write-asset.js';
import { validate } from '../../../bridge/validate.js';
import { syncIk } from '../../../core/solvers/follow/sync-ik.js';
import { undoRunSchema } from '../../../schemas/generated/undo-run.js';
import { PROGRAM, scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { contentsOf, expectKillsLoseNothing } from '../../support/killing.js';
import { SMALL_RIG, SWAY, takeOf, writeRunner, writeTake } from '../../support/rigs.js';
import { describeUnless } from '../../support/shared.js';

let runner, parked, repaired;
beforeAll(async () => {
  runner = await writeRunner();
  const copy = scratchCopy(runner);
  takeforge(['sync-ik', copy]);
  [parked, repaired] = [runner, copy].map((path) => readFileSync(path, 'latin1'));
});

const stateOf = (path) => ({ [parked]: 'parked', [repaired]: 'repaired' })[readFileSync(path, 'latin1')];
const start = (args) => spawn(process.execPath, [PROGRAM, ...args], { stdio: 'ignore' });

test('a read-only file is left alone, with the way out', () => {
  const path = scratchCopy(runner);
  chmodSync(path, 0o444);
  expect(takeforge(['sync-ik', path])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/read-only.*Check it out/),
  });
  expect(stateOf(path)).toBe('parked');
});

test('a file that changes after it was read is not overwritten', async () => {
  const path = scratchCopy(runner);
  const asset = await readAsset(path);
  appendFileSync(path, 'new');
  const [take] = selectTakes(asset);
  await expect(writeInPlace(asset, toChanges(0, syncIk(take).edits), { run: false })).rejects.toThrow(
    /changed after it was read/,
  );
  expect(contentsOf(dirname(path))).toEqual({ 'runner.glb': `${parked}new` });
});

test('two runs on one folder both end with the right result', async () => {
  const folder = scratchFolder();
  const paths = Array.from({ length: 60 }, (_, index) => scratchCopy(runner, join(folder, `${index}.glb`)));
  const statuses = await Promise.all(
    [0, 1].map(async () => (await once(start(['sync-ik', folder]), 'exit'))[0]),
  );
  expect([statuses, new Set(paths.map(stateOf)), readdirSync(folder).length]).toEqual([
    [0, 0],
    new Set(['repaired']),
    60,
  ]);
  expect(takeforge(['undo', folder]).status).toBe(0);
  expect(new Set(paths.map(stateOf))).toEqual(new Set(['parked']));
});

test('a killed run leaves each file wholly old or wholly new, and the next run finishes the job', async () => {
  const gltf = await writeTake(takeOf(SMALL_RIG, SWAY), join(scratchFolder(), 'take.gltf'));
  const layOut = () => {
    const folder = scratchFolder();
    scratchCopy(gltf.replace('.gltf', '.bin'), join(folder, 'take.bin'));
    for (let index = 0; index < 10; index++) {
      scratchCopy(runner, join(folder, `${index}.glb`));
      scratchCopy(gltf, join(folder, `${index}.gltf`));
    }
    return folder;
  };
  const reference = layOut();
  takeforge(['sync-ik', reference]);
  await expectKillsLoseNothing(layOut, contentsOf(reference), { kills: 10, changes: 60 });
}, 1_800_000);

describeUnless(process.platform === 'win32' && 'it needs POSIX modes, links and limits', 'on POSIX', () => {
  test('the mode is kept', () => {
    const path = scratchCopy(runner);
    chmodSync(path, 0o660);
    takeforge(['sync-ik', path]);
    expect([stateOf(path), statSync(path).mode & 0o777]).toEqual(['repaired', 0o660]);
  });

  test('a link stays a link, its target is repaired once, and loops end', () => {
    const [folder, target] = [scratchFolder(), scratchCopy(runner)];
    for (const name of ['a.glb', 'b.glb']) symlinkSync(target, join(folder, name));
    symlinkSync(folder, join(folder, 'again'));
    symlinkSync('loop.glb', join(folder, 'loop.glb'));
    const { files } = takeforge(['sync-ik', folder, '--json']).json;
    expect(files.map(({ error, clips }) => error?.code ?? clips[0].status)).toEqual([
      'repaired',
      'link-loop',
    ]);
    expect([stateOf(target), lstatSync(join(folder, 'a.glb')).isSymbolicLink()]).toEqual(['repaired', true]);
  });

  test('a write that runs out of room leaves the file and its folder as they were', () => {
    const path = scratchCopy(runner);
    const { status, stderr } = spawnSync(
      'sh',
      ['-c', 'ulimit -f 20; exec "$@"', 'sh', process.execPath, PROGRAM, 'sync-ik', path],
      { encoding: 'utf8' },
    );
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/left as it is, because the disk has no room/),
    ]);
    expect(contentsOf(dirname(path))).toEqual({ 'runner.glb': parked });
  });
});

describe('undo', () => {
  test('restores each earlier state in turn, byte for byte, from outside the folder', () => {
    const path = scratchCopy(runner);
    takeforge(['sync-ik', path, '--no-hands']);
    const feetOnly = readFileSync(path);
    takeforge(['sync-ik', path]);
    expect(readdirSync(dirname(path))).toEqual(['runner.glb']);
    expect(validate(undoRunSchema, takeforge(['undo', path, '--json']).json).summary.restored).toBe(1);
    expect(readFileSync(path).equals(feetOnly)).toBe(true);
    takeforge(['undo', path]);
    expect(stateOf(path)).toBe('parked');
    expect(takeforge(['undo', path])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nothing to undo'),
    });
  });

  test('refuses a file that has changed since', () => {
    const path = scratchCopy(runner);
    takeforge(['sync-ik', path]);
    appendFileSync(path, 'new');
    expect(takeforge(['undo', path])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('has changed since'),
    });
    expect(readFileSync(path, 'latin1')).toBe(`${repaired}new`);
  });

  test('keeps the newest copies that fit its cap, and says when a run outgrows it', () => {
    const [folder, home] = [scratchFolder(), scratchFolder()];
    const env = { TAKEFORGE_HOME: home, TAKEFORGE_UNDO_MB: String((2.5 * parked.length) / 2 ** 20) };
    const paths = ['a', 'b', 'c', 'd'].map((name) => scratchCopy(runner, join(folder, `${name}.glb`)));
    expect(takeforge(['sync-ik', folder, '--jobs', '1'], { env }).stderr).toMatch(/undo.*TAKEFORGE_UNDO_MB/);
    takeforge(['undo', folder], { env });
    expect(paths.map(stateOf)).toEqual(['repaired', 'repaired', 'parked', 'parked']);
  });

  test('a file is not written if its copy cannot be kept', () => {
    const [path, home] = [scratchCopy(runner), join(scratchFolder(), 'a-file')];
    writeFileSync(home, '');
    expect(takeforge(['sync-ik', path], { env: { TAKEFORGE_HOME: home } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('TAKEFORGE_HOME'),
    });
    expect(stateOf(path)).toBe('parked');
  });
});
