// Zips the folder that `takeforge install-plugin` makes, by installing it into an empty project.
import { zipSync } from 'fflate';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const zip = resolve(process.argv[2] ?? join(root, 'out', `TakeForge-${version}.zip`));

const project = mkdtempSync(join(tmpdir(), 'takeforge-package-'));
try {
  writeFileSync(join(project, 'Empty.uproject'), '{}');
  execFileSync(process.execPath, [join(root, 'dist', 'takeforge.cjs'), 'install-plugin', project]);
  const plugins = join(project, 'Plugins');
  const entries = readdirSync(plugins, { recursive: true })
    .filter((path) => statSync(join(plugins, path)).isFile())
    .sort()
    .map((path) => [path.replaceAll(sep, '/'), readFileSync(join(plugins, path))]);
  mkdirSync(dirname(zip), { recursive: true });
  writeFileSync(zip, zipSync(Object.fromEntries(entries), { level: 9 }));
} finally {
  rmSync(project, { recursive: true });
}
console.log(`Wrote ${zip}. Unzip it into a project's Plugins folder.`);
