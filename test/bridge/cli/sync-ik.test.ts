import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { validate } from '../../../bridge/validate.js';
import { syncIkRunSchema } from '../../../schemas/generated/sync-ik-run.js';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { editGlb } from '../../support/gltf-file.js';
import { expectOnDrivers, worstGap, writeRunner } from '../../support/rigs.js';
import { describeWithData, sharedData } from '../../support/shared.js';

let runner;
beforeAll(async () => (runner = await writeRunner()));

function folderOf(...names) {
  const folder = scratchFolder();
  for (const name of names) scratchCopy(runner, join(folder, name));
  return folder;
}

const isUntouched = (path) => readFileSync(path).equals(readFileSync(runner));

test('it repairs a file in place and prints the table', async () => {
  const path = scratchCopy(runner);
  const { status, stdout, stderr } = takeforge(['sync-ik', path]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /ik_foot_l +foot_l +parked +baked +0\.0 cm +(\d+\.\d) cm +\1 cm +\d+\.\d\d cm +0\.00 cm/,
  );
  await expectOnDrivers(path);
});

test('a folder is done recursively, past its bad files, each of which gets one line', async () => {
  const folder = folderOf('a.glb', 'deep/é b/Z.GLB', 'notes.txt', '._a.glb');
  writeFileSync(join(folder, 'b.glb'), '');
  writeFileSync(join(folder, 'c.glb'), readFileSync(runner).subarray(0, 500));
  const { status, stderr, json } = takeforge(['sync-ik', folder, '--json']);
  expect(status).toBe(2);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/b\.glb: it is empty/),
    expect.stringMatching(/c\.glb: it is truncated/),
  ]);
  expect(validate(syncIkRunSchema, json).summary).toMatchObject({
    files: 4,
    failed: 2,
    written: 2,
    repaired: 2,
  });
  await expectOnDrivers(join(folder, 'deep/é b/Z.GLB'));
});

test('--dry-run writes nothing, and --no-hands leaves the hands', async () => {
  const path = scratchCopy(runner);
  expect(takeforge(['sync-ik', path, '--dry-run']).stdout).toContain('1 clip would be repaired');
  expect(isUntouched(path)).toBe(true);
  takeforge(['sync-ik', path, '--no-hands']);
  await expectOnDrivers(path, [['ik_foot_l', 'foot_l']]);
  expect((await worstGap(path, [['ik_hand_gun', 'hand_r']])).cm).toBeGreaterThan(10);
});

test('--clip picks one clip, and a wrong name gets the right ones', () => {
  const path = editGlb(scratchCopy(runner), (json) =>
    json.animations.push({ ...json.animations[0], name: 'Sprint' }),
  );
  expect(takeforge(['sync-ik', path, '--clip', 'Walk'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"Run", "Sprint"'),
  });
  takeforge(['sync-ik', path, '--clip', 'sprint']);
  expect(takeforge(['sync-ik', path, '--json']).json.files[0].clips.map(({ status }) => status)).toEqual([
    'repaired',
    'in-sync',
  ]);
});

test('--rules drives other rigs', async () => {
  const path = scratchCopy(runner);
  const rules = join(dirname(path), 'rules.json');
  writeFileSync(rules, '[{"bone": "ik_foot_l", "driver": "head"}]');
  expect(takeforge(['sync-ik', path, '--rules', rules]).status).toBe(0);
  await expectOnDrivers(path, [['ik_foot_l', 'head']]);
});

test('a misnamed rig is an error, and nothing is written', () => {
  const path = editGlb(
    scratchCopy(runner),
    (json) => (json.nodes.find(({ name }) => name === 'hand_l').name = 'LeftHand'),
  );
  const before = readFileSync(path);
  expect(takeforge(['sync-ik', path])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(
      /runner\.glb: the rig is not following the mannequin's naming: ik_hand_l needs hand_l/,
    ),
  });
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('--out mirrors a folder, leaves its inputs alone, and overwrites only with --force', async () => {
  const folder = folderOf('a.glb', 'sub/a.glb');
  const call = ['sync-ik', folder, '--out', join(folder, 'fixed'), '--json'];
  expect(takeforge(call).status).toBe(0);
  await expectOnDrivers(join(folder, 'fixed', 'sub', 'a.glb'));
  expect(isUntouched(join(folder, 'sub', 'a.glb'))).toBe(true);
  expect(takeforge(call).json.files.map(({ error }) => error.code)).toEqual(['exists', 'exists']);
  expect(takeforge([...call, '--force']).json.summary).toMatchObject({ files: 2, written: 2 });
});

test.each([
  ['*.glb', 2],
  ['?.GLB', 1],
  ['**/*.glb', 3],
  ['s*', 1],
])('%s is expanded without a shell', (pattern, files) => {
  const cwd = folderOf('a.glb', 'b[1].glb', 'sub/c.glb');
  expect(takeforge(['sync-ik', pattern, '--json'], { cwd }).json.summary).toMatchObject({
    files,
    repaired: files,
  });
});

test('threads give the same files and the same report, in the same order', () => {
  const names = Array.from({ length: 250 }, (_, index) => `${index}.glb`);
  const [alone, shared] = ['1', '3'].map((jobs) => {
    const cwd = folderOf(...names);
    writeFileSync(join(cwd, '77.glb'), '');
    const { stdout } = takeforge(['sync-ik', '.', '--jobs', jobs, '--json'], { cwd });
    return { stdout, files: readdirSync(cwd).map((name) => readFileSync(join(cwd, name), 'latin1')) };
  });
  expect(shared.stdout).toBe(alone.stdout);
  expect(shared.files.every((bytes, index) => bytes === alone.files[index])).toBe(true);
});

test("a clip's name cannot steer the terminal", () => {
  const path = editGlb(scratchCopy(runner), (json) => (json.animations[0].name = '\x1b[2J\nRun'));
  expect(takeforge(['sync-ik', path]).stdout).toContain('\\u001b[2J\\u000aRun: repaired');
});

test.each([
  [[]],
  [['sync-ik']],
  [['sync-ik', 'a.glb', '--hand']],
  [['sync-ik', 'a.glb', '--jobs', '0']],
  [['sync-ik', 'missing.glb']],
])('%j exits with 2', (args) => {
  expect(takeforge(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\w/) });
});

test('a wrong call under --json still prints one document', () => {
  expect(takeforge(['sync-ik', runner, '--rules', 'missing.json', '--json']).json.error.code).toBe(
    'not-found',
  );
});

describeWithData('on a BVH', () => {
  test('it explains the way that works', () => {
    const path = scratchCopy(sharedData('mocap/bvh/fair_zombie.bvh'));
    expect(takeforge(['sync-ik', path])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/does not rewrite BVH.*--out x\.glb/),
    });
    expect(takeforge(['sync-ik', path, '--out', `${path}.glb`]).status).toBe(0);
    expect(existsSync(`${path}.glb`)).toBe(true);
  });
});
