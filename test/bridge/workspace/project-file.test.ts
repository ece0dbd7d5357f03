import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { runOnFile } from '../../../bench/run-tool.js';
import { check, inspect, read } from '../../../bridge/api/index.js';
import { startBridge } from '../../../bridge/http/server.js';
import { clipMatcher, fileMatcher } from '../../../bridge/workspace/project/patterns.js';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { editGlb } from '../../support/gltf-file.js';
import { loadOracle } from '../../support/oracle.js';
import { expectOnDrivers, writeRunner } from '../../support/rigs.js';
import { unrealRunner } from '../review/editor-client.js';

let runner;
beforeAll(async () => (runner = await writeRunner()));

/** A folder with this project file, and a runner under each name. */
function project(stated, names = ['run.glb']) {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'takeforge.json'),
    typeof stated === 'object' && !Buffer.isBuffer(stated)
      ? JSON.stringify({ version: 1, ...stated })
      : stated,
  );
  const paths = names.map((name) => scratchCopy(runner, join(cwd, name)));
  return { cwd, paths, run: (...args) => takeforge(args, { cwd }) };
}

const codesIn = ({ clips }) => [
  ...new Set(clips.flatMap(({ findings }) => findings.map(({ code }) => code))),
];

test.each([
  ['Old', 'a/old/run.fbx', true],
  ['a/Old/', 'a/old/deep/run.fbx', true],
  ['a/Old', 'b/a/old/run.fbx', false],
  ['a\\Old\\*.FBX', 'a/old/run.fbx', true],
  ['*_wip.*', 'a/run_WIP.glb', true],
  ['takes (1)/[a].glb', 'takes (1)/[a].glb', true],
  ['/Game/Dev/**', '/Game/Dev/Run', true],
  [['*.glb', '!keep*'], 'a/keep.glb', false],
  [['!keep*'], 'a/run.glb', true],
  ['jo\u0308g.glb', 'j\u00f6g.glb', true],
  ['j\u00f6g.glb', 'jo\u0308g.glb', true],
  [[], 'a/run.glb', false],
])('the file pattern %j on %s gives %s', (patterns, name, expected) => {
  expect(fileMatcher(patterns)([name])).toBe(expected);
});

test("a clip pattern's star crosses bars and slashes", () => {
  expect(['Rig|Walk/Fast', 'Rig|Run'].map((name) => clipMatcher('*walk*')([name]))).toEqual([true, false]);
});

test('settings reach a file by file and clip pattern, the later entry first, and a flag beats them', async () => {
  const overrides = [
    { files: 'raised', floor: 7, unit: 'cm' },
    { clips: 'r?n', loop: false },
    { clips: 'Walk', floor: 99, up: 'z' },
  ];
  const { paths } = project({ floor: 3, overrides }, ['run.glb', 'raised/run.glb']);
  const found = async (path, options = {}) => {
    const { space, clips } = inspect(await read(path), options);
    return [space.cmPerUnit, clips[0].analysis.body!.floor.heightCm, clips[0].analysis.loop.loops];
  };
  expect([await found(paths[0]), await found(paths[1])]).toEqual([
    [100, 3, false],
    [1, 7, false],
  ]);
  expect(await found(paths[0], { floor: 1, loop: 'yes' })).toEqual([100, 1, true]);
});

test('excluded files and clips are passed over, unless the project file is ignored', () => {
  const { run } = project(
    { exclude: ['old'], overrides: [{ files: 'b.glb', clips: 'Run', exclude: true }] },
    ['a.glb', 'b.glb', 'old/c.glb'],
  );
  expect(run('sync-ik', '.', '--json').json).toMatchObject({
    summary: { files: 1 },
    passedOver: [{}, { code: 'excluded', count: 2 }],
  });
  expect(run('sync-ik', '.', '--no-project', '--json').json.summary).toMatchObject({ files: 3, repaired: 2 });
});

