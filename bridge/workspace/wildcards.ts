import { existsSync, readdirSync, type Dirent } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Expands `*`, `?` and `**`, because Windows shells do not. A path that exists, or that matches nothing,
 * is returned as it is.
 */
export function expandWildcards(pattern: string): string[] {
  const found = matches(pattern);
  return found.length > 0 ? found : [pattern];
}

function matches(pattern: string): string[] {
  if (existsSync(pattern)) return [pattern];
  if (!/[*?]/.test(pattern) || dirname(pattern) === pattern) return [];
  const [folders, name] = [matches(dirname(pattern)), basename(pattern)];
  if (name === '**') return folders.flatMap(withSubfolders);
  const source = name
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const matcher = new RegExp(`^${source}$`, 'i');
  return folders.flatMap((folder) => childrenOf(folder, (entry) => matcher.test(entry.name)));
}

function withSubfolders(folder: string): string[] {
  return [folder, ...childrenOf(folder, (entry) => entry.isDirectory()).flatMap(withSubfolders)];
}

function childrenOf(folder: string, test: (entry: Dirent) => boolean): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => !entry.name.startsWith('.'),
    );
    return entries
      .filter(test)
      .map((entry) => join(folder, entry.name))
      .sort();
  } catch {
    return [];
  }
}
