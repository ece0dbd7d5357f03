import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../../bench/random.js';
import { PROGRAM, scratchFolder, takeforge } from './cli.js';

export const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));

/** The names of the files that are missing, extra or changed. Unlike `toEqual`, it prints no file's bytes. */
const listDifferences = (found, wanted) =>
  Object.keys({ ...found, ...wanted }).filter((name) => found[name] !== wanted[name]);

/**
 * Kills `sync-ik` in each of several new folders from `layOut`, within its first `changes` changes to the folder. Each
 * file must then be wholly as it was or wholly as in `done`, the next run must finish, and undo must restore all.
 * TAKEFORGE_KILLS=200 gives the long run.
 */
export async function expectKillsLoseNothing(layOut, done, { kills, changes }) {
  const random = seeded(1);
  let halfDone = 0;
  for (let kill = 0; kill < Number(process.env.TAKEFORGE_KILLS ?? kills); kill++) {
    const [folder, env] = [layOut(), { TAKEFORGE_HOME: scratchFolder() }];
    const old = contentsOf(folder);
    const child = spawn(process.execPath, [PROGRAM, 'sync-ik', folder], {
      stdio: 'ignore',
      env: { ...process.env, ...env },
    });
    // Counting the run's own changes to the folder makes every kill land while it is at work.
    let changesLeft = 1 + Math.floor(random() * changes);
    const watcher = watch(folder, () => --changesLeft === 0 && child.kill('SIGKILL'));
    await once(child, 'exit');
    watcher.close();

    const found = contentsOf(folder);
    const unfinished = Object.keys(old).filter((name) => found[name] !== done[name]);
    expect(unfinished.filter((name) => found[name] !== old[name])).toEqual([]);
    if (unfinished.length > 0) halfDone++;
    expect(takeforge(['sync-ik', folder], { env }).status).toBe(0);
    expect(listDifferences(contentsOf(folder), done)).toEqual([]);
    takeforge(['undo', folder], { env });
    expect(listDifferences(contentsOf(folder), old)).toEqual([]);
  }
  expect(halfDone).toBeGreaterThan(0);
}
