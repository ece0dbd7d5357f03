import { join } from 'node:path';
import { scratchFolder, takeforge } from '../../support/cli.js';
import { writeRunner } from '../../support/rigs.js';
import { describeWithData, sharedData } from '../../support/shared.js';

/** The clips that the first run changed, and those that a second run changes in the file that the first wrote. */
function lockTwice(path, ...flags) {
  const out = join(scratchFolder(), 'locked.glb');
  return [
    [path, '--out', out],
    [out, '--dry-run'],
  ].map((args) =>
    takeforge(['foot-lock', ...args, ...flags, '--json'])
      .json.files[0].clips.filter(({ footShiftCm }) => footShiftCm > 0)
      .map(({ clip }) => clip),
  );
}

test('a locked file has nothing left to lock', async () => {
  expect(lockTwice(await writeRunner(), '--speed', '300')).toEqual([[expect.any(String)], []]);
});

describeWithData('nor has a locked real file', () => {
  test.each([
    'parked/library.glb',
    'rigs/kaykit-knight.glb',
    'mocap/cmu/02_03_jog.bvh',
    'mocap/fbx/pab_run.fbx',
  ])('%s', (file) => {
    const [first, second] = lockTwice(sharedData(file));
    expect(first).not.toEqual([]);
    expect(second).toEqual([]);
  });
});
