import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, read } from '../../../bridge/api/index.js';
import { acceptFinding, withdrawFinding } from '../../../bridge/workspace/project/accept.js';
import { markAccepted } from '../../../core/checks/accepted.js';
import { spawnBridge } from '../../support/bridge.js';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { writeRunner } from '../../support/rigs.js';
import { unrealRunner } from '../review/editor-client.js';
import { library } from './library.js';

// Its five IK bones are parked.
let runner;
beforeAll(async () => (runner = await writeRunner()));

const filesOf = (entries) => [...new Set(entries.map(({ file }) => file))];
const writeEntries = (path, findings) => writeFileSync(path, JSON.stringify({ version: 1, findings }));

test.each([
  ['the same', 'pop', 'degrees', [40], [40], [true]],
  ['a little worse', 'pop', 'degrees', [40], [49], [true]],
  ['clearly worse', 'pop', 'degrees', [40], [51], [undefined]],
  ['one more', 'pop', 'degrees', [40], [42, 40], [undefined, true]],
  ['two that both grew a little', 'pop', 'degrees', [30, 60], [33, 64], [true, true]],
  ['one of two much worse', 'pop', 'degrees', [30, 60], [90, 61], [undefined, true]],
  ['a factor further below 1', 'root-scale', 'ratio', [0.8], [0.6], [undefined]],
  ['a factor nearer to 1', 'root-scale', 'ratio', [0.6], [0.85], [true]],
  ['a count that grew by one', 'skeleton-mismatch', 'bones', [10], [11], [undefined]],
])(
  'an entry accepts one finding, unless that is clearly worse: %s',
  (_, code: any, unit: any, was, now, expected) => {
    const findings: any = now.map((value) => ({
      code,
      severity: 'warning',
      measured: { value, unit },
      message: '',
    }));
    const entries = was.map((value) => ({ code, value, unit }));
    expect(markAccepted(findings, entries).map(({ accepted }) => accepted)).toEqual(expected);
    expect(
      markAccepted(
        findings,
        entries.map((entry) => ({ ...entry, bone: 'other' })),
      ),
    ).toEqual(findings);
  },
);

test('an update accepts today, in any checkout, and a new or worse finding fails', () => {
  const { cwd, check, path, text, entries } = library(runner, ['b/run.glb', 'a/run.glb']);
  expect(check('.').status).toBe(1);
  expect(check(cwd, '--update-baseline').status).toBe(0);
  expect(entries()).toHaveLength(10);
  expect(filesOf(entries())).toEqual(['a/run.glb', 'b/run.glb']);
  expect(text().split('\n')).toHaveLength(16);

  const elsewhere = scratchFolder();
  cpSync(cwd, elsewhere, { recursive: true });
  const moved = takeforge(['check', 'run.glb', '--strict', '--json'], { cwd: join(elsewhere, 'a') });
  expect([moved.status, moved.json.summary]).toMatchObject([0, { errors: 0, accepted: 5 }]);

  writeEntries(path('takeforge-baseline.json'), entries().with(0, { ...entries()[0], value: 3 }));
  scratchCopy(runner, path('new.glb'));
  const { status, json } = check('.', '--json');
  expect([status, json.summary, json.baselines[0].unneeded]).toMatchObject([
    1,
    { errors: 6, accepted: 9 },
    [],
  ]);
  expect(JSON.stringify(json.files[0])).toContain('The baseline accepts 3 cm.');
});

test('a run judges and replaces only the entries of what it looked at', () => {
  const names = ['a/fixed.glb', 'a/gone.glb', 'a/broken.glb', 'a/same.glb', 'b/gone.glb', 'b/same.glb'];
  const { cwd, check, path, entries, text } = library(runner, names);
  check('.', '--update-baseline');
  writeEntries(
    path('takeforge-baseline.json'),
    entries().map((entry) => ({ ...entry, reason: 'Meant' })),
  );
  takeforge(['sync-ik', 'a/fixed.glb'], { cwd });
  for (const name of ['a/gone.glb', 'b/gone.glb']) rmSync(path(name));
  writeFileSync(path('a/broken.glb'), 'version https://git-lfs.github.com/spec/v1');

  const before = text();
  check('a/same.glb', '--ignore', 'ik-parked', '--update-baseline');
  expect(text()).toBe(before);
  const { stdout } = check('a');
  expect(stdout).toContain('no longer needs 10 of its entries');
  expect(stdout).toMatch(/a\/fixed\.glb, .*: ik-parked of ik_foot_l/);
  expect(check('a', '--update-baseline').stdout).toContain('0 added, 10 removed');
  expect(filesOf(entries())).toEqual(['a/broken.glb', 'a/same.glb', 'b/gone.glb', 'b/same.glb']);
  expect(entries().every(({ reason }) => reason === 'Meant')).toBe(true);
});

test('it is found without a project file, or named by one, or by a flag', () => {
  const bare = library(runner, ['lib/deep/run.glb'], false);
  bare.check('lib', '--update-baseline');
  expect(filesOf(bare.entries('lib/takeforge-baseline.json'))).toEqual(['deep/run.glb']);
  expect([bare.check('lib/deep').status, bare.check('lib', '--no-project').status]).toEqual([0, 1]);

  const nested = library(runner, ['game/run.glb'], false);
  takeforge(['init', 'game'], { cwd: nested.cwd });
  nested.check('.', '--update-baseline');
  expect([readdirSync(nested.cwd), nested.entries('game/takeforge-baseline.json').length]).toEqual([
    ['game'],
    5,
  ]);

  const { check, entries } = library(runner, ['run.glb'], { baseline: 'ci/accepted.json' });
  check('.', '--update-baseline');
  expect(filesOf(entries('ci/accepted.json'))).toEqual(['../run.glb']);
  expect(check('.', '--no-project', '--baseline', 'ci/accepted.json').status).toBe(0);
  expect(check('.', '--baseline', 'typo.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no such baseline'),
  });
});

test.each([
  ['<<<<<<< HEAD\n{}', /merge conflict/],
  ['{"version": 2, "findings": []}', /Upgrade TakeForge/],
  ['{"version": 1,\n"findigs": [], "findings": []}', /line 2: findigs/],
])('a broken one is one error, is not overwritten, and stops no other tool: %s', (content, message) => {
  const { cwd, check, path, text } = library(runner, ['a.glb', 'b.glb']);
  writeFileSync(path('takeforge-baseline.json'), content);
  const { status, stderr } = check('.', '--update-baseline');
  expect([status, stderr.trim().split('\n'), text()]).toEqual([2, [expect.stringMatching(message)], content]);
  expect(takeforge(['sync-ik', '.'], { cwd }).status).toBe(0);
});

test('one finding is accepted and withdrawn, for the API and for the bridge', async () => {
  const { cwd, path } = library(runner, ['run.glb'], false);
  const bridge = await spawnBridge();
  const request = { take: unrealRunner(), source: path('Content/Run.uasset') };
  const doors = {
    'run.glb': async () => check(await read(path('run.glb'))).clips[0].findings,
    'Content/Run.uasset': async () => (await bridge.call('/v1/check', request)).json.findings,
  };
  try {
    for (const [file, find] of Object.entries(doors)) {
      const accepted = async () => (await find()).filter((finding) => finding.accepted);
      const finding = (await find())[2];
      await acceptFinding(path(file), finding, { folder: cwd });
      expect(await accepted()).toEqual([{ ...finding, accepted: true }]);
      await withdrawFinding(path(file), finding);
      expect(await accepted()).toEqual([]);
    }
  } finally {
    await bridge.stop();
  }
});
