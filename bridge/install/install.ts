import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { writeAtomically } from '../workspace/atomic.js';
import { isReadOnly } from '../workspace/paths.js';
import { explained, naming } from '../workspace/system-errors.js';
import { DESCRIPTOR, PLUGIN_NAME, pluginFiles, scriptsUnder } from './plugin-files.js';
import { findProjectFile, withPluginsEnabled } from './uproject.js';

export interface Installation {
  readonly project: string;
  readonly folder: string;
  readonly status: 'installed' | 'upgraded' | 'up-to-date';
}

/** A file to write, or with no bytes to remove. */
interface Change {
  readonly path: string;
  readonly bytes?: Buffer;
}

/** Installs or upgrades the plugin. What a studio has added to its folder, such as a copy of Node, stays. */
export async function installPlugin(projectPath: string): Promise<Installation> {
  const project = await about(projectPath, () => findProjectFile(projectPath));
  const folder = join(dirname(project), 'Plugins', PLUGIN_NAME);
  const files = pluginFiles();
  const { Plugins } = JSON.parse(String(files.get(DESCRIPTOR))) as { Plugins: { Name: string }[] };
  const needed = [...Plugins.map(({ Name }) => Name), PLUGIN_NAME];

  // The descriptor and the project file come last, so that a first install that is cut short is not loaded.
  const wanted: Change[] = [
    ...(await about(folder, () => scriptsUnder(folder)))
      .filter((path) => !files.has(path))
      .map((path) => ({ path: join(folder, path) })),
    ...[...files].map(([path, bytes]) => ({ path: join(folder, path), bytes })),
    await about(project, () => ({
      path: realpathSync(project),
      bytes: withPluginsEnabled(readFileSync(project), needed),
    })),
  ];
  const changes = await about(folder, () => wanted.filter(isNeeded));
  refuseReadOnly(changes);

  const wasThere = existsSync(join(folder, DESCRIPTOR));
  for (const change of changes) await about(change.path, () => carryOut(change));
  return {
    project,
    folder,
    status: changes.length === 0 ? 'up-to-date' : wasThere ? 'upgraded' : 'installed',
  };
}

function isNeeded({ path, bytes }: Change): boolean {
  return !bytes || !existsSync(path) || !bytes.equals(readFileSync(path));
}

function refuseReadOnly(changes: readonly Change[]): void {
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

function nearestThatExists(path: string): string {
  return existsSync(path) ? path : nearestThatExists(dirname(path));
}

function carryOut({ path, bytes }: Change): void {
  if (!bytes) return rmSync(path);
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, [bytes], { like: statSync(path, { throwIfNoEntry: false }) });
}

function about<T>(path: string, action: () => T): Promise<T> {
  return naming(path, () => explained(action));
}
