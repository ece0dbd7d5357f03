import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { writeRunner } from '../../support/rigs.js';

let runner;
beforeAll(async () => (runner = await writeRunner()));

function project(names, more = {}) {
  const [cwd, env] = [scratchFolder(), { TAKEFORGE_HOME: scratchFolder(), ...more }];
  const paths = names.map((name) => scratchCopy(runner, join(cwd, `${name}.glb`)));
  return {
    run: (...args) => takeforge(args, { cwd, env }),
    parked: () => paths.map((path) => readFileSync(path).equals(readFileSync(runner))),
  };
}

test('a run prints the command that undoes just itself', () => {
  const { run, parked } = project(['a', 'b', 'c']);
  const [, command] = /To undo this run: takeforge (.*)/.exec(run('sync-ik', 'a.glb', 'b.glb').stdout)!;
  run('sync-ik', 'c.glb');
  expect(run(...command.split(' ')).status).toBe(0);
  expect(parked()).toEqual([true, true, false]);
  expect(run(...command.split(' '))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nothing to undo'),
  });
});

test('--last-run takes back one run at a time, --dry-run none, and an undo that finds nothing fails', () => {
  const { run, parked } = project(['a', 'b']);
  run('sync-ik', 'a.glb');
  run('sync-ik', '.');
  expect(run('undo', '.', '--dry-run', '--json').json.summary).toMatchObject({
    restored: 0,
    wouldRestore: 2,
  });
  run('undo', '.', '--last-run');
  expect(parked()).toEqual([false, true]);
  run('undo', '--last-run');
  expect(parked()).toEqual([true, true]);
  expect(run('undo', '.', '--json')).toMatchObject({ status: 2, json: { error: { code: 'no-undo' } } });
});

test('an eviction is told by the run that causes it, and by the undo that meets it', () => {
  const { run, parked } = project(['a', 'b', 'c'], {
    TAKEFORGE_UNDO_MB: String((1.5 * statSync(runner).size) / 2 ** 20),
  });
  expect(run('sync-ik', 'a.glb', 'b.glb', '--json').json.warnings).toEqual([
    expect.stringMatching(/1 file of this run.*a\.glb/),
  ]);
  expect(run('sync-ik', 'c.glb', '--json').json.warnings).toEqual([
    expect.stringMatching(/1 write of earlier runs/),
  ]);
  const { status, json } = run('undo', '.', '--json');
  expect([status, json.files.map(({ error }) => error?.code)]).toEqual([
    2,
    ['evicted', 'evicted', undefined],
  ]);
  expect(parked()).toEqual([false, false, true]);
});
