import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the run a scratch folder, and keeps its undo copies out of the user's own store. */
export default function setup() {
  const scratch = mkdtempSync(join(tmpdir(), 'takeforge-test-'));
  process.env.TAKEFORGE_TEST_SCRATCH = scratch;
  process.env.TAKEFORGE_HOME = join(scratch, 'home');
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
}
