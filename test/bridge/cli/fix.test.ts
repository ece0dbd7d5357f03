import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { tiltRoot } from '../../../bench/check/root-faults.js';
import { readAsset } from '../../../bridge/workspace/read.js';
import { fixture } from '../../support/checks.js';
import { editGlb } from '../../support/gltf-file.js';
import { takeforge } from '../../support/cli.js';
import { expectOnDrivers, writeRunner, writeTake } from '../../support/rigs.js';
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

test("the command that check advises has the repair's options, and reaches only the clips in need", async () => {
  const asset = await readAsset(await writeRunner());
  const {
    take,
    bones: [root],
  } = tiltRoot(fixture({ ...asset, clip: asset.clips[0] }));
  const tilted = await writeTake(take);
  const advised = () =>
    takeforge(['check', 'take.glb', '--json'], { cwd: dirname(tilted) }).json.files[0].clips[0].findings.find(
      ({ code }) => code === 'root-tilt',
    ).command;
  expect(advised()).toBe('takeforge root-motion take.glb --mode level --facing keep');
  editGlb(tilted, ({ animations }) =>
    animations.push({
      ...animations[0],
      name: 'Other',
      channels: animations[0].channels.filter(({ target }) => target.node !== root),
    }),
  );
  expect(advised()).toBe('takeforge fix take.glb --only root-tilt');
});