test('its rules and severities hold for commands, the API and the bridge, and an edit to it is seen', async () => {
  const { cwd, paths } = project({ rules: 'rules.json', severities: { 'ik-parked': 'off' } });
  writeFileSync(join(cwd, 'rules.json'), '[{"bone": "ik_foot_l", "driver": "foot_l"}]');
  expect((await runOnFile<any>('sync-ik', paths[0], { dryRun: true })).clips[0].bones).toHaveLength(1);
  expect(codesIn(check(await read(paths[0])))).toEqual([]);
  const { greeting, close } = await startBridge();
  const headers = { authorization: `Bearer ${greeting.token}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ take: unrealRunner(), source: join(cwd, 'Content', 'Run.uasset') });
  const reply = await (await fetch(`${greeting.url}/v1/sync-ik`, { method: 'POST', headers, body })).json();
  await close();
  expect(reply.report.bones).toHaveLength(1);
  writeFileSync(join(cwd, 'takeforge.json'), '{"version": 1}');
  expect(codesIn(check(await read(paths[0])))).toEqual(['ik-parked']);
});

test('it may be UTF-16, with comments and names in another case', async () => {
  const { paths } = project(
    Buffer.from('\ufeff{\r\n// ours\r\n"Version": 1, "Severities": {"IK_Parked": "Off"},}', 'utf16le'),
  );
  expect(codesIn(check(await read(paths[0])))).toEqual([]);
});

test.each([
  ['{"version": 1,\n"exclued": []}', /takeforge\.json: line 2: exclued is not a known field/],
  ['{"version": 1, "severities": {"popp": "off"}}', /severities\.popp must be one of/],
  ['{"version": 1, "thresholds": {"contactSped": 1}}', /thresholds\.contactSped is not a known field/],
  [
    '{"version": 1, "recipes": [{"files": "*", "steps": [{"tool": "resample", "fsp": 1}]}]}',
    /steps\[0\]\.fsp is not a known field/,
  ],
  ['{"version": 1, "recipes": [{"files": "*", "steps": ["resampel"]}]}', /steps\[0\] must be one of/],
  ['{"version": 1, "recipes": [{"files": "*", "steps": []}]}', /recipes\[0\]\.steps must/],
  ['{"version": 1, "map": "gone.json"}', /gone\.json: there is no such file/],
  ['{"version": 2}', /Upgrade TakeForge/],
])('%s is refused, with the cause', async (text, cause) => {
  await expect(runOnFile('check', project(text).paths[0])).rejects.toThrow(cause);
});

test('init writes a file that changes nothing, and overwrites none', async () => {
  const folder = dirname(scratchCopy(runner));
  expect([0, 1].map(() => takeforge(['init', folder]).status)).toEqual([0, 2]);
  expect(codesIn(check(await read(join(folder, 'runner.glb'))))).toEqual(['ik-parked']);
});

test('--then chains tools with their flags, in one write', async () => {
  const { run, cwd } = project({});
  const { json } = run(
    'trim',
    'run.glb',
    '--frames',
    '0-12',
    '--then',
    'resample --fps 60,sync-ik',
    '--json',
  );
  expect(json.files[0].steps.map(({ tool }) => tool)).toEqual(['resample', 'sync-ik']);
  expect(readdirSync(cwd)).toEqual(['run.glb', 'run_Trim.glb', 'takeforge.json']);
  expect((await loadOracle(join(cwd, 'run_Trim.glb'))).clip(0).times()).toHaveLength(25);
  await expectOnDrivers(join(cwd, 'run_Trim.glb'));
  await expect(runOnFile('sync-ik', join(cwd, 'run.glb'), { then: ['trim'] })).rejects.toThrow(
    '--then trim --frames is missing',
  );
});

describe('run', () => {
  const steps = [
    { tool: 'retarget', then: [] },
    { tool: 'resample', fps: 60 },
    { tool: 'trim', frames: '0-9', clips: 'walk*' },
    'sync-ik',
  ];
  const recipes = [{ files: 'raw/**/*.glb', steps, out: 'made', mesh: false }];

  test('makes each output once, skips what is up to date, and keeps an output that was edited', async () => {
    const { run, cwd } = project({ skeleton: 'hero.glb', recipes }, [
      'hero.glb',
      'raw/a.glb',
      'raw/deep/b.glb',
    ]);
    const [a, b] = [join(cwd, 'made/a.glb'), join(cwd, 'made/deep/b.glb')];
    const summary = (...args) => run('run', ...args, '--json').json.summary;
    expect([summary('--dry-run').made, existsSync(a)]).toEqual([2, false]);
    expect(summary()).toMatchObject({ written: 2, failed: 0 });
    expect((await loadOracle(b)).clips.map((clip) => clip.times().length)).toEqual([49]);
    await expectOnDrivers(b);
    expect(summary()).toMatchObject({ written: 0, upToDate: 2 });

    const bytes = readFileSync(a);
    rmSync(a);
    await writeRunner(join(cwd, 'raw/deep/b.glb'), { seconds: 0.4 });
    expect(summary()).toMatchObject({ written: 2, failed: 0 });
    expect(readFileSync(a).equals(bytes)).toBe(true);

    appendFileSync(a, 'mine');
    expect(summary('raw/a.glb')).toMatchObject({ files: 1, failed: 1 });
    expect(readFileSync(a, 'latin1').endsWith('mine')).toBe(true);
  });

  test('says what is missing', () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'raw'));
    expect(takeforge(['run'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('takeforge init'),
    });
  });
});

test('a stated unit drops the note on the guessed one', () => {
  const { paths, run } = project({ overrides: [{ files: 'stated.glb', unit: 'mm' }] }, [
    'guessed.glb',
    'stated.glb',
  ]);
  for (const path of paths)
    editGlb(path, ({ nodes }) => {
      for (const node of nodes) node.translation &&= node.translation.map((value) => value * 1000);
    });
  expect(run('inspect', '.', '--json').json.files.map(({ fileNotes }) => fileNotes)).toEqual([
    [expect.stringContaining('taken to be in centimetres')],
    undefined,
  ]);
});

test("leg extract goes by the project's bone map, as leg bake does", () => {
  const { cwd, paths, run } = project({ map: 'map.json' });
  editGlb(paths[0], ({ nodes }) => {
    for (const node of nodes)
      node.name = node.name
        .replace('thigh', 'cuisse')
        .replace('calf', 'mollet')
        .replace(/^foot/, 'pied')
        .replace('ball', 'orteil');
  });
  const bones = {
    leftUpperLeg: 'cuisse_l',
    leftLowerLeg: 'mollet_l',
    leftFoot: 'pied_l',
    rightUpperLeg: 'cuisse_r',
    rightLowerLeg: 'mollet_r',
    rightFoot: 'pied_r',
  };
  writeFileSync(join(cwd, 'map.json'), JSON.stringify({ version: 1, bones }));
  expect(
    run('inspect', 'run.glb', '--no-project', '--json').json.files[0].clips[0].analysis.body,
  ).toBeUndefined();
  expect(run('leg', 'extract', 'run.glb')).toMatchObject({ status: 0, stderr: '' });
});
