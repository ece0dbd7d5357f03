import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { packageRoot } from '../package.js';

export const PLUGIN_NAME = 'TakeForge';
export const DESCRIPTOR = `${PLUGIN_NAME}.uplugin`;
export const CORE = 'Resources/core.cjs';

/** Where in the plugin each file from elsewhere in the package goes. */
const CARRIED = {
  [CORE]: 'dist/core.cjs',
  'Resources/tools.json': 'dist/tools.json',
  'THIRD_PARTY_NOTICES.txt': 'dist/THIRD_PARTY_NOTICES.txt',
  LICENSE: 'LICENSE',
};

/** The plugin as it is installed and zipped, by paths with forward slashes. */
export function pluginFiles(): Map<string, Buffer> {
  const root = packageRoot();
  const source = join(root, 'ue_plugin', PLUGIN_NAME);
  const files = new Map<string, Buffer>();
  for (const [path, from] of Object.entries(CARRIED)) {
    if (!existsSync(join(root, from)))
      throw new TakeForgeError('not-built', `${join(root, from)} is missing. Run \`npm run build\`.`);
    files.set(path, readFileSync(join(root, from)));
  }
  for (const path of [...scriptsUnder(source), DESCRIPTOR]) files.set(path, readFileSync(join(source, path)));
  return files;
}

/** The plugin's own Python: the package, the headless scripts and the start-up script. */
export function scriptsUnder(plugin: string): string[] {
  const within = (folder: string): string[] =>
    existsSync(join(plugin, folder))
      ? readdirSync(join(plugin, folder), { withFileTypes: true }).flatMap((entry) => {
          const path = posix.join(folder, entry.name);
          return entry.isDirectory() ? within(path) : path.endsWith('.py') ? [path] : [];
        })
      : [];
  return [
    ...within('Content/Python/takeforge').sort(),
    'Content/Python/takeforge_repair.py',
    'Content/Python/takeforge_self_test.py',
    'Content/Python/init_unreal.py',
  ];
}
