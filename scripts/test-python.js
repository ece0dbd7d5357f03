// Runs the plugin's tests. Arguments name modules or cases, as in `test_sync.Refusals`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { findPython } from './python.js';

const { status } = spawnSync(findPython(), ['-B', 'run.py', ...process.argv.slice(2)], {
  cwd: fileURLToPath(new URL('../test/ue_plugin', import.meta.url)),
  env: { ...process.env, TAKEFORGE_NODE: process.execPath },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
