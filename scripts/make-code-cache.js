// Runs commands on the generated runner, and keeps what V8 compiled for them. See launcher.cjs.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Each starts from the cache that the one before it left, and adds to it. */
const COMMANDS = [
  'retarget runner.glb --to runner.glb --then foot-lock,hand-lock,sync-ik --out copy.glb',
  'check runner.glb --ignore ik-parked',
  'sync-ik runner.glb',
];

const WARM_UP = `
const { writeFileSync } = require('node:fs');
const [, launcher, ...args] = process.argv;
process.argv = ['node', 'takeforge', ...args];
const { script, cache } = require(launcher);
process.on('exit', () => writeFileSync(cache, script.createCachedData()));
`;

export async function makeCodeCache(options) {
  const folder = mkdtempSync(join(tmpdir(), 'takeforge-build-'));
  try {
    const maker = join(folder, 'runner.cjs');
    await build({ ...options, entryPoints: ['bridge/demo/runner.ts'], outfile: maker });
    writeFileSync(join(folder, 'runner.glb'), await createRequire(import.meta.url)(maker).runnerGlb());
    const launcher = resolve('dist', 'takeforge.cjs');
    const env = { ...process.env, TAKEFORGE_HOME: folder };
    for (const command of COMMANDS)
      execFileSync(process.execPath, ['-e', WARM_UP, launcher, ...command.split(' ')], { cwd: folder, env });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
