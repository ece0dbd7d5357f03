// Runs the TypeScript and the Python tests side by side, and closes with one count over both.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const RESULTS = 'out/jest.json';
mkdirSync('out', { recursive: true });
rmSync(RESULTS, { force: true });

// With this set, Node parses every root certificate as it starts. The tests start it many hundreds of times, and use no TLS.
delete process.env.NODE_EXTRA_CA_CERTS;

const jest = spawn(`npm run -s jest -- --json --outputFile=${RESULTS}`, { shell: true, stdio: 'inherit' });
const python = spawn(process.execPath, ['scripts/test-python.js'], { stdio: ['ignore', 'pipe', 'pipe'] });
// Python's output is held back, so that the two reports do not mix.
const [pythonCounts, pythonReport] = await Promise.all([
  text(python.stdout),
  text(python.stderr),
  once(python, 'exit'),
  once(jest, 'exit'),
]);
process.stderr.write(pythonReport);
process.stdout.write(pythonCounts);

const { numPassedTests, numFailedTests, numPendingTests, numRuntimeErrorTestSuites } = JSON.parse(
  readFileSync(RESULTS, 'utf8'),
);
const [passed = 0, failed = 1, skipped = 0] =
  /^python: (\d+) passed, (\d+) failed, (\d+) skipped/m.exec(pythonCounts)?.slice(1).map(Number) ?? [];

const failures = numFailedTests + numRuntimeErrorTestSuites + failed;
const skips = numPendingTests + skipped;
// The gate has the real files and every other program, so a skip there is a test that has gone missing.
const hasBarredSkips = skips > 0 && process.argv.includes('--no-skips');
if (hasBarredSkips)
  console.error(
    'No test may be skipped here. The lines above that start with "Skipped" say what is missing.',
  );
console.log(`${numPassedTests + passed} passed, ${failures} failed, ${skips} skipped`);
process.exitCode = failures > 0 || hasBarredSkips || jest.exitCode !== 0 || python.exitCode !== 0 ? 1 : 0;
