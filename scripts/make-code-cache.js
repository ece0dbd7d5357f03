// Runs Sync IK Bones once on the generated runner, and keeps what V8 compiled for it. See launcher.js.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const WARM_UP = `
import { writeFileSync } from 'node:fs';
process.argv = ['node', 'takeforge', 'sync-ik', process.argv[1]];
const { script } = await import('./dist/takeforge.js');
process.on('exit', () => writeFileSync('dist/main.cjs.cache', script.createCachedData()));
`;

export async function makeCodeCache(options) {
  const folder = mkdtempSync(join(tmpdir(), 'takeforge-build-'));
  try {
    const [maker, runner] = [join(folder, 'runner.cjs'), join(folder, 'runner.glb')];
    await build({ ...options, entryPoints: ['bridge/demo/runner.ts'], outfile: maker });
    writeFileSync(runner, await createRequire(import.meta.url)(maker).runnerGlb());
    execFileSync(process.execPath, ['--input-type=module', '-e', WARM_UP, runner], {
      env: { ...process.env, TAKEFORGE_HOME: folder },
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
