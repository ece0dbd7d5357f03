// Finds a Python for the plugin's tests: 3.9 if there is one, as Unreal 5.3 embeds it, or else any later one.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PRINT_PATH = 'import sys; sys.version_info >= (3, 9) and print(sys.executable)';

/** The program's path. TAKEFORGE_PYTHON chooses another. */
export function findPython() {
  const chosen = process.env.TAKEFORGE_PYTHON;
  const commands = chosen
    ? [[chosen]]
    : [...fromPyenv(), ['python3.9'], ['py', '-3.9'], ['python3'], ['python'], ['py', '-3']];
  for (const [program, ...args] of commands) {
    const { stdout } = spawnSync(program, [...args, '-X', 'utf8', '-c', PRINT_PATH], { encoding: 'utf8' });
    if (stdout?.trim() && existsSync(stdout.trim())) return stdout.trim();
  }
  throw new Error('Python 3.9 or later was not found. Install it, or set TAKEFORGE_PYTHON to its program.');
}

function fromPyenv() {
  const versions = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  const names = existsSync(versions) ? readdirSync(versions) : [];
  return names
    .filter((name) => name.startsWith('3.9.'))
    .map((name) => [join(versions, name, 'bin', 'python')]);
}
