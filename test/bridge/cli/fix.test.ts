import { readFileSync } from 'node:fs';
import { takeforge } from '../../support/cli.js';
import { expectOnDrivers, writeRunner } from '../../support/rigs.js';
import { library } from '../findings/library.js';

test('it repairs in place and once, leaves what is accepted byte for byte, and is undone', async () => {
  const runner = await writeRunner();
  const { cwd, path, check } = library(runner, ['new.glb', 'accepted.glb']);
  const run = (...args) => takeforge(args, { cwd });
  const isUntouched = (name) => readFileSync(path(name)).equals(readFileSync(runner));
  check('accepted.glb', '--update-baseline');

  const { status, stdout } = run('fix', '.');
  expect([status, isUntouched('accepted.glb')]).toEqual([0, true]);
  expect(stdout).toMatch(/sync-ik +ik-parked .*\n +Largest change: 57\.9 cm at ik_hand_gun/);
  await expectOnDrivers(path('new.glb'));
  expect(run('fix', '.', '--warnings', '--json').json.summary).toMatchObject({ written: 0, clean: 2 });
  run('undo', 'new.glb');
  expect(isUntouched('new.glb')).toBe(true);
});
