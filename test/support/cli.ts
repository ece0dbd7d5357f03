import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PROJECT } from './shared.js';

export const PROGRAM = join(PROJECT, 'dist', 'takeforge.cjs');

/** A new empty folder, removed when the whole run ends. */
export const scratchFolder = () => mkdtempSync(join(process.env.TAKEFORGE_TEST_SCRATCH, 'case-'));

/** A writable copy of a file, by default alone in a new folder. */
export function scratchCopy(source, path = join(scratchFolder(), basename(source))) {
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(source, path);
  chmodSync(path, 0o644);
  return path;
}

/** Writes files, given by their paths below `folder`. */
export function writeTree(folder, files) {
  for (const [path, content] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Runs the built program. `json` is its parsed output under --json. */
export function takeforge(args, { env = {}, cwd = undefined } = {}) {
  const options = { encoding: 'utf8' as const, cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAM, ...args], options);
  return { status, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}
