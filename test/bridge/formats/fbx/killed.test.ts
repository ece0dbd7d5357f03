import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROGRAM, scratchFolder, takeforge } from '../../../support/cli.js';
import { parked, repaired } from './parked.js';

const listContents = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));

// TAKEFORGE_KILLS=200 gives the long run.
test('a killed run leaves each FBX wholly old or wholly new, the next run finishes, and undo restores all', async () => {
  const { fbx } = parked();
  const files = Array.from(
    { length: 12 },
    (_, index) => [`${index}.fbx`, index % 2 ? fbx.ascii() : fbx.binary()] as const,
  );
  const old = Object.fromEntries(files.map(([name, bytes]) => [name, bytes.toString('latin1')]));
  const done = Object.fromEntries(files.map(([name, bytes]) => [name, repaired(bytes).toString('latin1')]));

  let halfDone = 0;
  for (let kill = 0, seed = 1; kill < Number(process.env.TAKEFORGE_KILLS ?? 4); kill++) {
    const [folder, env] = [scratchFolder(), { TAKEFORGE_HOME: scratchFolder() }];
    for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
    const child = spawn(process.execPath, [PROGRAM, 'sync-ik', folder], {
      stdio: 'ignore',
      env: { ...process.env, ...env },
    });
    // Counting the run's own changes to the folder makes every kill land while it is at work.
    let changesLeft = 1 + ((seed = (seed * 48271) % 2147483647) % 30);
    const watcher = watch(folder, () => --changesLeft === 0 && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();

    const found = listContents(folder);
    expect(
      Object.keys(old).filter((name) => found[name] !== old[name] && found[name] !== done[name]),
    ).toEqual([]);
    if (Object.keys(old).some((name) => found[name] !== done[name])) halfDone++;
    expect(takeforge(['sync-ik', folder], { env }).status).toBe(0);
    expect(
      JSON.stringify(listContents(folder), Object.keys(old).concat(readdirSync(folder))) ===
        JSON.stringify(done),
    ).toBe(true);
    takeforge(['undo', folder], { env });
    expect(JSON.stringify(listContents(folder), Object.keys(old)) === JSON.stringify(old)).toBe(true);
  }
  expect(halfDone).toBeGreaterThan(0);
}, 1_800_000);
