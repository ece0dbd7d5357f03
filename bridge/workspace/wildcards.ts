import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** A path that the user gave, or that a wildcard of theirs matched. */
export interface NamedPath {
  readonly path: string;
  readonly isMatch?: boolean;
}

/** Expands `*`, `?` and `**`, because Windows shells do not. A path that exists, or that matches nothing, stays as it is. */
export async function expandWildcards(patterns: readonly string[]): Promise<NamedPath[]> {
  const expanded = await Promise.all(patterns.map(findMatches));
  return expanded.flatMap((matches, at): NamedPath[] =>
    matches.length > 0 ? matches.map((path) => ({ path, isMatch: true })) : [{ path: patterns[at] }],
  );
}

/** The pattern for a glob library, to which brackets and the like are more than the letters that they are in a file's name. */
export function toGlob(pattern: string): string {
  return pattern.replaceAll(sep, '/').replace(/[\\()[\]{}!+@|]/g, '\\$&');
}

async function findMatches(pattern: string): Promise<string[]> {
  if (!/[*?]/.test(pattern) || existsSync(pattern)) return [];
  let folder = dirname(pattern);
  while (/[*?]/.test(folder) && !existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const { glob } = await import('tinyglobby');
  const options = { cwd: folder, caseSensitiveMatch: false, onlyFiles: false, expandDirectories: false };
  const matches = await glob(toGlob(relative(folder, pattern)), options);
  return matches.map((match) => join(folder, match.replace(/\/$/, ''))).sort();
}
