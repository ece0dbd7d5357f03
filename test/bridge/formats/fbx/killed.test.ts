import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../support/cli.js';
import { expectKillsLoseNothing } from '../../../support/killing.js';
import { parked, repaired } from './parked.js';

test('a killed run leaves each FBX wholly old or wholly new, the next run finishes, and undo restores all', async () => {
  const { fbx } = parked();
  const files = Array.from(
    { length: 12 },
    (_, index) => [`${index}.fbx`, index % 2 ? fbx.ascii() : fbx.binary()] as const,
  );
  const done = Object.fromEntries(files.map(([name, bytes]) => [name, repaired(bytes).toString('latin1')]));

  const layOut = () => {
    const folder = scratchFolder();
    for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
    return folder;
  };
  await expectKillsLoseNothing(layOut, done, { kills: 4, changes: 30 });
}, 1_800_000);
