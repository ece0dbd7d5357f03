import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { quietly } from '../workspace/system-errors.js';

/** The plugin's folder for each system's Node, named as Unreal names its platforms. */
const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'Win64', darwin: 'Mac' };
/** From the program's folder: Node's archives for Windows and for the rest, then package managers. */
const LICENCES = [
  'LICENSE',
  '../LICENSE',
  '../share/doc/nodejs/LICENSE',
  '../share/doc/nodejs/copyright',
  '../share/licenses/nodejs/LICENSE',
];
const WAY_OUT = 'so nothing was written. Run this with a Node.js from https://nodejs.org, which is one file.';

export interface NodeCopy {
  /** Paths within the plugin. */
  readonly programPath: string;
  readonly licencePath: string;
  readonly program: Buffer;
  /** Missing if this Node came without it, as from the installers for Windows and macOS. */
  readonly licence?: Buffer;
  readonly licenceUrl: string;
}

/**
 * The running Node, once a copy of it has started the core with nothing of this shell's environment.
 * @param near A folder on the project's disk, for that trial.
 */
export function copyNode(core: Buffer, near: string, running = realpathSync(process.execPath)): NodeCopy {
  // A library elsewhere on this machine would pass the trial here, and be missing on an animator's.
  const shared = Object.entries(process.config.variables).find(
    ([name, value]) => name.startsWith('node_shared') && String(value) === 'true',
  );
  if (shared)
    throw new TakeForgeError('node-copy', `${running} needs libraries from this machine, ${WAY_OUT}`);
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const program = readFileSync(running);
  const fault = tryAlone(name, program, core, near);
  if (fault)
    throw new TakeForgeError(
      'node-copy',
      `a copy of ${running} does not start by itself (${fault}), ${WAY_OUT}`,
    );

  const folder = `ThirdParty/node/${PLATFORMS[process.platform] ?? 'Linux'}`;
  return {
    programPath: `${folder}/${name}`,
    licencePath: `${folder}/LICENSE`,
    program,
    licence: LICENCES.map((path) => quietly(() => readFileSync(join(dirname(running), path)))).find((text) =>
      text?.includes('Node.js'),
    ),
    licenceUrl: `https://github.com/nodejs/node/blob/${process.version}/LICENSE`,
  };
}

/** Why the core did not greet, if it did not. */
function tryAlone(name: string, program: Buffer, core: Buffer, near: string): string | undefined {
  const folder = mkdtempSync(resolve(near, '.takeforge-node-'));
  try {
    writeFileSync(join(folder, name), program, { mode: 0o755 });
    writeFileSync(join(folder, 'core.cjs'), core);
    const { stdout, stderr, error } = spawnSync(
      join(folder, name),
      ['core.cjs', 'serve', '--until-stdin-closes'],
      // No program can open a socket on Windows without SystemRoot.
      {
        cwd: folder,
        env: { SystemRoot: process.env.SystemRoot },
        input: '',
        encoding: 'utf8',
        timeout: 60_000,
      },
    );
    if (stdout?.includes('"token"')) return undefined;
    return error?.message ?? (stderr.trim().split('\n')[0] || 'it printed nothing');
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
