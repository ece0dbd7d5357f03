// Lints the Python with ruff and checks its format. With --write, it formats the files instead.
import { PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-nodejs';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const RULES = ['E', 'F', 'W', 'I', 'B', 'C4', 'PIE', 'RET', 'SIM', 'UP'];
const workspace = (select) =>
  new Workspace(
    {
      'line-length': 110,
      'target-version': 'py39',
      lint: { select, isort: { 'known-first-party': ['takeforge'] } },
    },
    PositionEncoding.Utf16,
  );
const typed = workspace([...RULES, 'ANN0', 'ANN2']);
const untyped = workspace(RULES);

const faults = [];
for (const [folder, ruff] of Object.entries({ ue_plugin: typed, test: untyped, bench: untyped })) {
  for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.py'))) {
    const path = join(folder, name);
    const report = (row, message) => faults.push(`${path}:${row}: ${message}`);
    let source = readFileSync(path, 'utf8');
    const formatted = ruff.format(source);
    if (formatted !== source && process.argv.includes('--write')) writeFileSync(path, (source = formatted));
    if (formatted !== source) report(1, 'not formatted. Run `node scripts/lint-python.js --write`.');
    for (const { code, message, start_location } of ruff.check(source)) {
      report(start_location.row, `${code} ${message}`);
    }
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
