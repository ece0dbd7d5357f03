/** Needs no quotes in any shell. */
const BARE = { posix: /^[\w./:+=-]+$/, windows: /^[\w./\\:+-]+$/ };
/** cmd.exe or PowerShell acts on these even between double quotes. A last backslash would escape the closing one. */
const LIVE_ON_WINDOWS = /["“”„$`%!]|\\$/;
/** They would be invisible, or steer the terminal. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

/** A command to paste into the system's shell, or undefined if some word has no spelling that is sure to stay text. */
export function commandLine(
  words: readonly string[],
  platform: string = process.platform,
): string | undefined {
  const quoted = words.map((word) => quote(word, platform === 'win32'));
  return quoted.includes(undefined) ? undefined : quoted.join(' ');
}

function quote(word: string, isWindows: boolean): string | undefined {
  if (UNPRINTABLE.test(word)) return undefined;
  if (BARE[isWindows ? 'windows' : 'posix'].test(word)) return word;
  if (isWindows) return LIVE_ON_WINDOWS.test(word) ? undefined : `"${word}"`;
  return `'${word.replaceAll("'", "'\\''")}'`;
}
