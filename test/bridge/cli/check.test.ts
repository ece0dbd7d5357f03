import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { validate } from '../../../bridge/validate.js';
import { checkRunSchema } from '../../../schemas/generated/check-run.js';
import { PROGRAM, scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { editGlb } from '../../support/gltf-file.js';
import { writeRunner } from '../../support/rigs.js';
import { describeUnless, describeWithData, sharedData } from '../../support/shared.js';

let parked, clean;
beforeAll(async () => {
  parked = await writeRunner();
  clean = scratchCopy(parked);
  takeforge(['sync-ik', clean]);
});

const edited = (source, edit, path?) => editGlb(scratchCopy(source, path), edit);
const withoutClips = (json) => delete json.animations;
const withTwoClips = (name) => (json) => json.animations.push({ ...json.animations[0], name });

test('an error sets exit status 1, is printed with its repair, and changes nothing', () => {
  const before = readFileSync(parked);
  const { status, stdout, stderr } = takeforge(['check', 'runner.glb'], { cwd: dirname(parked) });
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(
    /error +ik-parked +ik_hand_gun is parked, up to \d+\.\d cm from hand_r\. Frames 0-24\. Also ik_foot_l, ik_foot_r, ik_hand_l, ik_hand_r\. sync-ik repairs it\.\n +Repair/,
  );
  expect(stdout).toContain('  Repair: takeforge sync-ik runner.glb\n');
  expect(stdout).toContain('1 file, 1 clip: 5 errors, 0 warnings.');
  expect([readFileSync(parked).equals(before), readdirSync(dirname(parked))]).toEqual([true, ['runner.glb']]);
});

test('a clean file passes, even under --strict', () => {
  expect(takeforge(['check', clean, '--strict'])).toMatchObject({
    status: 0,
    stdout: '1 file, 1 clip: no faults.\n',
  });
});

test('a warning fails only under --strict, and --ignore silences any code', () => {
  const empty = edited(parked, withoutClips);
  const status = (...args) => takeforge(['check', ...args]).status;
  expect([status(empty), status(empty, '--strict')]).toEqual([0, 1]);
  expect(status(empty, parked, '--strict', '--ignore', 'pop,No-Clips', '--ignore', 'ik-parked')).toBe(0);
  expect(takeforge(['check', parked, '--ignore', 'parked'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Choose from ik-parked, '),
  });
});

test('a note fails no run, and is printed only with --verbose', () => {
  const folder = scratchFolder();
  const path = scratchCopy(parked, join(folder, 'runner.glb'));
  writeFileSync(join(folder, 'takeforge.json'), '{"version": 1, "severities": {"ik-parked": "note"}}');
  expect(takeforge(['check', path, '--strict'])).toMatchObject({
    status: 0,
    stdout: '1 file, 1 clip: no faults.\n',
  });
  expect(takeforge(['check', path, '--verbose']).stdout).toMatch(/note +ik-parked/);
  expect(takeforge(['check', path, '--json']).json.summary).toMatchObject({
    errors: 0,
    warnings: 0,
    notes: 5,
  });
});

test('a long run ends with a table by code and folder', () => {
  const cwd = scratchFolder();
  for (const path of ['a/1', 'b/1', 'b/2', 'b/3', 'a/2']) scratchCopy(parked, join(cwd, `${path}.glb`));
  expect(takeforge(['check', '.'], { cwd }).stdout).toMatch(
    /Code +Folder +Clips\nik-parked +b +3\n +a +2\n5 files/,
  );
});

test('--json is one document of the schema, the same on any number of threads, and a bad file sets status 2', () => {
  const folder = scratchFolder();
  for (const name of ['a.glb', 'sub/c.glb']) scratchCopy(parked, join(folder, name));
  edited(parked, withoutClips, join(folder, 'd.glb'));
  writeFileSync(join(folder, 'b.glb'), 'not a model');
  const [one, two] = ['1', '2'].map((jobs) => takeforge(['check', folder, '--json', '--jobs', jobs]));
  expect([one.status, one.stdout]).toEqual([2, two.stdout]);
  expect(validate(checkRunSchema, one.json).summary).toEqual({
    files: 4,
    failed: 1,
    clips: 2,
    errors: 10,
    notes: 0,
    warnings: 1,
  });
});

test("the rig's faults are listed once, and --clip picks a clip or lists them", () => {
  const path = edited(clean, (json) => {
    withTwoClips('Second')(json);
    json.nodes[0].children.push(
      json.nodes.push({ name: 'CTRL_foot_l' }, { name: 'CTRL_foot_r' }) - 1,
      json.nodes.length - 2,
    );
  });
  expect(takeforge(['check', path]).stdout.match(/export-bones.*/g)).toEqual([
    expect.stringMatching(/CTRL_foot_r is a control.*Also CTRL_foot_l\./),
  ]);
  expect(
    takeforge(['check', path, '--clip', 'second', '--json']).json.files[0].clips.map(({ clip }) => clip),
  ).toEqual(['Second']);
  expect(takeforge(['check', path, '--clip', 'Third'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"Second"'),
  });
});

test('--map makes a humanoid of a rig whose names say nothing', () => {
  const roles = { thigh: 'UpperLeg', calf: 'LowerLeg', foot: 'Foot' };
  const bones = {};
  const path = edited(clean, (json) =>
    json.nodes.forEach((node, index) => {
      const [part, side] = node.name.split('_');
      node.name = `n${index}`;
      if (roles[part]) bones[`${side === 'l' ? 'left' : 'right'}${roles[part]}`] = node.name;
    }),
  );
  const map = join(dirname(path), 'map.json');
  writeFileSync(map, JSON.stringify({ version: 1, bones }));
  expect(takeforge(['check', path]).stdout).toMatch(/Skipped foot-slide, .*not a humanoid/);
  expect(takeforge(['check', path, '--map', map, '--json']).json.files[0].skipped).toEqual([]);
});

describeUnless(process.platform === 'win32' && 'there is no POSIX shell', 'the printed command', () => {
  const paste = (command, cwd) =>
    spawnSync('sh', ['-c', `takeforge() { "$NODE" "$PROGRAM" "$@"; }; ${command}`], {
      cwd,
      env: { ...process.env, NODE: process.execPath, PROGRAM },
    });

  test('repairs the clip that it is for, whatever the names hold', () => {
    const [cwd, file, clip] = [scratchFolder(), "-it's $HOME.glb", 'Run; echo "x" > made'];
    edited(parked, withTwoClips(clip), join(cwd, file));
    const { command } = takeforge(['check', '--json', '--clip', clip, '--', file], { cwd }).json.files[0]
      .clips[0].findings[0];
    expect(paste(command, cwd).status).toBe(0);
    const { clips } = takeforge(['check', '--json', '.'], { cwd }).json.files[0];
    expect([clips.map(({ findings }) => findings.length), readdirSync(cwd)]).toEqual([[5, 0], [file]]);
  });
});

describeWithData('real files', () => {
  test('a parked library gets one command, after which it has no IK fault', () => {
    const cwd = dirname(scratchCopy(sharedData('parked/gestures.glb')));
    const commands = takeforge(['check', '.'], { cwd }).stdout.match(/takeforge sync-ik.*/g)!;
    expect(commands).toEqual(['takeforge sync-ik gestures.glb --only-parked']);
    takeforge(commands[0].split(' ').slice(1), { cwd });
    expect(takeforge(['check', '.'], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining(' ik-'),
    });
  });

  test('FBX and BVH are checked: a reference pose in the first frame pops, and controls are named', () => {
    const files = ['mocap/cmu/09_01_run.bvh', 'mocap/fbx/maya_kenney_character_7700_binary.fbx'];
    const { status, json } = takeforge(['check', '--json', ...files.map((file) => sharedData(file))]);
    const [bvh, fbx] = json.files;
    expect(status).toBe(0);
    expect(bvh.clips[0].findings).toContainEqual(
      expect.objectContaining({ code: 'pop', frames: { first: 0, last: 1, worst: 1 } }),
    );
    expect(new Set(fbx.findings.map(({ code }) => code))).toEqual(
      new Set(['export-scale', 'export-bones', 'export-rest-pose']),
    );
  });
});
