import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { writeAtomically } from '../workspace/atomic.js';
import { isReadOnly, nearestThatExists } from '../workspace/paths.js';
import { explained, naming } from '../workspace/system-errors.js';
import { copyNode, type NodeCopy } from './node-copy.js';
import { CORE, DESCRIPTOR, PLUGIN_NAME, pluginFiles, scriptsUnder } from './plugin-files.js';
import { findUproject, withPluginsEnabled } from './uproject.js';

export interface Installation {
  readonly project: string;
  readonly folder: string;
  readonly status: 'installed' | 'upgraded' | 'up-to-date';
  readonly node?: NodeCopy;
}

/** A file to write, or with no bytes to remove. */
interface FileChange {
  readonly path: string;
  readonly bytes?: Buffer;
  readonly isProgram?: boolean;
}

/** Installs or upgrades the plugin. What a studio has added to its folder, such as a copy of Node, stays. */
export async function installPlugin(projectPath: string, withNode = false): Promise<Installation> {
  const project = await namingErrors(projectPath, () => findUproject(projectPath));
  const folder = join(dirname(project), 'Plugins', PLUGIN_NAME);
  const files = pluginFiles();
  const { Plugins } = JSON.parse(String(files.get(DESCRIPTOR))) as { Plugins: { Name: string }[] };
  const needed = [...Plugins.map(({ Name }) => Name), PLUGIN_NAME];
  const node = withNode
    ? await namingErrors(project, () => copyNode(files.get(CORE)!, dirname(project)))
    : undefined;

  // The descriptor and the project file come last, so that a first install that is cut short is not loaded.
  const wanted: FileChange[] = [
    ...(await namingErrors(folder, () => scriptsUnder(folder)))
      .filter((path) => !files.has(path))
      .map((path) => ({ path: join(folder, path) })),
    ...(node ? nodeFiles(node, folder) : []),
    ...[...files].map(([path, bytes]) => ({ path: join(folder, path), bytes })),
    await namingErrors(project, () => ({
      path: realpathSync(project),
      bytes: withPluginsEnabled(readFileSync(project), needed),
    })),
  ];
  const changes = await namingErrors(folder, () => wanted.filter(isNeeded));
  refuseReadOnly(changes);

  const wasThere = existsSync(join(folder, DESCRIPTOR));
  for (const change of changes) await namingErrors(change.path, () => carryOut(change));
  return {
    project,
    folder,
    node,
    status: changes.length === 0 ? 'up-to-date' : wasThere ? 'upgraded' : 'installed',
  };
}

function nodeFiles(
  { programPath, program, licencePath, licence, licenceUrl }: NodeCopy,
  folder: string,
): FileChange[] {
  const licenceFile = join(folder, licencePath);
  // A studio may have put the whole text there.
  const standIn = existsSync(licenceFile)
    ? readFileSync(licenceFile)
    : Buffer.from(`Node.js is under the MIT licence, with the notices of its parts: ${licenceUrl}\n`);
  return [
    { path: licenceFile, bytes: licence ?? standIn },
    { path: join(folder, programPath), bytes: program, isProgram: true },
  ];
}

function isNeeded({ path, bytes, isProgram }: FileChange): boolean {
  if (!bytes || !existsSync(path) || !bytes.equals(readFileSync(path))) return true;
  return Boolean(isProgram) && process.platform !== 'win32' && (statSync(path).mode & 0o100) === 0;
}

function refuseReadOnly(changes: readonly FileChange[]): void {
  const blocked = [...new Set(changes.map(({ path }) => nearestThatExists(path)))].filter((path) =>
    isReadOnly(path, statSync(path)),
  );
  if (blocked.length === 0) return;
  const others = blocked.length > 1 ? ` (and ${blocked.length - 1} more in the project)` : '';
  throw new TakeForgeError(
    'read-only',
    `${blocked.at(-1)} is read-only${others}, so nothing was written. ` +
      `Check out the .uproject and Plugins/${PLUGIN_NAME}, or make them writable, and try again.`,
  );
}

function carryOut({ path, bytes, isProgram }: FileChange): void {
  if (!bytes) return rmSync(path);
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, [bytes], { like: statSync(path, { throwIfNoEntry: false }) });
  if (isProgram) chmodSync(path, 0o755);
}

function namingErrors<T>(path: string, action: () => T): Promise<T> {
  return naming(path, () => explained(action));
}
