import picomatch from 'picomatch';
import { toGlob } from '../wildcards.js';

export type Patterns = string | readonly string[];

/** Whether any of a file's names matches. A folder stands for all that it holds, and a name with no slash may lie at any depth. */
export function fileMatcher(patterns: Patterns | undefined): (names: readonly string[]) => boolean {
  return matcher(patterns, (pattern) => {
    const glob = toGlob(pattern.replaceAll('\\', '/').replace(/^\.\/|\/+$/g, '')) || '.';
    const placed = glob === '.' ? '**' : pattern.replace(/[\\/]+$/, '').match(/[\\/]/) ? glob : `**/${glob}`;
    return picomatch([placed, `${placed}/**`], { nocase: true, dot: true });
  });
}

/** A clip's name is no path, so `*` matches a slash too. */
export function clipMatcher(patterns: Patterns | undefined): (names: readonly string[]) => boolean {
  const flatten = (text: string): string => text.replace(/[\\/]/g, '_');
  return matcher(patterns, (pattern) => {
    const isMatch = picomatch(toGlob(flatten(pattern)), { nocase: true, dot: true });
    return (name) => isMatch(flatten(name));
  });
}

/** No patterns match everything. So does a list that only takes away, apart from what it takes. */
function matcher(
  patterns: Patterns | undefined,
  compile: (pattern: string) => (name: string) => boolean,
): (names: readonly string[]) => boolean {
  if (patterns === undefined) return () => true;
  const tests = [patterns].flat().map((pattern) => ({
    adds: !/^!./.test(pattern),
    isMatch: compile(pattern.normalize().replace(/^!(?=.)/, '')),
  }));
  return (names) =>
    tests.findLast(({ isMatch }) => names.some((name) => isMatch(name.normalize())))?.adds ??
    (tests.length > 0 && !tests[0].adds);
}
