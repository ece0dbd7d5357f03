// Runs the TypeScript and the Python tests, and closes with one count over both.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';

const RESULTS = 'out/jest.json';
mkdirSync('out', { recursive: true });
rmSync(RESULTS, { force: true });

const jest = spawnSync(`npm run -s jest -- --json --outputFile=${RESULTS}`, {
  shell: true,
  stdio: 'inherit',
});
const { numPassedTests, numFailedTests, numPendingTests, numRuntimeErrorTestSuites } = JSON.parse(
  readFileSync(RESULTS, 'utf8'),
);

const python = spawnSync(process.execPath, ['scripts/test-python.js'], {
  encoding: 'utf8',
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.stdout.write(python.stdout);
const [passed = 0, failed = 1, skipped = 0] =
  /^python: (\d+) passed, (\d+) failed, (\d+) skipped/m.exec(python.stdout)?.slice(1).map(Number) ?? [];

const failures = numFailedTests + numRuntimeErrorTestSuites + failed;
const skips = numPendingTests + skipped;
// The gate has the real files and every other program, so a skip there is a test that has gone missing.
const hasBarredSkips = skips > 0 && process.argv.includes('--no-skips');
if (hasBarredSkips)
  console.error(
    'No test may be skipped here. The lines above that start with "Skipped" say what is missing.',
  );
console.log(`${numPassedTests + passed} passed, ${failures} failed, ${skips} skipped`);
process.exitCode = failures > 0 || hasBarredSkips || jest.status !== 0 || python.status !== 0 ? 1 : 0;
